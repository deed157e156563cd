"""The parser of the commands and their flags. It imports nothing heavy, so `--help` is quick."""

import argparse
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePath
from typing import Any, NoReturn

from p2pludo import __version__, languages
from p2pludo.cli import loose_words
from p2pludo.ui.text.characters import printable, printable_lines
from p2pludo.ui.text.language import _, pgettext

Parser = argparse.ArgumentParser

_FORMAT_BY_ENDING = {".html": "html", ".htm": "html", ".json": "json", ".cast": "asciicast"}


class _Parser(Parser):
    def error(self, message: str) -> NoReturn:
        line = _("{command}: {mistake}. See: {command} --help", command=self.prog, mistake=message)
        self.exit(2, printable(line) + "\n")

    def _print_message(self, message: str, file: Any = None) -> None:
        """Print as argparse does, but let a failed write raise, which argparse would hide."""
        print(message, end="", file=file or sys.stderr, flush=True)

    def format_help(self) -> str:
        return printable_lines(super().format_help().splitlines())


def read(words: Sequence[str]) -> argparse.Namespace:
    """Parse the command line. Like argparse, this exits after a mistake or after printing help."""
    with _argparse_translated():
        words = loose_words.mended(words)
        flags = build(words).parse_args(words)
        if "topic" in flags:
            build().parse_args([flags.topic, "--help"] if flags.topic else ["--help"])
    if flags.command == "export" and not flags.format:
        flags.format = _FORMAT_BY_ENDING.get(PurePath(flags.output or "").suffix.lower(), "text")
    return flags


@contextmanager
def _argparse_translated() -> Iterator[None]:
    """Have argparse translate its own sentences with our catalogue, not gettext's global one."""
    module: Any = argparse
    before, module._ = module._, _
    try:
        yield
    finally:
        module._ = before


def _between(
    least: float, most: float, kind: type[int] | type[float] = int
) -> Callable[[str], float]:
    def read(text: str) -> float:
        try:
            if least <= kind(text) <= most:
                return kind(text)
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(
            _(
                "takes a number from {least} to {most}, not {text}",
                least=least,
                most=most,
                text=text,
            )
        )

    return read


def _screen(parser: Parser) -> None:
    add = parser.add_argument
    add(
        "--ui",
        choices=["full", "plain", "json"],
        type=str.lower,
        help=_("default: full in a terminal"),
    )
    add(
        "--pace",
        type=_between(0, 3600, float),
        metavar=_("SECONDS"),
        help=_("the pause for each roll"),
    )
    _screen_reader(parser)


# `--screen-reader`, `--lang` and `--ascii` may also stand before the command, or without one. So a
# command's own parser has no defaults for them, which would overwrite what was given there.


def _screen_reader(parser: Parser) -> None:
    does = _("plain lines, with the position in sentences")
    parser.add_argument(
        "--screen-reader", action="store_true", default=argparse.SUPPRESS, help=does
    )


def _language(parser: Parser) -> None:
    add = parser.add_argument
    add(
        "--lang",
        choices=languages.LANGUAGES,
        type=lambda text: languages.named_by(text) or text,
        default=argparse.SUPPRESS,
        help=_("default: the locale's language"),
    )
    add(
        "--ascii", action="store_true", default=argparse.SUPPRESS, help=_("print nothing but ASCII")
    )


def _game(parser: Parser) -> None:
    add = parser.add_argument
    add("--name", help=_("your name; default: the saved name, else your login name"))
    add("--log", metavar=_("FILE"), help=_("where the signed log goes; default: the data folder"))
    add(
        "--debug-log", metavar=_("FILE"), help=_("record what links and table do, for a bug report")
    )
    add(
        "--autoplay",
        metavar=_("LEVEL|FILE.py"),
        help=_("let a bot choose for you, and exit at the end"),
    )
    add("--phones", action="store_true", help=_("let the people here play on their phones"))
    add("--manual-roll", action="store_true", default=None, help=_("press Enter to roll"))
    _screen(parser)


def _people(parser: Parser) -> None:
    parser.add_argument("--players", metavar="NAME,NAME", help=_("several people at this keyboard"))


def _rules(parser: Parser) -> None:
    add = parser.add_argument
    add(
        "--rules",
        metavar=_("PRESET"),
        help=_("official (the default), casual, quick, ludo or mobile"),
    )
    add(
        "--rule",
        metavar=_("OPTION=VALUE"),
        action="append",
        default=[],
        help=_("change one option"),
    )


def _table(parser: Parser) -> None:
    add = parser.add_argument
    add("--bots", type=_between(0, 5), metavar="N", help=_("how many bots take a seat"))
    add(
        "--level",
        metavar=_("LEVEL"),
        default="normal",
        help=_("easy, normal (the default) or hard; or one for each bot: easy,hard"),
    )
    add("--timer", metavar=_("SECONDS|off"), help=_("for a choice, 15 to 60; over a network 60"))
    add("--no-auto-move", action="store_true", help=_("ask even when there is only one move"))
    add("--no-hints", action="store_true", help=_("switch hints off for the table"))
    _rules(parser)
    _people(parser)


def _network(parser: Parser) -> None:
    add = parser.add_argument
    add("--bind", metavar=_("ADDRESS"), help=_("where to listen; default: all interfaces"))
    add("--port", type=_between(0, 65535), metavar="N", help=_("0 takes a free one"))
    add(
        "--advertise",
        metavar=_("ADDRESS"),
        action="append",
        default=[],
        help=_("a forwarded address that reaches this peer"),
    )
    add("--internet", action="store_true", help=_("meet friends in other homes through relays"))
    add(
        "--relay",
        metavar="RELAY",
        action="append",
        default=[],
        help=_("HOST:PORT or wss://HOST, in place of the usual ones; implies --internet"),
    )
    add("--upnp", action="store_true", help=_("ask the home router to forward a port"))
    add("--code", help=_("the table's code; also P2PLUDO_CODE"))


def _a_log() -> str:
    return _("a file, the start of a game's id, last, or - for standard input")


def _log(parser: Parser) -> None:
    parser.add_argument("file", metavar="LOG", help=_a_log())


def _json(parser: Parser) -> None:
    parser.add_argument("--json", action="store_true", help=_("one JSON object per line"))


def build(words: Sequence[str] | None = None) -> Parser:
    """Build the parser. With `words`, only the commands named there get their shared flags."""
    parser = _Parser(
        prog="p2pludo",
        description=_("Ludo for 2 to 6 players, peer to peer, with dice that nobody can rig."),
        epilog=_("example: p2pludo {arguments}", arguments="play"),
    )
    parser.add_argument(
        "--version",
        action="version",
        version=f"p2pludo {__version__}",
        help=_("show the version and exit"),
    )
    _screen_reader(parser)
    _language(parser)
    parser.set_defaults(screen_reader=None, lang=None, ascii=False)
    commands = parser.add_subparsers(dest="command", metavar=_("COMMAND"), prog="p2pludo")

    def command(
        name: str, does: str, example: str, *groups: Callable[[Parser], None], **more: Any
    ) -> Parser:
        epilog = _("example: p2pludo {arguments}", arguments=f"{name} {example}")
        sub = commands.add_parser(name, help=does, description=does, epilog=epilog, **more)
        if words is None or {name, *more.get("aliases", ())}.intersection(words):
            for group in (*groups, _language):
                group(sub)
        return sub

    _games(command)
    _logs(command)
    _others(command)
    return parser


def _games(command: Callable[..., Parser]) -> None:
    does = _("play at one keyboard, by default with three bots")
    add = command("play", does, "--bots 1 --rules casual", _table, _game).add_argument
    add("--bind", metavar=_("ADDRESS"), help=_("where to serve phones; default: the home network"))
    add("--from", dest="origin", metavar="LOG", help=_("practise: play on from a game's log"))
    add("--step", type=_between(0, 10**9), metavar="N", help=_("the position in that log"))
    add("--position", metavar="NOTATION", help=_("practise from a position, given in one line"))

    does = _("open a table for friends")
    add = command("host", does, "--internet --seats 4", _table, _network, _game).add_argument
    add("--seats", type=_between(2, 6), metavar="N", help=_("wait for so many, bots included"))
    add("--open", action="store_true", help=_("ask for no code"))
    add(
        "--announce",
        action="store_true",
        help=_("let this network find the table, but not its code"),
    )

    example = "lemon-robot-garden-apple-zebra-wolf-tulip"
    add = command(
        "join", _("take a seat at a table"), example, _people, _network, _game
    ).add_argument
    which = _("the host's seven words or address; without either, list the tables nearby")
    add("address", metavar=_("INVITATION"), nargs="?", help=which)
    add("more_words", nargs="*", default=[], help=argparse.SUPPRESS)

    add = command("watch", _("look on at a table"), example, _network, _game).add_argument
    add(
        "address",
        metavar=_("INVITATION"),
        help=_("the host's seven words, or any player's address"),
    )
    add("more_words", nargs="*", default=[], help=argparse.SUPPRESS)

    add = command("resume", _("continue a game"), "--at 192.168.1.7", _network, _game).add_argument
    add("file", metavar="LOG", nargs="?", help=_("default: the latest unfinished game"))
    add("--at", metavar=_("ADDRESS"), action="append", default=[], help=_("a peer that has moved"))


def _logs(command: Callable[..., Parser]) -> None:
    command("games", _("list your games, and your record against each opponent"), "--json", _json)

    does = _("rank people by their games")
    add = command("standings", does, "office-logs", _json).add_argument
    add("files", metavar="LOG", nargs="*", help=_("logs, or folders of logs; default: your games"))

    add = command("replay", _("look through a game"), "last --step 120", _log, _screen).add_argument
    add("--step", type=_between(0, 10**9), metavar="N", help=_("begin at this position"))

    add = command(
        "verify", _("check every signature, die and move"), "game.ludo", _json
    ).add_argument
    add("files", metavar="LOG", nargs="+", help=_a_log())
    add("--roll", type=_between(1, 10**9), metavar="N", help=_("show how this one die came about"))

    command("analyze", _("split a game's luck from its skill"), "last", _log, _json)

    add = command(
        "export",
        _("turn a game into a web page, a summary or another format"),
        "last -o game.html",
        _log,
    ).add_argument
    add(
        "--format",
        choices=["text", "html", "summary", "json", "asciicast"],
        type=str.lower,
        help=_("default: what the ending of -o says, or else text"),
    )
    add("-o", "--output", metavar=_("FILE"), help=_("write to this file, unless it is a log"))


def _others(command: Callable[..., Parser]) -> None:
    example = "--rules casual --rule three_tries=on"
    add = command("rules", _("explain the rules"), example, _rules).add_argument
    add("--list", action="store_true", help=_("show every preset and option"))

    does, example = _("play bots against each other"), "--bots hard,normal --games 2000"
    add = command("simulate", does, example, _rules, _json).add_argument
    add(
        "--bots",
        type=lambda text: text.split(","),
        default="hard,normal,normal,normal",
        metavar=_("BOT,BOT"),
        help=_("one per seat: easy, normal, hard, random, or your own FILE.py"),
    )
    add("--games", type=_between(1, 10**9), default=1000, metavar="N", help=_("default: 1000"))
    add("--seed", type=int, default=0, metavar="N", help=_("the same seed gives the same games"))
    add("--jobs", type=_between(1, 1024), metavar="N", help=_("processes; default: one per core"))

    does, example = (
        _("print a script with which a shell completes these commands"),
        "bash >> ~/.bashrc",
    )
    command("completion", does, example).add_argument("shell", choices=["bash", "zsh", "tcsh"])

    does, own_word = _("show this help, or that of a command"), pgettext("command", "help")
    add = command("help", does, "host", aliases={own_word} - {"help"}).add_argument
    add("topic", metavar=_("COMMAND"), nargs="?")

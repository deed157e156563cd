"""The commands and their flags. It imports nothing heavy, so that `--help` is quick."""

import argparse
from collections.abc import Callable
from typing import NoReturn

from p2pludo import __version__

Parser = argparse.ArgumentParser

_A_LOG = "a file, the start of a game's id, last, or - for standard input"


class _Parser(Parser):
    def error(self, message: str) -> NoReturn:
        plain = "".join(character if character.isprintable() else "?" for character in message)
        self.exit(2, f"{self.prog}: {plain}. See: {self.prog} --help\n")


def _between(
    least: float, most: float, kind: type[int] | type[float] = int
) -> Callable[[str], float]:
    def read(text: str) -> float:
        try:
            if least <= kind(text) <= most:
                return kind(text)
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"takes a number from {least} to {most}, not {text}")

    return read


def _screen(parser: Parser) -> None:
    add = parser.add_argument
    add(
        "--ui",
        choices=["full", "plain", "json"],
        type=str.lower,
        help="default: full in a terminal",
    )
    add("--pace", type=_between(0, 3600, float), metavar="SECONDS", help="the pause for each roll")
    add("--screen-reader", action="store_true", help="plain lines, with the position in sentences")


def _language(parser: Parser) -> None:
    add = parser.add_argument
    add("--lang", choices=["en", "de"], type=str.lower, help="default: the locale's language")
    add("--ascii", action="store_true", help="print nothing but ASCII")


def _game(parser: Parser) -> None:
    add = parser.add_argument
    add("--name", help="your name; default: the saved name, else your login name")
    add("--log", metavar="FILE", help="where the signed log goes; default: the data folder")
    add("--debug-log", metavar="FILE", help="record what links and table do, for a bug report")
    add("--autoplay", metavar="LEVEL", help="let a bot choose for you, and exit at the end")
    add("--manual-roll", action="store_true", help="press Enter to roll")
    _screen(parser)


def _people(parser: Parser) -> None:
    parser.add_argument("--players", metavar="NAME,NAME", help="several people at this keyboard")


def _rules(parser: Parser) -> None:
    add = parser.add_argument
    add("--rules", metavar="PRESET", help="official (the default), casual, quick, ludo or mobile")
    add("--rule", metavar="OPTION=VALUE", action="append", default=[], help="change one option")


def _table(parser: Parser) -> None:
    add = parser.add_argument
    add("--bots", type=_between(0, 5), metavar="N", help="how many bots take a seat")
    add("--level", default="normal", help="of the bots: easy, normal (the default) or hard")
    add("--timer", metavar="SECONDS|off", help="for a choice, 15 to 60; over a network 60")
    add("--no-auto-move", action="store_true", help="ask even when there is only one move")
    add("--no-hints", action="store_true", help="switch hints off for the table")
    _rules(parser)
    _people(parser)


def _network(parser: Parser) -> None:
    add = parser.add_argument
    add("--bind", metavar="ADDRESS", help="where to listen; default: all interfaces")
    add("--port", type=_between(0, 65535), metavar="N", help="0 takes a free one")
    add(
        "--advertise",
        metavar="ADDRESS",
        action="append",
        default=[],
        help="a forwarded address that reaches this peer",
    )
    add("--internet", action="store_true", help="meet friends in other homes through relays")
    add(
        "--relay",
        metavar="HOST:PORT",
        action="append",
        default=[],
        help="use this relay and not the usual ones; implies --internet",
    )
    add("--upnp", action="store_true", help="ask the home router to forward a port")
    add("--code", help="the table's code; also P2PLUDO_CODE")


def _log(parser: Parser) -> None:
    parser.add_argument("file", metavar="LOG", help=_A_LOG)


def _json(parser: Parser) -> None:
    parser.add_argument("--json", action="store_true", help="one JSON object per line")


def build() -> Parser:
    parser = _Parser(
        prog="p2pludo",
        description="Ludo for 2 to 6 players, peer to peer, with dice that nobody can rig.",
        epilog="example: p2pludo play",
    )
    parser.add_argument("--version", action="version", version=f"p2pludo {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", prog="p2pludo")

    def command(name: str, does: str, example: str, *groups: Callable[[Parser], None]) -> Parser:
        epilog = f"example: p2pludo {name} {example}"
        sub = commands.add_parser(name, help=does, description=does, epilog=epilog)
        for group in (*groups, _language):
            group(sub)
        return sub

    _games(command)
    _logs(command)
    _others(command)
    return parser


def _games(command: Callable[..., Parser]) -> None:
    does = "play at one keyboard, by default with three bots"
    command("play", does, "--bots 1 --rules casual", _table, _game)

    does = "open a table for friends"
    add = command("host", does, "--internet --seats 4", _table, _network, _game).add_argument
    add("--seats", type=_between(2, 6), metavar="N", help="wait for so many, bots included")
    add("--open", action="store_true", help="ask for no code")
    add("--announce", action="store_true", help="let this network find the table, but not its code")

    example = "lemon-robot-garden-apple-zebra-wolf-tulip"
    add = command("join", "take a seat at a table", example, _people, _network, _game).add_argument
    which = "the host's seven words or address; without either, list the tables nearby"
    add("address", metavar="INVITATION", nargs="?", help=which)
    add("more_words", nargs="*", default=[], help=argparse.SUPPRESS)

    add = command("watch", "look on at a table", example, _network, _game).add_argument
    add("address", metavar="INVITATION", help="the host's seven words, or any player's address")
    add("more_words", nargs="*", default=[], help=argparse.SUPPRESS)

    add = command("resume", "continue a game", "--at 192.168.1.7", _network, _game).add_argument
    add("file", metavar="LOG", nargs="?", help="default: the latest unfinished game")
    add("--at", metavar="ADDRESS", action="append", default=[], help="a peer that has moved")


def _logs(command: Callable[..., Parser]) -> None:
    command("games", "list your games, and your record against each opponent", "--json", _json)

    add = command("replay", "look through a game", "last --step 120", _log, _screen).add_argument
    add("--step", type=_between(0, 10**9), metavar="N", help="begin at this step")

    add = command("verify", "check every signature, die and move", "game.ludo", _json).add_argument
    add("files", metavar="LOG", nargs="+", help=_A_LOG)
    add("--roll", type=_between(1, 10**9), metavar="N", help="show how this one die came about")

    command("analyze", "split a game's luck from its skill", "last", _log, _json)

    add = command(
        "export", "print a game in another format", "last --format json", _log
    ).add_argument
    add("--format", choices=["text", "json", "asciicast"], default="text", type=str.lower)


def _others(command: Callable[..., Parser]) -> None:
    example = "--rules casual --rule three_tries=on"
    add = command("rules", "explain the rules", example, _rules).add_argument
    add("--list", action="store_true", help="show every preset and option")

    does, example = "play bots against each other", "--bots hard,normal --games 2000"
    add = command("simulate", does, example, _rules, _json).add_argument
    add(
        "--bots",
        type=lambda text: text.split(","),
        default="hard,normal,normal,normal",
        metavar="LEVEL,LEVEL",
        help="one per seat: easy, normal, hard or random",
    )
    add("--games", type=_between(1, 10**9), default=1000, metavar="N", help="default: 1000")
    add("--seed", type=int, default=0, metavar="N", help="the same seed gives the same games")
    add("--jobs", type=_between(1, 1024), metavar="N", help="processes; default: one per core")

    does, example = (
        "print a script with which a shell completes these commands",
        "bash >> ~/.bashrc",
    )
    command("completion", does, example).add_argument("shell", choices=["bash", "zsh", "tcsh"])

"""What each command is to do, as frozen records. `read` makes them of the parsed flags.

The menu builds the same records itself. A mistake in a flag's value is a `Usage` problem.
"""

from argparse import Namespace
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from p2pludo.bots import read_level
from p2pludo.cli.display import Display
from p2pludo.cli.errors import Usage, as_usage, complain
from p2pludo.net.address import Address
from p2pludo.protocol.wire.charter import read_timer
from p2pludo.rules import Game, Rules, notation
from p2pludo.rules.board import MAX_SEATS
from p2pludo.scripting.own_bots import SUFFIX, BotFile, stopped_while_loading
from p2pludo.store import settings
from p2pludo.ui.text import terms


class TableOptions(NamedTuple):
    """How `play` or `host` sets its table up."""

    rules: Rules
    bots: int | None = None  # None if not given: then the levels decide, or else the command
    levels: tuple[str, ...] = ("normal",)  # one for all bots, or one for each
    timer: int | None = None  # None for the command's usual one
    auto_move: bool = True
    hints: bool = True

    @property
    def bot_count(self) -> int:
        """`bots` if given. Otherwise one bot for each of several levels, or 0 for one level."""
        if self.bots is None:
            return len(self.levels) if len(self.levels) > 1 else 0
        return self.bots


class NetworkOptions(NamedTuple):
    code: str | None = None
    bind: str | None = None
    port: int | None = None
    advertised: tuple[str, ...] = ()
    internet: bool = False
    relays: tuple[str, ...] = ()
    upnp: bool = False
    announce: bool = False


@dataclass(frozen=True)
class Options:
    command: ClassVar[str]  # which is also the name of its module in `commands`
    display: Display


@dataclass(frozen=True, kw_only=True)
class GameOptions(Options):
    """The options that `play`, `host`, `join`, `watch` and `resume` share."""

    names: tuple[str, ...] = ()  # of the people at this keyboard, if any were given
    autoplay: str | BotFile | None = None  # a level, or a person's own bot
    network: NetworkOptions = NetworkOptions()  # noqa: RUF009
    phones: bool = False
    log: Path | None = None
    debug_log: Path | None = None


@dataclass(frozen=True)
class PlayOptions(GameOptions):
    command = "play"
    table: TableOptions
    origin: str | None = None  # a log to play on from, for practice
    step: int | None = None  # of that log; None for its last
    position: Game | None = None  # or else a position to play on from


@dataclass(frozen=True)
class HostOptions(GameOptions):
    command = "host"
    table: TableOptions
    seats: int = 0  # how many to wait for, bots included; 0 for any number
    is_open: bool = False


@dataclass(frozen=True)
class JoinOptions(GameOptions):
    command = "join"
    invitation: str | None  # as it was typed; None to look for tables nearby


class WatchOptions(JoinOptions):
    command = "watch"


@dataclass(frozen=True)
class ResumeOptions(GameOptions):
    command = "resume"
    game: str | None = None  # a log, or the start of a game's id; None for the latest
    at: tuple[Address, ...] = ()


class GamesOptions(Options):
    command = "games"


@dataclass(frozen=True)
class StandingsOptions(Options):
    command = "standings"
    files: tuple[str, ...] = ()  # logs and folders of logs; none for the saved games


@dataclass(frozen=True)
class ReplayOptions(Options):
    command = "replay"
    file: str
    step: int | None = None


@dataclass(frozen=True)
class VerifyOptions(Options):
    command = "verify"
    files: tuple[str, ...]
    roll: int | None


@dataclass(frozen=True)
class AnalyzeOptions(Options):
    command = "analyze"
    file: str


@dataclass(frozen=True)
class ExportOptions(Options):
    command = "export"
    file: str
    format: str
    output: str | None


@dataclass(frozen=True)
class RulesOptions(Options):
    command = "rules"
    rules: Rules
    as_list: bool


@dataclass(frozen=True)
class SimulateOptions(Options):
    command = "simulate"
    rules: Rules
    bots: tuple[str | BotFile, ...]
    games: int
    seed: int
    jobs: int | None


@dataclass(frozen=True)
class CompletionOptions(Options):
    command = "completion"
    shell: str


def read(flags: Namespace, shown: Display) -> Options:
    match flags.command:
        case "play":
            position = _position(flags)
            return PlayOptions(
                shown, _table(flags), flags.origin, flags.step, position, **_game(flags)
            )
        case "host":
            return HostOptions(shown, _table(flags), flags.seats or 0, flags.open, **_game(flags))
        case "join":
            return JoinOptions(shown, _invitation(flags), **_game(flags))
        case "watch":
            return WatchOptions(shown, _invitation(flags), **_game(flags))
        case "resume":
            with as_usage():
                at = tuple(map(Address.parse, flags.at))
            return ResumeOptions(shown, flags.file, at, **_game(flags))
        case "games":
            return GamesOptions(shown)
        case "standings":
            return StandingsOptions(shown, tuple(flags.files))
        case "replay":
            return ReplayOptions(shown, flags.file, flags.step)
        case "verify":
            return VerifyOptions(shown, tuple(flags.files), flags.roll)
        case "analyze":
            return AnalyzeOptions(shown, flags.file)
        case "export":
            return ExportOptions(shown, flags.file, flags.format, flags.output)
        case "rules":
            return RulesOptions(shown, _rules(flags, settings.load().rules), flags.list)
        case "simulate":
            rules = _rules(flags, Rules())  # no house rules, for the seed alone decides the games
            bots = tuple(_bot_file(word) or word for word in flags.bots)
            return SimulateOptions(shown, rules, bots, flags.games, flags.seed, flags.jobs)
    return CompletionOptions(shown, flags.shell)


def read_names(typed: Iterable[str]) -> tuple[str, ...]:
    with as_usage():
        names = tuple(map(settings.read_name, typed))
    if len({name.casefold() for name in names}) < len(names):
        raise Usage("Each player needs a different name.")
    if len(names) > MAX_SEATS:
        raise Usage("A table has 2 to 6 seats, not {count}.", count=len(names))
    return names


def _game(flags: Namespace) -> dict[str, Any]:
    """The fields of `GameOptions`."""
    players = getattr(flags, "players", None)  # which `watch` and `resume` do not take
    names = players.split(",") if players is not None else [flags.name]
    autoplay = flags.autoplay
    return {
        "autoplay": (_bot_file(autoplay) or _level(autoplay)) if autoplay else None,
        "names": read_names(name for name in names if name is not None),
        "network": NetworkOptions(bind=flags.bind) if flags.command == "play" else _network(flags),
        "phones": flags.phones,
        "log": None if flags.log is None else Path(flags.log),
        "debug_log": None if flags.debug_log is None else Path(flags.debug_log),
    }


def _table(flags: Namespace) -> TableOptions:
    with as_usage():
        timer = None if flags.timer is None else read_timer(flags.timer)
    rules = _rules(flags, settings.load().rules)
    levels = tuple(map(_level, flags.level.split(",")))
    return TableOptions(
        rules, flags.bots, levels, timer, not flags.no_auto_move, not flags.no_hints
    )


def _position(flags: Namespace) -> Game | None:
    """The position of `--position`. Also refuses the flags that do not go with practice."""
    has_log, has_position = flags.origin is not None, flags.position is not None
    sets_the_table = flags.rules is not None or flags.rule or flags.bots is not None
    if has_log and has_position:
        raise Usage("Give either --from or --position.")
    if flags.step is not None and not has_log:
        raise Usage("--step is a position of a log. Name the log with --from.")
    if (has_log or has_position) and sets_the_table:
        raise Usage("A position has its own rules and seats. Leave out --rules, --rule and --bots.")
    with as_usage():
        return notation.read(flags.position) if has_position else None


def _network(flags: Namespace) -> NetworkOptions:
    return NetworkOptions(
        flags.code,
        flags.bind,
        flags.port,
        tuple(flags.advertise),
        flags.internet,
        tuple(flags.relay),
        flags.upnp,
        announce=flags.command == "host" and flags.announce,
    )


def _invitation(flags: Namespace) -> str | None:
    return None if flags.address is None else " ".join([flags.address, *flags.more_words])


def _rules(flags: Namespace, usual: Rules) -> Rules:
    with as_usage():
        rules = usual if flags.rules is None else Rules.preset(flags.rules or "official")
        for change in flags.rule:
            option, equals, value = change.partition("=")
            rules = rules.changed(**{option: value if equals else "on"})
    return rules


def _level(typed: str) -> str:
    with as_usage():
        return read_level(terms.in_english(typed, terms.levels()))


def _bot_file(word: str) -> BotFile | None:
    """The bot's file that `word` names, or None if the word is meant as a level.

    No other place makes a `BotFile`. The file is run at once, to find its faults.
    """
    word = word.strip()
    if not word.lower().endswith(SUFFIX):
        if any(mark in word for mark in "./\\"):
            raise Usage(
                "{name!r} is no level, and the name of a bot's file ends in .py.", name=word
            )
        return None
    # After a comma, as in `--bots hard,~/bot.py`, the shell leaves the tilde as it is.
    path = Path.home() / word[2:] if word.startswith("~/") else Path(word)
    bot = BotFile(path.absolute(), word)
    try:
        bot.load()
    except KeyboardInterrupt as interrupt:
        complain(stopped_while_loading(word, interrupt))
        raise
    return bot

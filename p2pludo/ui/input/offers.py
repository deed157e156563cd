"""What makes sense to type now, for the toolbar and for completion."""

from collections.abc import Sequence

from p2pludo.protocol.events import LobbyView
from p2pludo.protocol.views import TableView, View, is_own
from p2pludo.protocol.wire.charter import SETTINGS
from p2pludo.rules import sides
from p2pludo.rules.options import PRESETS, values_of
from p2pludo.ui.input import parser
from p2pludo.ui.text import terms

_VALUES = {
    "preset": tuple(PRESETS),
    "timer": ("off", "15", "30", "45", "60"),
    "seats": ("2", "3", "4", "5", "6"),
}
_IN_COMPANY = {"ready", "colour", "set", "bot", "invite", "say", "wait", "kick", "takeover", "sit"}
_FOR_SPECTATORS = {
    "board",
    "who",
    "invite",
    "phones",
    "history",
    "score",
    "rules",
    "help",
    "say",
    "sit",
    "rematch",
    "analyze",
    "page",
    "summary",
    "quit",
}


def words(view: View | None) -> list[str]:
    """The commands, the most likely first, in English."""
    if view is None:
        return ["quit"]
    if not any(is_own(view, seat) for seat in view.seats):
        own = _for_spectator(view)
    else:
        own = _in_lobby(view) if isinstance(view, LobbyView) else _at_table(view)
    looks = (
        ["invite", "who"] if isinstance(view, LobbyView) else ["history", "who", "score", "board"]
    )
    return list(dict.fromkeys([*own, "help", "rules", *looks, "phones", "quit"]))


def explained(view: View) -> list[str]:
    """The commands that `help` lists: all that this person could use at some time."""
    if isinstance(view, TableView) and not view.has_company and view.is_playing:
        return [word for word in parser.usage() if word not in _IN_COMPANY]
    is_seated = any(is_own(view, seat) for seat in view.seats)
    return [word for word in parser.usage() if is_seated or word in _FOR_SPECTATORS]


def arguments(view: View | None, typed: Sequence[str]) -> Sequence[str]:
    """The completions for a command's next argument, given the words typed so far."""
    if view is None:
        return ()
    match [*map(parser.command_word, typed[:1]), *map(str.lower, typed[1:])]:
        case ["kick"]:
            return [seat.name for seat in view.seats if not is_own(view, seat)]
        case ["kick", *_, last] if isinstance(view, TableView) and last != "--bot":
            return ["--bot"]
        case ["sit"] if isinstance(view, TableView):
            return view.free_seats
        case ["resign" | "phones"]:
            return [seat.name for seat in view.seats if is_own(view, seat)]
        case ["colour"] if isinstance(view, LobbyView):
            taken = view.kept_colours | {s.colour for s in view.seats if is_own(view, s)}
            seats = sides.open_seats(view.settings.rules, len(view.seats), view.size)
            return [terms.colour_name(colour) for colour in seats if colour not in taken]
        case ["bot"]:
            return tuple(terms.levels().values())
        case ["auto"]:
            return (terms.switches()["off"], *terms.levels().values())
        case ["set"]:
            return (*SETTINGS, "seats")
        case ["set", option] if option in (*SETTINGS, "seats"):
            return _VALUES.get(option) or values_of(option)
    return ()


def _for_spectator(view: View) -> list[str]:
    if isinstance(view, LobbyView):
        return ["ready", "say"]
    if view.finished:
        return ["rematch", "say", "analyze", "page", "summary", "score"]
    return [*["yes", "no"] * bool(view.question), *["sit"] * bool(view.free_seats), "say"]


def _in_lobby(view: LobbyView) -> list[str]:
    ready = [] if view.me in view.ready else ["ready"]
    if view.start:  # the seats and rules are those of the game that goes on
        return [*ready, *["kick"] * bool(view.missing), "say"]
    return [*ready, "say", "colour", *(["bot", "set", "kick"] if view.me == view.host else [])]


def _at_table(view: TableView) -> list[str]:
    company, playing = view.has_company, view.is_playing and not view.finished
    racing = playing and bool(view.me and view.state.racing_seats(view.me))
    fitting = {
        "yes": view.question is not None,
        "no": view.question is not None,
        "takeover": playing and bool(view.waiting or (view.stalled and view.host != view.me)),
        "continue": playing and bool(view.paused),
        "wait": playing and bool(view.missing) and not (view.paused or view.waiting),
        "rematch": view.finished and view.is_playing,
        "sit": bool(view.free_seats),
        "analyze": view.finished,
        "page": view.finished,
        "summary": view.finished,
        "score": view.finished,
        "skip": view.can_skip,
        "hint": bool(view.choice and view.choice.game.moves and view.settings.hints),
        "undo": playing and view.can_undo,
        "say": company,
        "help": True,
        "rules": True,
        "pause": playing and not view.paused,
        "auto": racing,
        "pace": playing,
        "history": True,
        "who": True,
        "invite": company,
        "kick": playing and company,
        "resign": racing,
    }
    return [word for word, fits in fitting.items() if fits]

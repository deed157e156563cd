"""What makes sense to type now, for the toolbar and for completion."""

from collections.abc import Sequence

from p2pludo.bots import LEVELS
from p2pludo.protocol.events import LobbyView
from p2pludo.protocol.views import TableView, View
from p2pludo.protocol.wire.charter import SETTINGS
from p2pludo.rules import sides
from p2pludo.rules.options import PRESETS, values_of
from p2pludo.ui.words.wording import colour_name

_VALUES = {
    "preset": tuple(PRESETS),
    "timer": ("off", "15", "30", "45", "60"),
    "seats": ("2", "3", "4", "5", "6"),
}


def words(view: View | None) -> list[str]:
    """The commands, the most likely first."""
    if view is None:
        return ["quit"]
    if all(seat.key != view.me or seat.key is None for seat in view.seats):
        own = []
    else:
        own = _in_lobby(view) if isinstance(view, LobbyView) else _at_table(view)
    looks = ["invite", "who"] if isinstance(view, LobbyView) else ["history", "who", "board"]
    return list(dict.fromkeys([*own, "help", "rules", *looks, "quit"]))


def arguments(view: View | None, typed: Sequence[str]) -> Sequence[str]:
    """What may follow the words that are already there."""
    if view is None:
        return ()
    match [word.lower() for word in typed]:
        case ["kick"]:
            return [seat.name for seat in view.seats if seat.key != view.me]
        case ["kick", *_, last] if isinstance(view, TableView) and last != "--bot":
            return ["--bot"]
        case ["resign"]:
            return [seat.name for seat in view.seats if seat.key == view.me]
        case ["colour" | "color"] if isinstance(view, LobbyView):
            taken = view.kept_colours | {s.colour for s in view.seats if s.key == view.me}
            seats = sides.open_seats(view.settings.rules, max(len(view.seats), view.size))
            return [colour_name(colour) for colour in seats if colour not in taken]
        case ["bot"]:
            return LEVELS
        case ["set"]:
            return (*SETTINGS, "seats")
        case ["set", option] if option in (*SETTINGS, "seats"):
            return _VALUES.get(option) or values_of(option)
    return ()


def _in_lobby(view: LobbyView) -> list[str]:
    ready = [] if view.me in view.ready else ["ready"]
    return [*ready, "say", "colour", *(["bot", "set", "kick"] if view.me == view.host else [])]


def _at_table(view: TableView) -> list[str]:
    company = len(view.state.charter.keys) > 1
    playing = not view.finished and view.me in view.state.seating.members
    fitting = {
        "yes": view.question is not None,
        "no": view.question is not None,
        "takeover": playing and bool(view.waiting or view.stalled),
        "continue": playing and bool(view.paused),
        "rematch": view.finished,
        "hint": bool(view.choice and view.choice.game.moves and view.settings.hints),
        "say": company,
        "help": True,
        "rules": True,
        "pause": playing and not view.paused,
        "history": True,
        "who": True,
        "invite": company,
        "kick": playing and company,
        "resign": playing,
    }
    return [word for word, fits in fitting.items() if fits]

"""What a person may tap now. A tap names an offer, so a phone can ask for nothing but these."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, partial
from typing import NamedTuple

from p2pludo.analysis.hints import advise
from p2pludo.bots.evaluation import CERTAIN
from p2pludo.protocol import commands
from p2pludo.protocol.events import Choice, LobbyView
from p2pludo.protocol.views import TableView
from p2pludo.rules import Game, Move, sides
from p2pludo.session.household import Household, terms_of
from p2pludo.session.session import Snapshot
from p2pludo.ui.text import hints, landmarks
from p2pludo.ui.text.landmarks import Landmarks
from p2pludo.ui.text.language import _, pgettext
from p2pludo.ui.text.terms import colour_name

_advice = lru_cache(maxsize=1)(advise)  # or each frame would rank the same moves again


class Offer(NamedTuple):
    """A button on a phone, and what tapping it does."""

    kind: str
    occasion: object  # such as the choice or the question; in the id, so a late tap finds no offer
    label: str
    take: Callable[[], None]
    details: Mapping[str, object] = {}  # further keys for the page, such as a move's fields

    @property
    def id(self) -> str:
        return f"{self.kind}:{self.occasion}"


def offers_to(name: str, household: Household, now: Snapshot, choice_id: str) -> list[Offer]:
    """What the person of this name may tap.

    `choice_id` must be new for each choice. The roll's number would not do, as `undo` repeats it.
    """
    view = now.view
    if view is None or name not in now.people:
        return []
    if isinstance(view, LobbyView):
        return list(_in_lobby(name, household, view))
    if not view.finished:
        return list(_at_table(name, household, view, choice_id))
    if name in household.ready:
        return []
    again = partial(household.get_ready, [name])
    return [Offer("rematch", view.state.id.hex()[:16], _("Play again"), again)]


def _in_lobby(name: str, household: Household, view: LobbyView) -> Iterator[Offer]:
    seat = next((seat for seat in view.seats if (seat.name, seat.key) == (name, view.me)), None)
    if seat is None:
        return
    colours = (
        () if view.start else sides.open_seats(view.settings.rules, len(view.seats), view.size)
    )
    for colour in colours:
        if colour != seat.colour and colour not in view.kept_colours:
            pick = partial(household.command, commands.PickColour(colour, name))
            yield Offer("colour", colour, colour_name(colour), pick, {"colour": colour})
    if not view.is_ready(seat):
        ready = partial(household.get_ready, [name])
        yield Offer("ready", hash(terms_of(view)), _("I am ready"), ready)


def _at_table(name: str, household: Household, view: TableView, choice_id: str) -> Iterator[Offer]:
    if (poll := household.poll) and name in poll.waiting:
        yield Offer("yes", poll.number, _("Yes"), partial(household.answer, [name], True))
        yield Offer("no", poll.number, _("No"), partial(household.answer, [name], False))
    if view.choice and view.choice.player == name:
        yield from _of_choice(view.choice, household, view.settings.hints, choice_id)
    if wish := household.may_undo(name):
        occasion = f"{view.state.id.hex()[:16]}-{view.state.take_backs}-{wish.number}"
        yield Offer("undo", occasion, _("Take back"), partial(household.ask_to_undo, wish))
    if view.can_skip and not (view.me and view.state.racing_seats(view.me)):
        skip = partial(household.command, commands.Skip())
        yield Offer("skip", choice_id, _("Skip to the end"), skip)


def _of_choice(
    choice: Choice, household: Household, has_hints: bool, choice_id: str
) -> Iterator[Offer]:
    game = choice.game
    if not game.moves:
        roll = partial(household.command, commands.Roll())
        yield Offer("roll", choice_id, pgettext("button", "Roll"), roll)
    for number, move in enumerate(game.moves, 1):
        details = {
            "colour": game.turn,
            "source": move.source,
            "target": move.target,
            "piece": _("with {piece}", piece=landmarks.piece(game, move)),
            **(_hint(game, move) if has_hints else {}),
        }
        pick = partial(household.command, commands.Pick(number, choice.number))
        yield Offer("move", f"{choice_id}-{number}", Landmarks().option(game, move), pick, details)


def _hint(game: Game, move: Move) -> dict[str, object]:
    ranking = _advice(game)
    _move, chance, why = next(advice for advice in ranking if advice.move == move)
    return {
        "hint": _(
            "Your chance is {chance:.0%}: {why}", chance=chance / CERTAIN, why=hints.reason(why)
        ),
        "isBest": ranking[0].move == move,
    }

"""The result of the people at this keyboard, and the score over a table's rematches."""

from collections import Counter
from collections.abc import Iterable, Sequence

from p2pludo.protocol.log.state import State
from p2pludo.protocol.views import TableView, View, is_own
from p2pludo.ui.drawing.spans import padded, width
from p2pludo.ui.text.characters import listed
from p2pludo.ui.text.language import _, ngettext

Winners = Sequence[Sequence[str]]  # of each game so far


def first_placed(state: State) -> list[str]:
    """The winners' names. A seat that a bot took over is named as that bot."""
    return [
        seat.name if seat in state.charter.seats else _("The bot in {name}'s seat", name=seat.name)
        for seat in state.seats_of(state.game.ranking[0])
    ]


def own_place(view: TableView) -> int | None:
    """The best place of anyone at this keyboard who has won or has brought all pieces home."""
    game = view.state.game
    places = (
        place
        for place, side in enumerate(game.ranking, 1)
        if _own_names(view, side) and (place == 1 or game.is_home(side))
    )
    return next(places, None)


def own_result(view: TableView) -> str | None:
    if (place := own_place(view)) is None:
        return None
    names = _own_names(view, view.state.game.ranking[place - 1])
    if len(names) < sum(is_own(view, seat) for seat in view.state.charter.seats):
        if place == 1:
            return ngettext("{names} won!", "{names} won!", len(names), names=listed(names))
        return _("{name} is home, in place {place}!", name=listed(names), place=place)
    return _("You won!") if place == 1 else _("You are home, in place {place}!", place=place)


def offer_to_skip(view: TableView) -> str:
    state = view.state
    is_racing = view.me and state.racing_seats(view.me)
    if is_racing and state.game.ranking and not view.has_company:
        winners = first_placed(state)
        won = ngettext("{names} won!", "{names} won!", len(winners), names=listed(winners))
        return won + " " + _("To finish the game at once, type skip.")
    news = own_result(view) or _("No choice is left.")
    return news + " " + _("To see the end now, type skip.")


def wins(winners: Winners) -> Counter[str]:
    return Counter(name for names in winners for name in names)


def score(view: View, winners: Winners) -> list[str]:
    if not winners:
        return [_("No game has been finished at this table yet.")]
    counts = wins(winners)
    names = _by_wins([*(seat.name for seat in view.seats), *counts], counts)
    longest = max(map(width, names))
    return [
        ngettext("The score after one game:", "The score after {n} games:", len(winners)),
        *(
            f"  {padded(name, longest)}  " + ngettext("{n} win", "{n} wins", counts[name])
            for name in names
        ),
    ]


def _by_wins(names: Iterable[str], counts: Counter[str]) -> list[str]:
    return sorted(dict.fromkeys(names), key=lambda name: -counts[name])


def _own_names(view: TableView, side: int) -> list[str]:
    return [seat.name for seat in view.state.seats_of(side) if is_own(view, seat)]

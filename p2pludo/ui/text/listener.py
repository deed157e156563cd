"""Whom a sentence is for. The same event is worded differently for a player and a spectator."""

from typing import NamedTuple

from p2pludo.protocol.views import TableView, View, is_own
from p2pludo.ui.text.field_numbers import FieldNumbers
from p2pludo.ui.text.landmarks import Landmarks

MoveWords = FieldNumbers | Landmarks


class Listener(NamedTuple):
    moves: MoveWords
    has_say: bool = True  # they can follow advice to type something at the table
    has_company: bool = True
    name: str | None = None  # of their first seat

    @staticmethod
    def at(view: View | None, sees_board: bool = True) -> "Listener":
        if not isinstance(view, TableView):
            return Listener(Landmarks())
        moves = Landmarks() if sees_board else FieldNumbers(counting_colour(view))
        name = next((seat.name for seat in view.seats if is_own(view, seat)), None)
        return Listener(moves, view.is_playing, view.has_company, name=name)


READER = Listener(FieldNumbers())


def counting_colour(view: TableView) -> int:
    """The colour from whose start this screen numbers all fields: one's own, or else the first."""
    seats = view.state.charter.seats
    return next((seat for seat in seats if is_own(view, seat)), seats[0]).colour

"""What `resign`, `kick` and `quit` mean for a seat."""

from p2pludo.protocol.agenda import Agenda
from p2pludo.protocol.charter import Seat, find_seat
from p2pludo.protocol.claims import Exit, Resignation
from p2pludo.protocol.crypto import Key
from p2pludo.protocol.ledger import Ledger
from p2pludo.protocol.pen import Pen
from p2pludo.protocol.wishes import Wishes
from p2pludo.rules import Problem


class Departures:
    def __init__(self, me: Key, ledger: Ledger, pen: Pen, agenda: Agenda, wishes: Wishes) -> None:
        self._me = me
        self._ledger = ledger
        self._pen = pen
        self._agenda = agenda
        self._wishes = wishes

    def resign(self, name: str | None, to_bot: bool = False) -> None:
        seat = self._own_seat(name)
        if seat.colour not in self._resigned():
            self._pen.sign(Resignation(seat.colour, to_bot))

    def kick(self, name: str, to_bot: bool) -> None:
        """For someone at this very keyboard, that is to resign for them."""
        seating = self._ledger.state.seating
        seat = find_seat(seating.seats, name)
        if seat.key is None:
            raise Problem("{name} is a bot, and never keeps the table waiting.", name=seat.name)
        if seat.key not in seating.members:
            raise Problem("{name} has already left the table.", name=seat.name)
        if seat.key == self._me:
            self.resign(seat.name, to_bot)
        else:
            self._wishes.kick(Exit(seat.key, to_bot))

    def quit(self) -> None:
        """Whoever is still in the race is only away. Anyone else leaves, and is not waited for."""
        state = self._ledger.state
        racing = {seat.colour for seat in state.racing_seats(self._me)}
        if racing <= self._resigned() and len(state.seating.members) > 1 and not state.game.over:
            self._pen.leave()

    def accept_kick(self) -> None:
        """A player who sees that a kick of them stands agrees to it. So it works between two."""
        for kick in self._agenda.kicks():
            if kick.player == self._me:
                self._pen.leave(kick.to_bot, kicked=True)

    def _resigned(self) -> set[int]:
        return {resignation.claim.colour for resignation in self._agenda.resignations()}

    def _own_seat(self, name: str | None) -> Seat:
        seats = self._ledger.state.racing_seats(self._me)
        if not seats:
            raise Problem("You are not in the race. Type quit to leave.")
        if name is None and len(seats) > 1:
            raise Problem("Say who resigns: {names}.", names=", ".join(s.name for s in seats))
        return find_seat(seats, name) if name else seats[0]

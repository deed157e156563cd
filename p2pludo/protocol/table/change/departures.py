"""What `resign`, `kick` and `quit` mean for a seat."""

from p2pludo.problem import Problem
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.table.change.local_votes import LocalVotes
from p2pludo.protocol.table.change.policy import ChangePolicy
from p2pludo.protocol.table.play.signer import Signer
from p2pludo.protocol.wire.charter import Seat, find_seat
from p2pludo.protocol.wire.claims import Exit, Resignation
from p2pludo.protocol.wire.crypto import Key


class Departures:
    def __init__(
        self, me: Key, ledger: Ledger, signer: Signer, policy: ChangePolicy, votes: LocalVotes
    ) -> None:
        self._me = me
        self._ledger = ledger
        self._signer = signer
        self._policy = policy
        self._votes = votes
        self._wants_to_leave = False

    @property
    def is_leaving(self) -> bool:
        """Whether the person has quit for good, and the leave must wait for the end of a draw."""
        signer = self._signer
        could_leave = signer.is_member and signer.floor is not None
        return self._wants_to_leave and could_leave and not self._ledger.state.game.over

    def resign(self, name: str | None, to_bot: bool = False) -> None:
        seat = self._own_seat(name)
        if seat.colour not in self._resigned():
            self._signer.sign(Resignation(seat.colour, to_bot))

    def kick(self, name: str, to_bot: bool) -> None:
        """Vote to remove a player. To kick someone at this keyboard is to resign for them."""
        seating = self._ledger.state.seating
        seat = find_seat(seating.seats, name)
        if seat.key is None:
            raise Problem("{name} is a bot, and never keeps the table waiting.", name=seat.name)
        if seat.key not in seating.members:
            raise Problem("{name} has already left the table.", name=seat.name)
        if seat.key == self._me:
            self.resign(seat.name, to_bot)
        else:
            self._votes.kick(Exit(seat.key, to_bot))

    def quit(self) -> None:
        """Leave the table for good, unless this player still races or is the only member.

        A player who quits while still racing keeps their seat, and is only away.
        """
        state = self._ledger.state
        racing = {seat.colour for seat in state.racing_seats(self._me)}
        self._wants_to_leave = racing <= self._resigned() and len(state.seating.members) > 1
        self.review()

    def review(self) -> None:
        """Sign a leave if the person has quit for good, or if a kick of this player carries.

        At a table of two the host alone is no majority, so a kick works only with this consent.
        """
        if self._wants_to_leave and not self._ledger.state.game.over:
            self._signer.leave()
        for kick in self._policy.kicks():
            if kick.player == self._me:
                self._signer.leave(kick.to_bot, kicked=True)

    def _resigned(self) -> set[int]:
        return {resignation.claim.colour for resignation in self._policy.resignations()}

    def _own_seat(self, name: str | None) -> Seat:
        seats = self._ledger.state.racing_seats(self._me)
        if not seats:
            raise Problem("You are not in the race. Type quit to leave.")
        if name is None and len(seats) > 1:
            raise Problem("Say who resigns: {names}.", names=", ".join(s.name for s in seats))
        return find_seat(seats, name) if name else seats[0]

"""What `undo` and `sit` mean: the motions that a person at this keyboard makes."""

from p2pludo.problem import Problem
from p2pludo.protocol.events import Asked, SeatOffered
from p2pludo.protocol.log import draws, motion_steps
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.table.change.motions import Motions, taken_names
from p2pludo.protocol.table.liveness.pauses import Pauses
from p2pludo.protocol.table.play.signer import Signer
from p2pludo.protocol.wire.charter import Seat, find_seat, free_name
from p2pludo.protocol.wire.claims import Sit, TakeBack
from p2pludo.protocol.wire.statement import Statement


class Asking:
    def __init__(
        self, context: Context, ledger: Ledger, signer: Signer, pauses: Pauses, motions: Motions
    ) -> None:
        self._context = context
        self._me = context.me
        self._ledger = ledger
        self._signer = signer
        self._pauses = pauses
        self._motions = motions
        self._pause = 0  # the number of the pause begun for a take-back; 0 for none
        self._first_sit: Sit | None = None  # this run's request, by a key that has never played
        self._offered: SeatOffered | None = None
        self._knows_the_game = False  # this peer's log has been up to date at least once

    @property
    def holds_table(self) -> bool:
        """Whether this peer has paused the table while the others consider its take-back."""
        return self._pause != 0

    @property
    def undoable(self) -> Asked | None:
        """The question that `undo` would put, if this player has a choice to take back."""
        due = motion_steps.last_choice_of(self._ledger.at, self._ledger.state, self._me)
        return Asked(due.seat.name, number=due.number) if due else None

    @property
    def take_back(self) -> Statement[TakeBack] | None:
        own = self._motions.own
        return own.narrowed(TakeBack) if own else None

    @property
    def sit(self) -> Statement[Sit] | None:
        own = self._motions.own
        return own.narrowed(Sit) if own else None

    def free_seats(self) -> list[Seat]:
        """The bots' seats that a person here could ask for, the most fitting first.

        A person who lost their seat to a bot can ask only for that seat.
        """
        if not (self._knows_the_game or self._context.preferences.watching):
            return []  # `sit` would be refused; a spectator's `sit` joins anew, and so can wait
        state = self._ledger.state
        seats = motion_steps.open_seats(state, self._me)
        holders = {seat.colour: seat.key for seat in state.charter.seats}
        if self._lost_seats():
            return [seat for seat in seats if holders[seat.colour] == self._me]
        # A seat with the person's name comes first, since it was theirs under another key. A seat
        # that another person once held comes last, since they may come back for it.
        seatless = self._seatless()
        own = {name.casefold() for name in seatless}
        seats.sort(key=lambda s: (s.name.casefold() not in own, holders[s.colour] is not None))
        return seats if self._context.preferences.watching or seatless else []

    def undo(self) -> None:
        state = self._ledger.state
        if state.game.over:
            raise Problem("The game is decided, so nothing can be taken back.")
        if not (due := motion_steps.last_choice_of(self._ledger.at, state, self._me)):
            if state.seated_in or state.seating.members != state.charter.keys or state.replaced:
                raise Problem("You have chosen no move since the seats last changed.")
            raise Problem("You have no move to take back.")
        self._motions.check_may_ask()
        if len(state.seating.members) > 1 and not self._pauses.own:
            self._pauses.pause(is_wait=True)
            self._pause = self._pauses.own
        self._motions.make(self._signer.draft(TakeBack(self._context.entropy(32)), head=due.head))

    def ask_for_seat(self, bot: str | None) -> None:
        state, identity = self._ledger.state, self._context.identity
        if not self._knows_the_game:
            raise Problem("The game so far is still on its way here. Try again in a moment.")
        seat = self._wanted_seat(bot)
        if not state.charter.has_known_bots:
            raise Problem("This table has another version of the bots. Install the same p2pludo.")
        self._motions.check_may_ask()
        others = taken_names(state, seat.colour)
        name = seat.name if self._lost_seats() else free_name(self._seatless()[0], others)
        nonce = self._context.entropy(32)
        commitment = draws.commit(self._me, draws.secrets_of(identity, nonce, 0, 0))
        sit = Sit(name, seat.colour, nonce, commitment)
        self._first_sit = None if self._me in state.charter.keys else sit
        self._motions.make(self._signer.draft(sit))

    def review(self, is_up_to_date: bool) -> None:
        if self._pause and not self.take_back:
            if self._pauses.own == self._pause:
                self._pauses.end_own()
            self._pause = 0
        if self._first_sit and self._me in self._ledger.state.charter.keys:
            self._set_first_floor(self._first_sit)
        self._knows_the_game |= is_up_to_date
        if self._knows_the_game and not self._ledger.state.game.over:
            self._offer_seat()

    def _set_first_floor(self, sit: Sit) -> None:
        """Let a new player sign at once, if this `sit` is the request that seated them.

        The request was made in this run of the program, so the key can have signed nothing in the
        game that the journal lacks.
        """
        state, self._first_sit = self._ledger.state, None
        if state.player(self._me).nonce == sit.nonce:
            self._signer.set_floor(state.seated_in[self._me])

    def _offer_seat(self) -> None:
        """Tell a person who has no seat which bots' seats they could ask for.

        They are told once, and again if a seat comes free after there was none.
        """
        person, before = next(iter(self._seatless()), None), self._offered
        seats = tuple(seat.name for seat in self.free_seats()) if person else ()
        is_latecomer = self._me not in self._ledger.state.charter.keys
        self._offered = SeatOffered(person, seats) if person and (seats or is_latecomer) else None
        is_news = before is None or before.player != person or (seats and not before.seats)
        if self._offered and is_news and not self.sit:
            self._context.emit(self._offered)

    def _wanted_seat(self, bot: str | None) -> Seat:
        if not self._seatless():
            raise Problem("Everyone at this keyboard has had a seat in this game.")
        free = self.free_seats()
        if not free:
            raise Problem("No bot in the race has a seat to give you.")
        seat = (
            find_seat(self._ledger.state.seating.seats, bot)
            if bot
            else min(free, key=lambda seat: self._motions.is_asked_for(seat.colour))
        )
        if seat not in free:
            raise Problem(
                "You cannot have {name}'s seat. Choose from: {good}.",
                name=seat.name,
                good=", ".join(each.name for each in free),
            )
        return seat

    def _lost_seats(self) -> list[Seat]:
        """The seats of the people here in which a bot now sits."""
        state = self._ledger.state
        own = (seat for seat in state.charter.seats if seat.key == self._me)
        return [seat for seat in own if state.seating.seat(seat.colour).bot]

    def _seatless(self) -> list[str]:
        """The people here who have no seat: those who lost theirs, then those who never had one."""
        state = self._ledger.state
        played = state.names([self._me])
        seated = {seat.name for seat in state.seating.seats if seat.key == self._me}
        never_seated = self._context.preferences.names[len(played) :]
        return [*(name for name in played if name not in seated), *never_seated]

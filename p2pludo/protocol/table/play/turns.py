"""This player's part in normal play: its shares, its moves, its bots' moves, and its timer."""

from p2pludo import bots
from p2pludo.problem import Problem
from p2pludo.protocol.commands import Pick
from p2pludo.protocol.events import Choice, Failed
from p2pludo.protocol.log import dice
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.log.state import Moment, State
from p2pludo.protocol.room.context import OWN_BOT, Context
from p2pludo.protocol.table.play.log_builder import LogBuilder
from p2pludo.protocol.table.play.signer import Signer
from p2pludo.protocol.table.play.tempo import Tempo
from p2pludo.protocol.wire.charter import Seat
from p2pludo.protocol.wire.claims import Pass, Play, Seal, Share
from p2pludo.protocol.wire.crypto import Hash


class Turns:
    def __init__(
        self, context: Context, ledger: Ledger, builder: LogBuilder, signer: Signer, tempo: Tempo
    ) -> None:
        self.choice: Choice | None = None  # what a person here is being asked
        self._context = context
        self._clock = context.clock
        self._ledger = ledger
        self._builder = builder
        self._signer = signer
        self._tempo = tempo
        self._is_leaving = False
        self._moment: Moment | None = None  # the point of the game at which a roll or move is due
        self._began = 0.0  # when that became due, on the clock's `now`
        self._timer_began = 0.0  # when the timer began, on the clock's `play`, which a pause stops
        self._timer_stopped: float | None = None  # since when the table cannot go on, on `play`
        self._timer_heard: tuple[Hash, float] | None = None
        self._answer: int | None = None  # the number of the move, or 0 to roll
        # The roll that was made for a person who let the timer run out. Its choice is passed too.
        # The seat is noted because, after a rewind, that number may belong to another's roll.
        self._rolled_late: tuple[int, Seat] | None = None

    @property
    def countdown(self) -> float | None:
        """The seconds left for the choice on the table, whoever's it is."""
        state = self._ledger.state
        timer = state.charter.settings.timer
        if timer and (state.is_choice or self.choice):
            return max(0.0, self._timer_began + timer - self._timer_now)
        return None

    @property
    def rolls_by_hand(self) -> bool:
        preferences = self._context.preferences
        return preferences.manual_roll and not preferences.bot and not self._tempo.is_skipping

    def stop_timer(self, is_stopped: bool) -> None:
        """Stop or restart the timer, so that nobody loses a turn while the table cannot go on."""
        if not is_stopped:
            self._timer_began += self._clock.play - self._timer_now
        self._timer_stopped = self._timer_now if is_stopped else None

    def hear_timer(self, head: Hash, seconds: float) -> None:
        """Note how long another player's timer has run at `head`, which may not be here yet."""
        self._timer_heard = head, seconds

    def pick(self, pick: Pick) -> None:
        choice = self.choice
        if not choice or not choice.game.moves:
            raise Problem("There is no move for you to choose right now.")
        if pick.roll not in (None, choice.number):
            raise Problem("That number was meant for an earlier roll. Look again, then choose.")
        if not 1 <= pick.move <= len(choice.game.moves):
            raise Problem(
                "There is no move {move}. Choose 1 to {most}.",
                move=pick.move,
                most=len(choice.game.moves),
            )
        self.choice, self._answer = None, pick.move

    def roll(self) -> None:
        if not self.choice or self.choice.game.moves:
            raise Problem("There is no roll for you to make right now.")
        self.choice, self._answer = None, 0

    def quit(self) -> None:
        """The person has quit, so this peer no longer holds its share back for the pace."""
        self._is_leaving = True

    def follow(self) -> None:
        """Keep up with the log, and ask the person here if it is their choice."""
        state = self._ledger.state
        if self._moment != state.moment:
            self._moment = state.moment
            self._began, self._timer_began = self._clock.now, self._timer_now
            self.choice = self._answer = None
            self._tempo.follow()
        self._catch_up_with_timer(state)
        if not self._is_asked(state):
            self.choice = None
        elif not self.choice and self._signer.may_play:
            self.choice = Choice(state.number, state.seat.name, state.game)
            self._context.emit(self.choice)

    def act(self) -> bool:
        """Sign what this player owes, or set the alarm for when it will. True if it signed."""
        state, me = self._ledger.state, self._context.me
        claim: Share | Play | Pass | Seal | None
        if not self._signer.may_play:
            return False
        if state.game.over:
            claim = None if any(seal.author == me for seal in self._builder.seals()) else Seal()
        elif not self._signer.has_acted and me in state.owing:
            claim = self._share(state) if state.roll else self._decision(state)
            if claim is None:
                self._set_alarm(state)
        else:
            return False
        if claim:
            self._signer.sign(claim)
        return claim is not None

    @property
    def _timer_now(self) -> float:
        return self._clock.play if self._timer_stopped is None else self._timer_stopped

    def _catch_up_with_timer(self, state: State) -> None:
        """Move the countdown on to the time that was heard, but never for this player's choice."""
        if self._timer_heard and self._timer_heard[0] == state.head:
            began, self._timer_heard = self._timer_now - self._timer_heard[1], None
            if state.seat.key != self._context.me:
                self._timer_began = min(self._timer_began, began)

    def _set_alarm(self, state: State) -> None:
        if self.choice:
            if (end := self._timer_end()) is not None:
                self._clock.wake_at(end)
        elif not self._must_wait_for_shares(state):
            self._clock.wake_at(self._began + self._tempo.hold)

    def _timer_end(self) -> float | None:
        """When the time for the choice at this keyboard is up. None if no timer is running."""
        is_running = self.choice and not self._clock.paused and self._timer_stopped is None
        left = self.countdown if is_running else None
        return None if left is None else self._clock.now + left

    def _has_run_out(self) -> bool:
        end = self._timer_end()
        return end is not None and self._clock.has_reached(end)

    def _must_wait_for_shares(self, state: State) -> bool:
        """Whether this peer is the roller, and still lacks another's share.

        The roller reveals last, so that nobody else can see the die and then withhold it.
        """
        is_roller = state.roll is not None and state.actor == self._context.me
        return is_roller and len(self._builder.shares()) < len(state.owing) - 1

    def _is_asked(self, state: State) -> bool:
        wanted = self.rolls_by_hand if state.roll else state.is_choice
        return (
            wanted
            and state.seat.key == self._context.me
            and self._context.preferences.bot in (None, OWN_BOT)
            and self._answer is None
            and not self._was_rolled_late(state)
            and not self._signer.has_acted
        )

    def _share(self, state: State) -> Share | None:
        me, others = self._context.me, self._builder.shares()
        rolling = me == state.actor
        if self._has_run_out():
            self.choice, self._rolled_late = None, (state.number, state.seat)
        if self.choice or self._must_wait_for_shares(state):
            return None
        # During a pause no roll begins by itself, but one that has begun is finished.
        # A peer that leaves gives its share at once, so that the roll is not left short.
        is_due = self._has_held() or (self._is_leaving and not rolling)
        if self._answer is None and (not is_due or (self._clock.paused and not others)):
            return None
        assert state.roll
        standing = state.roll.commitments[me]
        return Share(
            value=self._signer.secret(standing.epoch, standing.roll),
            commitment=dice.commit(me, self._signer.secret(state.epoch, state.number)),
            seen=tuple(share.digest for share in others) if rolling else (),
        )

    def _decision(self, state: State) -> Play | Pass | None:
        game, is_late = state.game, self._was_rolled_late(state) or self._has_run_out()
        level = state.seat.bot or self._context.preferences.bot
        if self._answer:
            if level == OWN_BOT and not self._has_held():  # an own bot keeps the pace too
                return None
            move = game.moves[self._answer - 1]
        elif is_late and state.may_pass and not state.blocks:
            return Pass()
        elif is_late and state.is_choice:
            late = Problem("Time ran out. Your pieces block the way, so a move was made for you.")
            self._context.emit(Failed(late))
            move = bots.choose("normal", game)
        elif self.choice or not self._has_held():
            return None
        elif level and level != OWN_BOT:
            move = bots.choose(level, game)
        else:
            (move,) = game.moves
        return Play.of(move, state.charter.version)

    def _was_rolled_late(self, state: State) -> bool:
        return self._rolled_late == (state.number, state.seat)

    def _has_held(self) -> bool:
        return self._clock.has_reached(self._began + self._tempo.hold)

"""The turns at this keyboard: what the person is asked, their timer, and the moves they sign."""

from p2pludo import bots
from p2pludo.problem import Problem
from p2pludo.protocol.commands import Pick
from p2pludo.protocol.events import Choice, Failed
from p2pludo.protocol.log import play_steps
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.log.state import Moment, State
from p2pludo.protocol.room.context import OWN_BOT, Context
from p2pludo.protocol.table.play.log_builder import LogBuilder
from p2pludo.protocol.table.play.playback import Playback
from p2pludo.protocol.table.play.signer import Signer
from p2pludo.protocol.table.play.tempo import Tempo
from p2pludo.protocol.wire.claims import Pass, Play, Seal
from p2pludo.protocol.wire.crypto import Hash, Key


class Turns:
    def __init__(
        self,
        context: Context,
        ledger: Ledger,
        builder: LogBuilder,
        signer: Signer,
        playback: Playback,
        tempo: Tempo,
    ) -> None:
        self.choice: Choice | None = None  # what a person here is being asked
        self._context = context
        self._clock = context.clock
        self._ledger = ledger
        self._builder = builder
        self._signer = signer
        self._playback = playback
        self._tempo = tempo
        self._moment: Moment | None = None  # the point of the game that is shown
        self._timer_began = 0.0  # when the timer began, on the clock's `play`, which a pause stops
        self._timer_stopped: float | None = None  # when `stop_timer` stopped it, also on `play`
        # Another player's timer: that player, the head that it runs for, and when it began.
        self._timer_heard: tuple[Key, Hash, float] | None = None
        self._answer: int | None = None  # the number of the move that was picked
        # The number of a roll that was made for a person who let the timer run out. They get no
        # new time for the choice that follows it.
        self._rolled_late: int | None = None

    @property
    def countdown(self) -> float | None:
        """The seconds left for the choice on the screen, whoever's it is."""
        state = self._playback.state
        timer = state.charter.settings.timer
        if timer and (state.chooser or self.choice):
            return max(0.0, timer - (self._timer_now - self._timer_began))
        return None

    def stop_timer(self, is_stopped: bool) -> None:
        """Stop or restart the timer, so that nobody loses a turn while the table cannot go on."""
        if not is_stopped:
            self._timer_began += self._clock.play - self._timer_now
        self._timer_stopped = self._timer_now if is_stopped else None

    def hear_timer(self, player: Key, head: Hash, seconds: float) -> None:
        """Note how long another player's timer has run at `head`, which may not be here yet."""
        self._timer_heard = player, head, self._timer_now - seconds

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
        self.choice = None
        self._playback.release()

    def roll_if_late(self) -> bool:
        """Roll for a person who has let the timer run out. Returns whether it rolled."""
        if not self.choice or self.choice.game.moves or not self._has_run_out():
            return False
        self._rolled_late = self.choice.number
        self.roll()
        return True

    def follow(self) -> None:
        """Keep up with the playback, and ask the person here if it is their turn to act."""
        state = self._playback.state
        if self._moment != state.moment:
            self._moment, self._timer_began = state.moment, self._timer_now
            self.choice = self._answer = None
        self._catch_up_with_timer(state)
        rolls = self._playback.awaited_roller() == self._context.me
        if not (rolls or self._is_asked_to_move()):
            self.choice = None
        elif not self.choice and (rolls or self._signer.may_play):
            if rolls:  # time spent waiting for the draw must not count against the person
                self._timer_began = self._timer_now
            self.choice = Choice(state.number, state.seat.name, state.game)
            self._context.emit(self.choice)

    def act(self) -> bool:
        """Make this player's late roll, seal or decision, or a stand-in. True if one was due."""
        state, me = self._ledger.state, self._context.me
        if self.roll_if_late():
            return True
        if not self._signer.may_play:
            return False
        if state.game.over and all(seal.author != me for seal in self._builder.seals()):
            self._signer.sign(Seal())
        elif self._is_to_move() and (decision := self._decision(state)):
            self._signer.sign(decision)
            self._rolled_late = None  # after a take-back, the person is to be asked this choice
            self._playback.release()
        elif state.needs_stand_in and self._playback.has_arrived and self._playback.has_held():
            self._builder.append(play_steps.make_stand_in(state))
        else:
            return False
        return True

    @property
    def _timer_now(self) -> float:
        return self._clock.play if self._timer_stopped is None else self._timer_stopped

    def _catch_up_with_timer(self, state: State) -> None:
        """Set the countdown by another player's timer, if one was heard for this head.

        The chooser's timer is taken as it is, and anyone else's only if it has run longer. The time
        for this player's own choice is never changed by what it hears.
        """
        if self._timer_heard and self._timer_heard[1] == state.head and state.chooser:
            (player, _head, began), self._timer_heard = self._timer_heard, None
            if player == state.chooser:
                self._timer_began = began
            elif state.chooser != self._context.me:
                self._timer_began = min(self._timer_began, began)

    def _has_run_out(self) -> bool:
        """Whether the time for the choice here is up. If not, ask for a tick by then."""
        is_running = self.choice and not self._clock.paused and self._timer_stopped is None
        if not is_running or (left := self.countdown) is None:
            return False
        self._clock.wake_at(self._clock.now + left)
        return self._clock.has_reached(self._clock.now + left)

    def _is_to_move(self) -> bool:
        return (
            self._ledger.state.chooser == self._context.me
            and self._playback.has_arrived
            and not self._signer.has_signed(Play, Pass)
        )

    def _is_asked_to_move(self) -> bool:
        return (
            self._is_to_move()
            and self._tempo.bot in (None, OWN_BOT)
            and self._answer is None
            and self._rolled_late != self._ledger.state.number
        )

    def _decision(self, state: State) -> Play | Pass | None:
        game, level = state.game, self._tempo.bot
        if self._answer:
            # A person's own bot answers like a person, but plays at the pace of any other bot.
            if level == OWN_BOT and not self._playback.has_held():
                return None
            return Play.of(game.moves[self._answer - 1])
        if self._rolled_late == state.number or self._has_run_out():
            if state.may_pass:
                return Pass()
            late = Problem("Time ran out. Your pieces block the way, so a move was made for you.")
            self._context.emit(Failed(late))
            return Play.of(bots.choose(play_steps.STAND_IN, game))
        if level and level != OWN_BOT and self._playback.has_held():
            return Play.of(bots.choose(level, game))
        return None

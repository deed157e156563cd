"""This player's part in normal play: its shares, its moves, its bots' moves, and its timer."""

from p2pludo import bots
from p2pludo.protocol import dice
from p2pludo.protocol.charter import Seat
from p2pludo.protocol.claims import Pass, Play, Seal, Share
from p2pludo.protocol.commands import Pick
from p2pludo.protocol.context import Context
from p2pludo.protocol.events import Choice
from p2pludo.protocol.intake import Intake
from p2pludo.protocol.ledger import Ledger
from p2pludo.protocol.pen import Pen
from p2pludo.protocol.state import Moment, State
from p2pludo.rules import Problem

LONGEST_HOLD = 4.0
"""However slow a peer's pace, others wait no longer for it than this, well short of silence."""


class Turns:
    def __init__(self, context: Context, ledger: Ledger, intake: Intake, pen: Pen) -> None:
        self.choice: Choice | None = None  # what a person here is being asked
        self._context = context
        self._clock = context.clock
        self._ledger = ledger
        self._intake = intake
        self._pen = pen
        self._moment: Moment | None = None
        self._began = 0.0  # that moment, on the clock's `now`
        self._timer_began = 0.0  # and on its `play`
        self._answer: int | None = None  # the number of the move, or 0 to roll
        self._rolled_late: tuple[int, Seat] | None = (
            None  # the roll that the timer made for its person
        )

    @property
    def countdown(self) -> float | None:
        """The seconds left for the choice on the table, whoever's it is."""
        state = self._ledger.state
        timer = state.charter.settings.timer
        if timer and (state.is_choice or self.choice):
            return max(0.0, self._timer_began + timer - self._clock.play)
        return None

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

    def follow(self) -> None:
        """Keep up with the log, and ask the person here if it is their choice."""
        state = self._ledger.state
        if self._moment != state.moment:
            self._moment = state.moment
            self._began, self._timer_began = self._clock.now, self._clock.play
            self.choice = self._answer = None
        if not self._is_asked(state):
            self.choice = None
        elif not self.choice and self._pen.may_play:
            self.choice = Choice(state.number, state.seat.name, state.game)
            self._context.emit(self.choice)

    def act(self) -> bool:
        """Sign what this player owes, if its time has come."""
        state, me = self._ledger.state, self._context.me
        claim: Share | Play | Pass | Seal | None = None
        if not self._pen.may_play:
            return False
        if state.game.over:
            claim = None if any(seal.author == me for seal in self._intake.seals()) else Seal()
        elif state.is_contributor(me) and not self._has_acted():
            claim = self._share(state)
        elif state.game.moves and state.actor == me and not self._has_acted():
            claim = self._decision(state)
        if claim:
            self._pen.sign(claim)
        return claim is not None

    def _has_run_out(self) -> bool:
        left = self.countdown if self.choice and not self._clock.paused else None
        return left is not None and self._clock.reached(self._clock.now + left)

    def _has_acted(self) -> bool:
        act, me = self._intake.act, self._context.me
        return bool(act(Share, me) or act(Play, me) or act(Pass, me))

    def _is_asked(self, state: State) -> bool:
        preferences = self._context.preferences
        wanted = preferences.manual_roll if state.roll else state.is_choice
        return (
            wanted
            and state.seat.key == self._context.me
            and not preferences.autoplay
            and self._answer is None
            and self._rolled_late != (state.number, state.seat)
            and not self._has_acted()
        )

    def _share(self, state: State) -> Share | None:
        me, others = self._context.me, self._intake.shares()
        rolling = me == state.actor
        if self._has_run_out():
            self.choice, self._rolled_late = None, (state.number, state.seat)
        if self.choice or (rolling and len(others) < len(state.owing) - 1):
            return None
        if self._answer is None and (
            not self._has_held(state) or (self._clock.paused and not others)
        ):
            return None
        assert state.roll
        standing = state.roll.commitments[me]
        return Share(
            value=self._pen.secret(standing.epoch, standing.roll),
            commitment=dice.commit(me, self._pen.secret(state.epoch, state.number)),
            seen=tuple(share.digest for share in others) if rolling else (),
        )

    def _decision(self, state: State) -> Play | Pass | None:
        game = state.game
        if self._answer:
            move = game.moves[self._answer - 1]
        elif self._rolled_late == (state.number, state.seat) or self._has_run_out():
            return Pass()
        elif self.choice or not self._has_held(state):
            return None
        elif level := state.seat.bot or self._context.preferences.autoplay:
            move = bots.choose(level, game)
        else:
            (move,) = game.moves
        return Play(move.source + 1)

    def _has_held(self, state: State) -> bool:
        """Half of the pace goes before a roll and half before its move, so one sees both."""
        hold = self._context.preferences.pace / 2
        if len(state.charter.players) > 1:
            hold = min(hold, LONGEST_HOLD)
        return self._clock.reached(self._began + hold)

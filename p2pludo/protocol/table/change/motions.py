"""What people ask of the whole table: to take a choice back, or to have a bot's seat.

Such a request is a *motion*. It stands for as long as its asker's pulse holds it, and each member
answers in their own pulse. Once all have said yes, the table changes. The yes that counts is the
one in each member's handover, so `log.motion_steps` can check it and nobody can make one up.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from p2pludo.problem import Problem
from p2pludo.protocol.events import Agreed, Asked, Declined, Refusal
from p2pludo.protocol.log import motion_steps
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.log.state import State
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.table.liveness.stances import Stances
from p2pludo.protocol.timeouts import ANSWER_TIME, CLOCK_MARGIN, QUESTION_GAP, REFUSAL_MEMORY
from p2pludo.protocol.wire.charter import Seat, free_name
from p2pludo.protocol.wire.claims import Motion, Sit, TakeBack
from p2pludo.protocol.wire.crypto import Hash, Key
from p2pludo.protocol.wire.statement import Statement
from p2pludo.rules.board import MAX_SEATS

MOST_REFUSALS = 3
"""How often a person may ask in vain within `REFUSAL_MEMORY`."""

_MOST_SITS = 3  # requests for a seat that are open at once; others wait their turn

SpectatorsMotions = Callable[[], Iterable[Statement[Sit]]]
"""Gives the motions that the spectators' pulses hold."""


@dataclass(slots=True)
class _Ballot:
    motion: Statement[Motion]
    question: Asked
    began: float  # when the time for the answers began to run
    is_announced: bool = False  # the screen was told that all agree, but the seat must wait
    answer: bool | None = None  # what the person here has said, if anything
    has_failed: bool = False  # a failed ballot is kept, so that the person is not asked again


class Motions:
    def __init__(
        self,
        context: Context,
        ledger: Ledger,
        stances: Stances,
        spectators_motions: SpectatorsMotions,
    ) -> None:
        self.own: Statement[Motion] | None = None  # the motion that a person here has made
        self._context = context
        self._clock = context.clock
        self._ledger = ledger
        self._stances = stances
        self._spectators_motions = spectators_motions
        self._ballots: dict[Hash, _Ballot] = {}
        self._on_screen: _Ballot | None = None  # the ballot that the person here is asked about
        # The last motion whose question left the screen unanswered, and when it did.
        self._last_unanswered: tuple[Statement[Motion], float] | None = None
        self._asking_until: dict[Key, float] = {}
        # The recent motions that got no yes, each with its `_account` and its time.
        self._in_vain: dict[Hash, tuple[Key | None, float]] = {}

    @property
    def question(self) -> Asked | None:
        return self._on_screen.question if self._on_screen else None

    @property
    def own_question(self) -> Asked | None:
        """What the others are being asked on behalf of a person here."""
        ballot = self._ballots.get(self.own.digest) if self.own else None
        return ballot.question if ballot else None

    @property
    def agreed(self) -> tuple[Hash, ...]:
        return _hashes(each for each in self._running() if each.answer)

    @property
    def declined(self) -> tuple[Hash, ...]:
        return _hashes(each for each in self._ballots.values() if each.answer is False)

    def open(self) -> list[Statement[Motion]]:
        """The motions that have not failed, but for a newcomer's that must wait for room."""
        standing = (each.motion for each in self._running())
        return [each for each in standing if motion_steps.has_room_for(self._ledger.state, each)]

    def is_asked_for(self, colour: int) -> bool:
        claims = (each.motion.claim for each in self._running())
        return any(isinstance(claim, Sit) and claim.colour == colour for claim in claims)

    def carried(self) -> bool:
        """Whether every member has said yes to an open motion."""
        return any(not self._unconvinced(motion) for motion in self.open())

    def is_asking(self, key: Key) -> bool:
        """Whether a member asks for a take-back, or did so a moment ago."""
        return self._clock.now < self._asking_until.get(key, 0.0)

    def check_may_ask(self) -> None:
        """Raise a `Problem` if a motion by a person here would be in vain, or one too many."""
        state, me = self._ledger.state, self._context.me
        if self.own:
            raise Problem("The others have yet to answer what you asked.")
        if away := state.names(set(state.seating.members) - set(state.seating.present)):
            raise Problem(
                "That takes a yes from everyone, and cannot be asked without {names}.",
                names=", ".join(away),
            )
        if len(asked := self._asked_in_vain(me)) >= MOST_REFUSALS:
            seconds = round(asked[0] + REFUSAL_MEMORY - self._clock.now)
            raise Problem("You have asked often. You can ask again in {n} s.", n=seconds)

    def make(self, motion: Statement[Motion]) -> None:
        self.own = motion

    def answer(self, yes: bool) -> None:
        if self._on_screen is None:
            raise Problem("There is no question to answer.")
        self._on_screen.answer = yes
        if yes:
            self._in_vain.pop(self._on_screen.motion.digest, None)
        self._on_screen = None

    def review(self, is_changing: bool) -> None:
        """Take up new motions, see which have failed, and ask the person here about the next.

        During a change no motion counts as withdrawn. Its asker may have dropped it only because
        they have already seen the change that carries it out.
        """
        standing = self._standing()
        for digest, motion in standing.items():
            if digest not in self._ballots and self._may_take_up(motion):
                self._ballots[digest] = self._take_up(motion)
        for digest, ballot in list(self._ballots.items()):
            is_gone = digest not in standing and not is_changing
            if not (ballot.has_failed or (is_gone and self._was_carried_out(ballot))):
                self._count_answers(ballot, is_gone)
            if is_gone:
                del self._ballots[digest]
                self._take_off_screen(ballot)  # a yes from before a crash may have carried it out
        if self.own and self.own.digest not in self._ballots:
            self.own = None
        self._put_question()

    def _running(self) -> list[_Ballot]:
        return [each for each in self._ballots.values() if not each.has_failed]

    def _put_question(self) -> None:
        is_present = self._context.me in self._ledger.state.seating.present
        if self._on_screen is None and is_present:
            waiting = (each for each in self._running() if each.answer is None)
            if (ballot := next(waiting, None)) and not self._could_be_mistaken(ballot.motion):
                self._on_screen = ballot
                self._context.emit(ballot.question)

    def _take_off_screen(self, ballot: _Ballot) -> None:
        if ballot is self._on_screen:
            self._on_screen, self._last_unanswered = None, (ballot.motion, self._clock.now)

    def _could_be_mistaken(self, motion: Statement[Motion]) -> bool:
        """Whether it is too soon to ask about this motion.

        If a different question has just left the screen, a yes that was being typed for that one
        would answer this one.
        """
        if self._last_unanswered is None:
            return False
        last, when = self._last_unanswered
        is_alike = (last.author, type(last.claim)) == (motion.author, type(motion.claim))
        return not is_alike and self._clock.now - when < QUESTION_GAP

    def _may_take_up(self, motion: Statement[Motion]) -> bool:
        sits = [each for each in self._running() if each.question.seat]
        return len(sits) < _MOST_SITS or motion == self.own or isinstance(motion.claim, TakeBack)

    def _standing(self) -> dict[Hash, Statement[Motion]]:
        """The valid motions that this peer, a present player or a spectator now asks for."""
        ledger, stances, me = self._ledger, self._stances, self._context.me
        state = ledger.state
        others = (key for key in state.seating.present if key != me and stances.is_heard(key))
        take_backs = (m for key in others if (m := stances.of(key).take_back) and m.author == key)
        heard = [self.own, *take_backs, *self._spectators_motions()]
        return {
            motion.digest: motion
            for motion in heard
            if motion
            and motion.game == state.id
            and motion.authentic
            and motion_steps.is_in_order(ledger.at, state, motion)
        }

    def _was_carried_out(self, ballot: _Ballot) -> bool:
        changes = (entry.change for entry in reversed(self._ledger.entries))
        return any(change.motion == ballot.motion for change in changes if change)

    def _take_up(self, motion: Statement[Motion]) -> _Ballot:
        ballot = _Ballot(motion, self._question_for(motion), self._clock.now)
        account = self._account(motion)
        if motion == self.own:
            ballot.answer = True
        elif self._context.preferences.autoplay or self._is_a_nuisance(motion):
            ballot.answer = False
        else:
            self._in_vain[motion.digest] = account, self._clock.now  # until the person says yes
        return ballot

    def _question_for(self, motion: Statement[Motion]) -> Asked:
        if isinstance(sit := motion.claim, Sit):
            state = self._ledger.state
            is_back = Seat(sit.name, sit.colour, motion.author) in state.charter.seats
            return Asked(sit.name, state.seating.seat(sit.colour).name, is_back=is_back)
        due = self._ledger.at(motion.head)
        assert due
        return Asked(due.seat.name, number=due.number)

    def _is_a_nuisance(self, motion: Statement[Motion]) -> bool:
        """Whether to decline a motion unasked, because no honest program would make it.

        Its author has asked in vain too often, or wants a seat under a name that is taken.
        """
        if len(self._asked_in_vain(self._account(motion))) > 2 * MOST_REFUSALS:
            return True
        sit, state = motion.claim, self._ledger.state
        return (
            isinstance(sit, Sit) and free_name(sit.name, taken_names(state, sit.colour)) != sit.name
        )

    def _account(self, motion: Statement[Motion]) -> Key | None:
        """The key against which a motion counts, if it is made in vain.

        Strangers can make up any number of keys, so they all share None.
        """
        return motion.author if motion.author in self._ledger.state.charter.keys else None

    def _asked_in_vain(self, account: Key | None) -> list[float]:
        """The times of this account's motions that got no yes, within `REFUSAL_MEMORY`."""
        since = self._clock.now - REFUSAL_MEMORY
        self._in_vain = {key: each for key, each in self._in_vain.items() if each[1] > since}
        return [when for who, when in self._in_vain.values() if who == account]

    def _count_answers(self, ballot: _Ballot, is_withdrawn: bool) -> None:
        seating, stances, digest = self._ledger.state.seating, self._stances, ballot.motion.digest
        if isinstance(ballot.motion.claim, TakeBack):
            self._asking_until[ballot.motion.author] = self._clock.now + CLOCK_MARGIN
        against = [key for key in seating.members if digest in stances.of(key).declined]
        away = [k for k in seating.members if k not in seating.present or not stances.is_heard(k)]
        unconvinced = self._unconvinced(ballot.motion)
        # A motion that all have agreed to gets twice the time, so that its change can be made. The
        # others wait a little longer than the asker, so that the asker is the first to give up.
        patience = ANSWER_TIME * (1 if unconvinced else 2)
        patience += 0 if ballot.motion == self.own else CLOCK_MARGIN
        if against:
            self._fail(ballot, "no", against)
        elif away:
            self._fail(ballot, "away", away)
        elif is_withdrawn:
            self._fail(ballot, "withdrawn", ())
        elif not unconvinced and not motion_steps.has_room_for(self._ledger.state, ballot.motion):
            self._wait_for_room(ballot)
        elif self._clock.now - ballot.began > patience:
            self._fail(ballot, "unanswered" if unconvinced else "withdrawn", unconvinced)

    def _wait_for_room(self, ballot: _Ballot) -> None:
        """Keep a newcomer's agreed motion from timing out until the last seating is settled."""
        if not ballot.is_announced:
            self._context.emit(Agreed(ballot.question.player))
        ballot.began, ballot.is_announced = self._clock.now, True

    def _unconvinced(self, motion: Statement[Motion]) -> list[Key]:
        def agrees(key: Key) -> bool:
            agreed = self.agreed if key == self._context.me else self._stances.of(key).agreed
            return motion.digest in agreed

        return [key for key in self._ledger.state.seating.members if not agrees(key)]

    def _fail(self, ballot: _Ballot, why: Refusal, players: Iterable[Key]) -> None:
        """End a ballot, and tell the person here why it failed, and because of which `players`.

        The person is told of a withdrawal only if they were being asked, or had said yes.
        """
        ballot.has_failed = True
        has_part = ballot is self._on_screen or ballot.answer
        self._take_off_screen(ballot)
        if ballot.motion == self.own:
            self.own = None
            self._in_vain[ballot.motion.digest] = self._context.me, self._clock.now
        if has_part or why != "withdrawn":
            self._context.emit(Declined(ballot.question, why, self._ledger.state.names(players)))


def taken_names(state: State, colour: int) -> list[str]:
    """The names that a newcomer to this colour must not have: the other seats', and any cheat's."""
    others = (seat.name for seat in state.seating.seats if seat.colour != colour)
    return [*others, *state.names(state.cheats)]


def _hashes(ballots: Iterable[_Ballot]) -> tuple[Hash, ...]:
    """The hashes of these ballots' motions: the latest first, and as many as a pulse can hold."""
    return tuple(each.motion.digest for each in ballots)[::-1][:MAX_SEATS]

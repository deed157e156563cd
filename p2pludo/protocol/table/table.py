"""One peer's place at a running game. It sets its parts to work, in the right order."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from p2pludo.problem import Problem
from p2pludo.protocol import commands
from p2pludo.protocol.effects import Save, Sync
from p2pludo.protocol.events import Cheated, Over, Paused, Spoke, Stalled, Waiting
from p2pludo.protocol.log.ledger import Ledger, has_enough_seals
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.room.gossip import Gossip
from p2pludo.protocol.table.catching_up import CatchingUp
from p2pludo.protocol.table.change.departures import Departures
from p2pludo.protocol.table.change.local_votes import LocalVotes
from p2pludo.protocol.table.change.policy import ChangePolicy
from p2pludo.protocol.table.change.view_change import ViewChange
from p2pludo.protocol.table.liveness import debts
from p2pludo.protocol.table.liveness.absentees import Absentees
from p2pludo.protocol.table.liveness.failure_detector import FailureDetector
from p2pludo.protocol.table.liveness.pauses import Pauses
from p2pludo.protocol.table.notices import Notices
from p2pludo.protocol.table.play.log_builder import LogBuilder
from p2pludo.protocol.table.play.signer import Signer
from p2pludo.protocol.table.play.tempo import only_bots_race
from p2pludo.protocol.table.play.turns import Turns
from p2pludo.protocol.timeouts import SEAL_WAIT
from p2pludo.protocol.views import TableView
from p2pludo.protocol.wire import messages, versions
from p2pludo.protocol.wire.charter import SignedCharter
from p2pludo.protocol.wire.claims import Act, Chat, Hurry, Pulse, Stance
from p2pludo.protocol.wire.crypto import Key
from p2pludo.protocol.wire.messages import (
    MAX_STEPS,
    Floor,
    Record,
    Refusal,
    Run,
    Said,
    Status,
    Steps,
)
from p2pludo.protocol.wire.statement import Statement

_MOST_PARTS = 8  # of the log in answer to one status, so that a small message costs little
_MOST_ROUNDS = 16  # of work in one call, so that a table of bots leaves time for the screen


class Table:
    def __init__(self, context: Context, charter: SignedCharter, records: Sequence[Record]) -> None:
        """`records` are those of this game's journal."""
        self.ledger = ledger = Ledger(charter)
        self.gossip = gossip = Gossip(context, charter.game, run=records.count(Run()))
        self.signer = signer = Signer(context, ledger, gossip)
        self.builder = builder = LogBuilder(context, ledger, gossip, signer)
        self.turns = Turns(context, ledger, builder, signer)
        self.detector = detector = FailureDetector(context, ledger, gossip)
        self.pauses = Pauses(context, ledger, gossip, detector)
        self.votes = LocalVotes(context, ledger, detector)
        self.policy = policy = ChangePolicy(context, ledger, gossip, builder, detector)
        self.view_change = ViewChange(context, ledger, gossip, builder, signer, detector, policy)
        self._context = context
        self._stances = detector.stances
        self._departures = Departures(context.me, ledger, signer, policy, self.votes)
        self._notices = Notices(context, ledger, detector, policy)
        resumed = Run() in records
        self._catching_up = CatchingUp(context, ledger, gossip, policy, resumed)
        self._absentees = Absentees(context, ledger, gossip, self.pauses, resumed)
        self._seals_due: float | None = None  # when it stops waiting for the last seals
        for record in records:
            self._restore(record)
        builder.tidy()
        context.emit(Save(Run()), Sync())

    @property
    def players(self) -> tuple[Key, ...]:
        return self.ledger.state.seating.members

    @property
    def is_rolling_for_bot(self) -> bool:
        """Whether this peer must end a bot's open roll. If it left now, that roll would be held."""
        state = self.ledger.state
        is_keeper = bool(state.roll and state.seat.bot) and state.actor == self._context.me
        is_moving = self.signer.may_play and not any(self._notices.standing.values())
        return is_keeper and is_moving and len(state.seating.present) > 2

    @property
    def can_be_played_out(self) -> bool:
        """Whether only bots still race, and `Skip` would have the whole table finish at once."""
        state, standing = self.ledger.state, self._notices.standing
        all_will_hurry = state.charter.version > versions.FIRST or len(self.players) == 1
        is_held = standing[Waiting] or set(standing[Paused]) - set(state.names([self._context.me]))
        return self.signer.is_member and only_bots_race(state) and all_will_hurry and not is_held

    def view(self) -> TableView:
        state, tempo = self.ledger.state, self.turns.tempo
        return TableView(
            state,
            self._context.me,
            None if self._context.preferences.autoplay else self.turns.choice,
            self.turns.countdown,
            self.votes.question,
            self._notices.standing[Stalled],
            self._notices.standing[Waiting],
            self._notices.standing[Paused],
            self.ledger.finished,
            awaited=state.names(self._absentees.awaited()),
            missing=state.names(self._absentees.missing()),
            deserted=self._absentees.is_deserted,
            votes=self._notices.votes,
            hold=tempo.hold,
            can_skip=self.signer.is_member and tempo.can_skip,
        )

    def status(self) -> Status:
        state, left = self.ledger.state, self.turns.countdown
        marks = [] if left is None else [messages.timer_mark(state.charter.settings.timer - left)]
        return self.gossip.status(state.tip, marks)

    def hear(self, link: Key, statement: Statement[Any]) -> None:
        is_routine = self._stances.is_routine(statement)
        if not self.builder.hear(link, statement) or is_routine:
            return
        if isinstance(statement.claim, Chat):
            self._context.emit(
                Spoke(self.ledger.state.name(statement.author), statement.claim.text)
            )
        elif isinstance(statement.claim, Hurry):
            self.turns.tempo.hear_hurry(statement.author)
        self.update(review=not isinstance(statement.claim, Act))

    def answer(self, link: Key, status: Status) -> None:
        """Send a neighbour at this table the steps and statements that it lacks."""
        ledger, theirs = self.ledger, status.tip
        if theirs and link in self.players and (seconds := messages.timer_seconds_in(status.holds)):
            self.turns.hear_timer(theirs.head, seconds)
        if theirs and (ledger.finished or theirs.rank < ledger.state.tip.rank):
            common = ledger.at(theirs.head)
            start = common.length if common else min(theirs.settled, ledger.state.length)
            # If its head is not in this log, the two fork somewhere after its settled steps. It
            # can see that this log is the better one only from parts that reach past its own end.
            needed = 1 + max(0, theirs.length + MAX_STEPS // 2 - start) // MAX_STEPS
            for part in islice(ledger.parts(start), min(needed, _MOST_PARTS)):
                self._context.send(part, to=[link])
        if not ledger.finished:
            self.gossip.answer(link, status)

    def adopt(self, link: Key | None, part: Steps) -> None:
        """Take in part of a log, from a neighbour or, with no `link`, from a file."""
        head = self.ledger.state.head
        self.builder.adopt(part)
        self.update()
        if link and self.ledger.state.head != head and not self.ledger.finished:
            self._context.send(self.status(), to=[link])  # which asks for the next parts

    def turns_away(self, link: Key) -> bool:
        """Refuse a link to someone whom this branch of the game left behind, unwitnessed."""
        state = self.ledger.state
        if state.unwitnessed and link in state.charter.keys and link not in self.players:
            self._context.refuse(link, Refusal("unwitnessed"))
            return True
        return False

    def update(self, review: bool = True) -> None:
        """Do all that can be done now.

        To `review` is to look at who is silent and whether the table should change. That is the
        costly part, and an ordinary share or move gives no cause for it.
        """
        for _ in range(_MOST_ROUNDS):
            if self.ledger.finished:
                break
            epoch = self.ledger.state.epoch
            busy = self.builder.assemble()
            review |= self.ledger.state.epoch != epoch or bool(self.builder.reports.cheats())
            if is_up_to_date := self._catching_up.is_done():
                self.turns.follow()
            if review:
                self._review()
                # This peer's own stance counts in the review. If it has changed, the next round
                # reviews again before the view change acts on the result.
                review = self._take_stance() or self.view_change.act()
                busy |= review
            busy |= is_up_to_date and not self.builder.reports.cheats() and self.turns.act()
            if not busy and not self._close():
                return
        else:
            self._context.clock.wake_now()
        if self.ledger.finished:
            state = self.ledger.state
            assert state.deciding_head
            over = Over(state.ranking, state.deciding_head, state.unwitnessed, state.partners)
            self._context.emit(Sync(), over)

    def command(self, command: commands.Command) -> None:
        state = self.ledger.state
        match command:
            case commands.Quit():
                self._departures.quit()
                self._absentees.stop_waiting()
                self.gossip.gone = self.turns.is_leaving = True
            case _ if self._context.me not in state.charter.keys:
                raise Problem("Spectators can only look on, and chat.")
            case commands.Say(text):
                self.gossip.chat(text)
                self._context.emit(Spoke(state.name(self._context.me), text))
            case _ if not self.signer.is_member:
                raise Problem("You have left the table, and can only look on.")
            case commands.Pick():
                self.turns.pick(command)
            case commands.Roll():
                self.turns.roll()
            case commands.Pause():
                self.pauses.pause()
            case commands.Wait():
                self._absentees.wait()
            case commands.Skip():
                self.turns.tempo.skip()
                self.pauses.own = 0
            case commands.Continue():
                self.pauses.go_on()
            case commands.Takeover():
                self.votes.take_over(stuck=bool(self._notices.standing[Waiting]))
            case commands.Answer(yes):
                self.votes.answer(yes)
            case commands.Kick(name, to_bot):
                self._departures.kick(name, to_bot)
            case commands.Resign(name):
                self._departures.resign(name)
            case _:
                raise Problem("The game is under way: that is for the lobby.")
        self.update()

    def _restore(self, record: Record) -> None:
        match record:
            case Floor(epoch):
                self.signer.floor = epoch
            case Said(Statement(claim=Pulse(wish=Stance())) as pulse):
                self.pauses.recall(pulse)
            case Said(statement):
                self.signer.remember(statement)
                self.gossip.pool.put(statement)  # the crash may have kept it from the others
            case Steps():
                self.ledger.restore(record)
                self.builder.tidy()

    def _review(self) -> None:
        hears_quorum, absentees = self._catching_up.hears_quorum(), self._absentees
        absentees.review(hears_quorum)
        pausers = self.pauses.review()
        self.policy.review()
        owed = self._debts(hears_quorum)
        if not hears_quorum:
            self.detector.restart_timed_choices()
        self.detector.review(owed, self.signer.is_changing)
        self._review_standstill(owed)
        unreliable = self.detector.standstill.culprits()
        if not self._context.clock.paused:  # during a pause, those who were forgiven cannot pay
            unreliable |= self.detector.forgiven
        able = tuple(key for key in self.view_change.able() if key not in unreliable)
        stuck = self.view_change.is_stuck(able)
        self.votes.review(able if stuck and self._context.me in able else ())
        self._departures.accept_kick()
        for link in list(self._context.neighbours):
            self.turns_away(link)
        self._name_cheats()
        self._notices.review(pausers, able, stuck, absentees.awaited(), absentees.is_deserted)
        # Under version 1 the timer runs on, since an old peer would set the chooser away.
        if self.ledger.state.charter.version > versions.FIRST:
            self.turns.stop_timer(bool(self._notices.standing[Waiting]))

    def _debts(self, hears_quorum: bool) -> list[debts.Debt]:
        is_heard, is_changing = self._stances.is_heard, self.signer.is_changing
        if is_changing:
            owed = self.view_change.debts()
        else:
            owed = debts.of_next_step(self.ledger.state, self.builder, self._stances)
        if hears_quorum:
            return owed
        if not self._catching_up.is_done():
            # This peer has just resumed. If it timed those whom it does not hear, whoever resumes
            # next would be overdue at once.
            return [debt for debt in owed if is_changing and is_heard(debt.player)]
        # Players who are heard may have resumed, and then do not play without a quorum.
        return [debt for debt in owed if is_changing or not is_heard(debt.player)]

    def _review_standstill(self, owed: list[debts.Debt]) -> None:
        """Waiting counts only against players who still pulse. The screen names the others."""
        state, me, standstill = self.ledger.state, self._context.me, self.detector.standstill
        is_pulsing = self.gossip.is_pulsing
        # Whoever is leaving is never named, so their debt must not shield those who could be.
        blameless = {me, *self.policy.consenting()}
        awaited = [d.player for d in owed if d.player not in blameless and is_pulsing(d.player)]
        if not state.actor:  # all who are still in the race are away
            awaited += filter(is_pulsing, filter(state.racing_seats, state.seating.members))
        # A debtor may give only this peer cause for a change. So those who do not back the change
        # are blamed only after the handover, or if the table waits for nobody else.
        if self.signer.is_changing or not awaited:
            awaited += self.view_change.dissenters()
        group = self._stances.own.alone_with
        standstill.review(awaited, [k for k in group if self._stances.of(k).alone_with != group])
        for key in standstill.culprits():
            if me in self._stances.of(key).alone_with:
                standstill.pardon(key)

    def _name_cheats(self) -> None:
        for key, proof in self.builder.reports.cheats().items():
            # Whoever sent this proof may have sent the others one that does not hold, and taken up
            # its slot in their pools with that. So each player sends the proof on in its own name.
            self.builder.reports.report(proof)
            for name in self.ledger.state.names([key]):
                self.builder.tell(Cheated(name, proof.is_conflict))

    def _take_stance(self) -> bool:
        """Gather what this peer wants, and pulse if that is due. Returns whether it has changed."""
        state = self.ledger.state
        if self._context.me not in state.charter.keys:
            return False
        before = self._stances.own
        self._stances.own = Stance(
            request=self.view_change.request,
            silent=self.detector.silent(),
            kicks=self.votes.kicks,
            takeover=self.votes.takeover,
            alone_with=self.votes.alone_with,
            pause=self.pauses.own,
            honours=self.pauses.honours,
            overrulings=self.pauses.overrulings,
            manual_roll=self.turns.rolls_by_hand,
            stopped=not self.signer.may_play,
            listening=self.signer.floor is None,
        )
        self.gossip.pulse(self._stances.own, self.players, state.epoch)
        self.pauses.save()
        return self._stances.own != before

    def _close(self) -> bool:
        """End the game once all present have sealed it, or a majority has waited for the rest."""
        state, clock = self.ledger.state, self._context.clock
        seals = self.builder.seals() if state.game.over else ()
        if not seals or not has_enough_seals(state, seals):
            return False
        if self._seals_due is None:
            self._seals_due = clock.now + SEAL_WAIT
        if len(seals) == len(state.seating.present) or clock.has_reached(self._seals_due):
            self.builder.adopt(Steps((), seals))
        else:
            clock.wake_at(self._seals_due)
        return self.ledger.finished

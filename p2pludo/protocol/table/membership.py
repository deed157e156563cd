"""Keeps watch over who is at the table: notices a hold-up, tells the person, and starts a change.

It joins the parts in `liveness`, which find out how things stand, to those in `change`.
"""

from dataclasses import replace

from p2pludo.problem import Problem
from p2pludo.protocol import commands
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.room.gossip import Gossip
from p2pludo.protocol.table.catching_up import CatchingUp
from p2pludo.protocol.table.change.asking import Asking
from p2pludo.protocol.table.change.departures import Departures
from p2pludo.protocol.table.change.local_votes import LocalVotes
from p2pludo.protocol.table.change.motions import Motions, SpectatorsMotions
from p2pludo.protocol.table.change.policy import ChangePolicy
from p2pludo.protocol.table.change.view_change import ViewChange
from p2pludo.protocol.table.liveness import debts
from p2pludo.protocol.table.liveness.absentees import Absentees
from p2pludo.protocol.table.liveness.failure_detector import FailureDetector
from p2pludo.protocol.table.liveness.pauses import Pauses
from p2pludo.protocol.table.liveness.stances import Stances
from p2pludo.protocol.table.liveness.standstill import Standstill
from p2pludo.protocol.table.notices import Notices
from p2pludo.protocol.table.play.cheat_reports import CheatReports
from p2pludo.protocol.table.play.log_builder import LogBuilder
from p2pludo.protocol.table.play.playback import Playback
from p2pludo.protocol.table.play.signer import Signer
from p2pludo.protocol.views import TableView
from p2pludo.protocol.wire.claims import Pulse, Stance
from p2pludo.protocol.wire.crypto import Key
from p2pludo.protocol.wire.statement import Statement


class Membership:
    def __init__(
        self,
        context: Context,
        ledger: Ledger,
        gossip: Gossip,
        signer: Signer,
        builder: LogBuilder,
        playback: Playback,
        reports: CheatReports,
        stances: Stances,
        spectators_motions: SpectatorsMotions,
        resumed: bool,
    ) -> None:
        self._context = context
        self._ledger = ledger
        self._gossip = gossip
        self._signer = signer
        self._builder = builder
        self._playback = playback
        self._reports = reports
        self._stances = stances
        self._standstill = Standstill(context, ledger)
        self._detector = detector = FailureDetector(context, ledger, gossip, stances)
        self._pauses = Pauses(context, ledger, gossip, stances, self._standstill)
        self._absentees = Absentees(context, ledger, gossip, self._pauses, resumed)
        self._motions = motions = Motions(context, ledger, stances, spectators_motions)
        self.asking = Asking(context, ledger, signer, self._pauses, motions)
        self._policy = policy = ChangePolicy(
            context, ledger, gossip, reports, stances, detector, motions
        )
        self._votes = LocalVotes(context, ledger, stances)
        self._departures = Departures(context.me, ledger, signer, policy, self._votes)
        self._view_change = ViewChange(
            context, ledger, gossip, builder, signer, reports, stances, detector, policy, motions
        )
        self._catching_up = CatchingUp(context, ledger, gossip, policy, resumed)
        self._notices = Notices(context, ledger, stances, policy)

    @property
    def is_waiting(self) -> bool:
        """Whether the table cannot go on until somebody comes back or is removed."""
        return bool(self._notices.waiting)

    @property
    def is_paused_by_another(self) -> bool:
        return bool(set(self._notices.paused) - set(self._ledger.state.names([self._context.me])))

    @property
    def is_leaving(self) -> bool:
        return self._departures.is_leaving

    @property
    def needs_gap(self) -> bool:
        """Whether a change is called for that must wait for the end of a draw."""
        return self._policy.needs_gap or self.is_leaving

    @property
    def is_up_to_date(self) -> bool:
        """Whether this peer's log has all that its neighbours' logs have.

        False until a linked player has said where their log ends, unless this player is the only
        member.
        """
        is_alone = self._ledger.state.seating.members == (self._context.me,)
        return is_alone or self._catching_up.is_level_with_neighbours()

    def may_deal(self) -> bool:
        is_held_back = self.is_leaving or self._policy.holds_deals_back()
        return not (is_held_back or self._context.clock.paused)

    def has_caught_up(self) -> bool:
        """False while a peer that has resumed does not yet know where the game stands."""
        return self._catching_up.is_done()

    def with_hold_ups(self, view: TableView) -> TableView:
        """Add to a view of the play whom the table waits for, and what is asked or voted on."""
        names = self._ledger.state.names
        return replace(
            view,
            question=self._votes.question or self._motions.question,
            stalled=self._notices.stalled,
            waiting=self._notices.waiting,
            paused=self._notices.paused,
            awaited=names(self._absentees.awaited()),
            missing=names(self._absentees.missing()),
            deserted=self._absentees.is_deserted,
            stale=self._signer.forgets,
            votes=self._notices.votes,
            undoable=self.asking.undoable,
            free_seats=tuple(seat.name for seat in self.asking.free_seats()),
            asked=self._motions.own_question,
        )

    def recall(self, pulse: Statement[Pulse]) -> None:
        """Restore the pause, and the votes to end one, that a pulse in the journal holds."""
        self._pauses.recall(pulse)

    def command(self, command: commands.Command) -> None:
        match command:
            case commands.Quit():
                self._departures.quit()
                self._absentees.stop_waiting()
            case commands.Pause():
                self._pauses.pause()
            case commands.Wait():
                self._absentees.wait()
            case commands.Skip():
                self._pauses.end_own()
            case commands.Continue():
                self._pauses.go_on()
            case commands.Takeover():
                self._votes.take_over(stuck=self.is_waiting)
            case commands.Answer(yes) if self._votes.question:
                self._votes.answer(yes)
            case commands.Answer(yes):
                self._motions.answer(yes)
            case commands.Undo():
                self.asking.undo()
            case commands.Sit(bot):
                self.asking.ask_for_seat(bot)
            case commands.Kick(name, to_bot):
                self._departures.kick(name, to_bot)
            case commands.Resign(name):
                self._departures.resign(name)
            case _:
                raise Problem("The game is under way: that is for the lobby.")

    def review(self) -> None:
        """Work out who pauses, who is late, and whether the rest are a quorum, in that order."""
        hears_quorum = self._catching_up.hears_quorum()

        # 1. Is the table paused? That stops the clock on which all deadlines are measured. Waiting
        # for answers or for absentees is a pause of this peer's own, so it is begun or ended first.
        self._motions.review(self._signer.is_changing)
        self.asking.review(self.is_up_to_date)
        self._absentees.review(hears_quorum, self.asking.holds_table)
        pausers = [key for key in self._pauses.review() if not self._waits_for_answers(key)]
        self._notices.post_pause(pausers, self._absentees.awaited())

        # 2. By that clock, for how long has the host been away, and who is late with what?
        self._policy.review()
        owed = self._debts(hears_quorum)
        self._detector.review(owed, self._signer.is_changing, hears_quorum)
        self._review_standstill(owed)

        # 3. Can those who are not late change the table? If not, the person may be asked to go on
        # unwitnessed.
        able = self._able()
        stuck = not self._policy.can_change(able)
        self._votes.review(able if stuck and self._context.me in able else ())
        self._departures.review()

        # 4. Tell the person. That comes last, because nobody is named who has just agreed to leave.
        late, missing = self._detector.late(), self._missing(able, stuck)
        self._notices.post_hold_ups(
            late, missing, self._absentees.is_deserted, self._signer.forgets
        )
        self._notices.post_votes()

    def act(self) -> bool:
        """Act on the last review. Returns True if it did anything, which calls for another review.

        This peer's own *stance*, which is what its pulse says that it wants, counts in a review. So
        after a change of stance, the view change waits for the next review before it takes a step.
        """
        is_in_touch = self._catching_up.is_done() and self._catching_up.hears_quorum()
        return self.declare_stance() or self._view_change.act(is_in_touch)

    def _waits_for_answers(self, key: Key) -> bool:
        """Whether a player has paused only to ask for a take-back. That is not announced."""
        if key == self._context.me:
            return self.asking.holds_table and self._pauses.own_is_a_wait
        return self._motions.is_asking(key) and self._stances.of(key).waits

    def _debts(self, hears_quorum: bool) -> list[debts.Debt]:
        """The statements that players owe the table, and whose deadlines are running."""
        is_heard, is_changing = self._stances.is_heard, self._signer.is_changing
        if is_changing:
            owed = self._view_change.debts()
        elif self._reports.cheats():
            owed = []  # nobody plays on until the cheat is out
        else:
            owed = debts.of_next_step(
                self._ledger, self._builder, self._playback, self._stances, self.may_deal()
            )
        if self._too_few_remember():
            return [debt for debt in owed if not is_heard(debt.player) and self.has_caught_up()]
        if hears_quorum:
            return owed
        if not self._catching_up.is_done():
            # This peer has just resumed. If it timed those whom it does not hear, whoever resumes
            # next would be overdue at once.
            return [debt for debt in owed if is_changing and is_heard(debt.player)]
        # Players who are heard may have resumed, and then do not play without a quorum.
        return [debt for debt in owed if is_changing or not is_heard(debt.player)]

    def _too_few_remember(self) -> bool:
        """Whether stale journals rule out any change until someone returns.

        Then no player who is heard is to blame. Each peer must see it that way, or they would not
        name the same group for going on unwitnessed.
        """
        return not self._policy.remembers_enough(self._stances.of_voters())

    def _review_standstill(self, owed: list[debts.Debt]) -> None:
        """Tell `Standstill` whom the table waits for. Only players who still pulse are counted."""
        state, me, standstill = self._ledger.state, self._context.me, self._standstill
        is_pulsing = self._gossip.is_pulsing
        # A player who is leaving is never blamed. Their debt is left out, because it would keep the
        # dissenters from being counted below.
        blameless = {me, *self._policy.consenting()}
        awaited = [d.player for d in owed if d.player not in blameless and is_pulsing(d.player)]
        if state.awaits_return:
            awaited += filter(is_pulsing, filter(state.racing_seats, state.seating.members))
        # A debtor may withhold a statement from this peer alone, and the others then rightly see no
        # cause for a change. So players who do not back the change are blamed only after this peer
        # has handed over, or if the table waits for nobody else.
        if (self._signer.is_changing or not awaited) and not self._too_few_remember():
            awaited += self._view_change.dissenters()
        group = self._stances.own.alone_with
        standstill.review(awaited, [k for k in group if self._stances.of(k).alone_with != group])
        for key in standstill.culprits():
            if me in self._stances.of(key).alone_with:
                standstill.pardon(key)

    def _able(self) -> tuple[Key, ...]:
        """The players on whom this peer counts for a change."""
        unreliable = self._standstill.culprits()
        if not self._context.clock.paused:  # during a pause, those who were forgiven cannot pay
            unreliable |= self._detector.forgiven
        return tuple(key for key in self._view_change.able() if key not in unreliable)

    def _missing(self, able: tuple[Key, ...], stuck: bool) -> set[Key]:
        """The players without whom the table cannot go on."""
        state = self._ledger.state
        unable = set(state.seating.members) - set(able)
        missing = unable if stuck else unable & self._standstill.culprits()
        missing = missing - self._policy.consenting()
        # If all who still race are away, those who are home may be a majority and yet have nothing
        # to do. They are told whom they wait for, so that they can kick them.
        if state.awaits_return:
            missing |= set(filter(state.racing_seats, unable))
        return missing

    def declare_stance(self) -> bool:
        """Gather what this peer wants, and tell the others. Returns whether it has changed."""
        if self._context.me not in self._ledger.state.charter.keys:
            return False
        stance = Stance(
            request=self._view_change.request,
            silent=self._detector.silent(),
            kicks=self._votes.kicks,
            takeover=self._votes.takeover,
            alone_with=self._votes.alone_with,
            pause=self._pauses.own,
            waits=self._pauses.own_is_a_wait,
            honours=self._pauses.honours,
            overrulings=self._pauses.overrulings,
            manual_roll=self._playback.rolls_by_hand,
            stopped=not self._signer.may_play,
            forgot=self._signer.forgets,
            take_back=self.asking.take_back,
            agreed=self._motions.agreed,
            declined=self._motions.declined,
        )
        has_changed = self._stances.declare(stance)
        self._pauses.save()
        return has_changed

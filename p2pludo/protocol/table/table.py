"""One peer at a running game: takes in commands and messages, and drives the other parts."""

from collections.abc import Sequence
from itertools import islice
from math import inf
from typing import Any

from p2pludo.problem import Problem
from p2pludo.protocol import commands
from p2pludo.protocol.effects import Save, Stop, Sync
from p2pludo.protocol.events import Choice, Forked, SplitOff, Spoke
from p2pludo.protocol.log.ledger import Ledger, has_enough_seals
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.room.gossip import Gossip
from p2pludo.protocol.table.change.motions import SpectatorsMotions
from p2pludo.protocol.table.liveness.stances import Stances
from p2pludo.protocol.table.membership import Membership
from p2pludo.protocol.table.play.cheat_reports import CheatReports
from p2pludo.protocol.table.play.dealing import Dealing
from p2pludo.protocol.table.play.log_builder import LogBuilder
from p2pludo.protocol.table.play.playback import Playback
from p2pludo.protocol.table.play.signer import Signer
from p2pludo.protocol.table.play.tempo import Tempo, only_bots_race
from p2pludo.protocol.table.play.turns import Turns
from p2pludo.protocol.timeouts import FORK_MEMORY, SEAL_WAIT
from p2pludo.protocol.views import TableView
from p2pludo.protocol.wire.charter import SignedCharter
from p2pludo.protocol.wire.claims import Act, Chat, Hurry, Pulse, Sit, Stance
from p2pludo.protocol.wire.crypto import Key
from p2pludo.protocol.wire.messages import (
    MAX_STEPS,
    Floor,
    Launch,
    Record,
    Refusal,
    Said,
    Status,
    Steps,
    Tip,
)
from p2pludo.protocol.wire.statement import Statement

_MOST_PARTS = 8  # the most parts of the log that one status, a small message, can ask for
_MOST_ROUNDS = 16  # rounds in one `update`, so that a table of bots leaves time for the screen


_COPIED = Problem(
    "A copy of your files has played in this game, perhaps on another machine. "
    "Play it in one place only. To go on here, quit there and run: p2pludo resume"
)
_LAUNCH_LEAP = 64  # more launches than a stale journal is likely to have missed


class Table:
    def __init__(
        self,
        context: Context,
        charter: SignedCharter,
        records: Sequence[Record],
        is_new: bool,
        spectators_motions: SpectatorsMotions,
    ) -> None:
        """Start a game, or resume it from the `records` of its journal.

        If the game `is_new`, this player has signed nothing in it yet, and so may play at once.
        """
        self.ledger = ledger = Ledger(charter)
        self.gossip = gossip = Gossip(context, charter.game)
        self.is_over = False  # the log is finished, and its end has been shown
        self._context = context
        self._signer = signer = Signer(context, ledger, gossip)
        self._reports = reports = CheatReports(context, ledger, gossip.pool, signer)
        self._builder = builder = LogBuilder(context, ledger, gossip, signer, reports)
        self._tempo = Tempo(context, ledger, gossip)
        self._playback = playback = Playback(context, ledger, gossip, self._tempo, builder.tell)
        self._dealing = Dealing(context.me, ledger, builder, signer, reports)
        self._turns = Turns(context, ledger, builder, signer, playback, self._tempo)
        self._stances = stances = Stances(context, ledger, gossip)
        launches = [record.number for record in records if isinstance(record, Launch)]
        self._membership = Membership(
            context,
            ledger,
            gossip,
            signer,
            builder,
            playback,
            reports,
            stances,
            spectators_motions,
            bool(launches),
        )
        self._seals_due: float | None = None  # when to stop waiting for the last seals
        self._has_quit = False
        self._forked_at: dict[Key, float] = {}  # when each player last showed another history
        for record in records:
            self._restore(record)
        builder.tidy()
        playback.start_at_end()
        if is_new:
            signer.set_floor(0)
        self._launch(max(launches, default=-1) + (_LAUNCH_LEAP if signer.floor is None else 1))

    @property
    def players(self) -> tuple[Key, ...]:
        return self.ledger.state.seating.members

    @property
    def is_member(self) -> bool:
        """False for a spectator, and for a player from the moment that it leaves for good."""
        return self._signer.is_member

    @property
    def is_up_to_date(self) -> bool:
        return self._membership.is_up_to_date

    @property
    def sit(self) -> Statement[Sit] | None:
        """The request for a bot's seat that a person here has made, while it stands."""
        return self._membership.asking.sit

    @property
    def choice(self) -> Choice | None:
        """What is being asked at this keyboard, of a person or of their own bot."""
        return self._turns.choice

    @property
    def is_leaving(self) -> bool:
        """Whether the person has quit, and this peer must finish a draw before it can leave."""
        return self._membership.is_leaving

    @property
    def can_be_played_out(self) -> bool:
        """Whether only bots still race, and `Skip` would play the rest of the game at once."""
        ledger, membership = self.ledger, self._membership
        is_held = ledger.finished or membership.is_waiting or membership.is_paused_by_another
        return self.is_member and only_bots_race(ledger.state) and not is_held

    def view(self) -> TableView:
        of_play = TableView(
            self._playback.state,
            self._context.me,
            None if self._context.preferences.autoplay else self.choice,
            self._turns.countdown,
            finished=self.is_over,
            hold=self._tempo.hold,
            can_skip=self.is_member and self._tempo.can_skip,
        )
        return self._membership.with_hold_ups(of_play)

    def status(self) -> Status:
        timer, left = self.ledger.state.charter.settings.timer, self._turns.countdown
        if left is None or not self._playback.has_arrived:
            return self.gossip.status(self.ledger.tip)
        return self.gossip.status(self.ledger.tip, max(0, int(1000 * (timer - left))))

    def hear_split(self, link: Key) -> None:
        """A neighbour says that it has gone on without this peer, unwitnessed."""
        if link in self.players:
            self._builder.tell(SplitOff(self.ledger.state.name(link)))

    def hear_of_fork(self, link: Key) -> None:
        """Note that a neighbour's log has forked from this one for good, and tell the screen.

        That player's statements are ignored for `FORK_MEMORY`, or their pulses would make them seem
        to be at this table.
        """
        if link in self.players:
            self._forked_at[link] = self._context.clock.now
            self._builder.tell(Forked(self.ledger.state.name(link)))

    def hear(self, link: Key, statement: Statement[Any]) -> None:
        """Take in a statement that came over `link`, and act on it if it is news."""
        if (launch := self.gossip.launch_ahead_in(statement)) is not None:
            self._hear_own_key(launch)
            return
        if self._context.clock.now - self._forked_at.get(statement.author, -inf) < FORK_MEMORY:
            return
        is_routine = self._stances.is_routine(statement) and not self._awaits_screen(statement)
        if not self._builder.hear(link, statement) or is_routine:
            return
        if isinstance(statement.claim, Chat):
            self._context.emit(
                Spoke(self.ledger.state.name(statement.author), statement.claim.text)
            )
        elif isinstance(statement.claim, Hurry):
            self._tempo.hear_hurry(statement.author)
        self.update(review=not isinstance(statement.claim, Act))

    def answer(self, link: Key, status: Status) -> None:
        """Send a neighbour at this table the steps and statements that it lacks."""
        ledger, theirs = self.ledger, status.tip
        if theirs and link in ledger.state.charter.keys:
            if self._is_another_history(theirs):
                self.hear_of_fork(link)
                self._context.refuse(link, Refusal("forked"))
                return
            if status.timer is not None and link in self.players:
                self._turns.hear_timer(link, theirs.head, status.timer / 1000)
        if theirs and (ledger.finished or theirs.rank < ledger.state.rank):
            common = ledger.at(theirs.head)
            start = common.length if common else min(theirs.settled, ledger.state.length)
            # If the neighbour's head is not in this log, the logs fork after its settled steps. It
            # can see that this log is the better one only from parts that reach past its own end.
            needed = 1 + max(0, theirs.length + MAX_STEPS // 2 - start) // MAX_STEPS
            for part in islice(ledger.parts(start), min(needed, _MOST_PARTS)):
                self._context.send(part, to=[link])
        if not ledger.finished:
            self.gossip.answer(link, status)

    def adopt(self, link: Key | None, part: Steps) -> None:
        """Take in part of a log, from a neighbour or, with no `link`, from a file."""
        head = self.ledger.state.head
        self._builder.adopt(part)
        self.update()
        if link and self.ledger.state.head != head and not self.ledger.finished:
            self._context.send(self.status(), to=[link])  # the answer brings the next parts

    def refuse_if_left_behind(self, link: Key) -> bool:
        """Refuse the link if its player is out of a game that went on unwitnessed. True if so."""
        state = self.ledger.state
        if state.unwitnessed and link in state.charter.keys and link not in self.players:
            self._context.refuse(link, Refusal("unwitnessed"))
            return True
        return False

    def update(self, review: bool = True) -> None:
        """Do all that can be done now.

        To `review` is to look at who is silent and whether the table should change. That is the
        costly part, and an ordinary statement of play gives no cause for it.
        """
        ledger, membership = self.ledger, self._membership
        for _ in range(_MOST_ROUNDS):
            if ledger.finished:
                break
            epoch = ledger.state.epoch
            busy = self._builder.assemble()
            self._playback.advance()
            review |= ledger.state.epoch != epoch or bool(self._reports.cheats())
            review |= busy and membership.needs_gap
            if has_caught_up := membership.has_caught_up():
                self._turns.follow()
            if review:
                review = self._review()
                busy |= review
            busy |= has_caught_up and not self._reports.cheats() and self._play()
            if not busy and not self._close():
                break
        else:
            self._context.clock.wake_now()
        if ledger.finished and not self.is_over:
            self._show_the_end()
        if self._has_quit and not membership.is_leaving and not self.gossip.has_said_goodbye:
            self.gossip.say_goodbye()
            membership.declare_stance()

    def command(self, command: commands.Command) -> None:
        state = self.ledger.state
        match command:
            case commands.Quit():
                self._membership.command(command)
                self._has_quit = True
            case commands.Sit() if not self._context.preferences.watching:
                self._membership.command(command)
            case _ if self._context.me not in state.charter.keys:
                raise Problem("Spectators can only look on, and chat.")
            case commands.Say(text):
                self.gossip.chat(text)
                self._context.emit(Spoke(state.name(self._context.me), text))
            case _ if not self.is_member:
                raise Problem("You have left the table, and can only look on.")
            case commands.Pick():
                self._turns.pick(command)
            case commands.Roll():
                self._turns.roll()
            case commands.Skip():
                self._tempo.skip()
                self._membership.command(command)
            case _ if self.ledger.finished:
                raise Problem("The game is about to end.")
            case _:
                self._membership.command(command)
        self.update(review=not isinstance(command, commands.Pick | commands.Roll))

    def _restore(self, record: Record) -> None:
        match record:
            case Floor(epoch):
                self._signer.recall_floor(epoch)
            case Said(Statement(claim=Pulse(wish=Stance())) as pulse):
                self._membership.recall(pulse)
            case Said(statement):
                self._signer.remember(statement)
                self.gossip.pool.put(statement)  # the crash may have kept it from the others
            case Steps():
                self.ledger.restore(record)
                self._builder.tidy()

    def _launch(self, number: int) -> None:
        """Save the number of this launch of the program, and start its serials from there."""
        self._context.emit(Save(Launch(number)), Sync())
        self.gossip.count_from(number)

    def _hear_own_key(self, launch: int) -> None:
        """React to a statement by this peer's own key that is newer than any it knows of.

        With a stale journal that is to be expected, and the serials go on from above it. Otherwise
        a copy of this peer has played, so the peer marks its journal as stale and stops.
        """
        if self._signer.forgets:
            self._launch(launch + _LAUNCH_LEAP)
        else:
            self._signer.set_floor(None)
            self._context.emit(Stop(_COPIED))

    def _awaits_screen(self, pulse: Statement[Pulse]) -> bool:
        """Whether a pulse reports a new position on a screen that this peer may be waiting for.

        A chooser's time begins when their screen shows the choice, and a die that is rolled by hand
        is held back until some player's screen has shown it.
        """
        has_moved = pulse.claim.shown != self._stances.shown_by(pulse.author)
        is_chooser = pulse.author == self.ledger.state.chooser
        return has_moved and (is_chooser or self._playback.awaited_roller() is not None)

    def _is_another_history(self, theirs: Tip) -> bool:
        """Whether a neighbour's log has forked from this one for good, so that neither yields."""
        ledger = self.ledger
        is_settled_here = ledger.finished or theirs.settled <= ledger.state.settled
        # The neighbour never drops its settled head. This peer would follow the neighbour's log if
        # that grew past this one, but stops hoping for that once the table cannot go on.
        is_deadlock = theirs.rank < ledger.state.rank and self._membership.is_waiting
        return (is_settled_here or is_deadlock) and ledger.at(theirs.settled_head) is None

    def _is_between_epochs(self) -> bool:
        """Whether a choice could not be signed now, so that its timer must not run."""
        is_chooser = self.ledger.state.chooser == self._context.me
        return self._signer.is_changing or (is_chooser and not self._signer.may_play)

    def _play(self) -> bool:
        may_deal = self._playback.has_arrived and self._membership.may_deal()
        return self._turns.act() or self._dealing.act(may_deal)

    def _show_the_end(self) -> None:
        """Play back what is left of a finished log, and then report the end."""
        self._context.clock.paused = False
        self._turns.stop_timer(False)
        self._playback.advance(to_the_end=self._has_quit)
        self._turns.follow()
        if self._turns.roll_if_late():
            self._context.clock.wake_now()
        if self._playback.has_arrived and (ending := self.ledger.ending):
            self.is_over = True
            self._context.emit(Sync(), ending)
        else:
            self._membership.declare_stance()

    def _review(self) -> bool:
        """Look for cheats and hold-ups, and act. True if that calls for another review."""
        self._builder.name_cheats()
        self._membership.review()
        for link in list(self._context.neighbours):
            self.refuse_if_left_behind(link)
        self._turns.stop_timer(self._membership.is_waiting or self._is_between_epochs())
        return self._membership.act()

    def _close(self) -> bool:
        """End the game once all present have sealed it, or a majority has waited for the rest."""
        state, clock = self.ledger.state, self._context.clock
        seals = self._builder.seals() if state.game.over else ()
        if not seals or not has_enough_seals(state, seals):
            return False
        if self._seals_due is None:
            self._seals_due = clock.now + SEAL_WAIT
        if len(seals) == len(state.seating.present) or clock.has_reached(self._seals_due):
            self._builder.adopt(Steps((), seals))
        else:
            clock.wake_at(self._seals_due)
        return self.ledger.finished

"""One peer's place at a running game. It sets its parts to work, in the right order."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from p2pludo.protocol import commands
from p2pludo.protocol.agenda import Agenda
from p2pludo.protocol.charter import SignedCharter
from p2pludo.protocol.claims import Act, Chat, Stance
from p2pludo.protocol.context import Context
from p2pludo.protocol.council import Council
from p2pludo.protocol.crypto import Key
from p2pludo.protocol.departures import Departures
from p2pludo.protocol.effects import Save, Sync
from p2pludo.protocol.events import Cheated, Over, Paused, Spoke, Stalled, Waiting
from p2pludo.protocol.gossip import Gossip
from p2pludo.protocol.intake import Intake
from p2pludo.protocol.ledger import Ledger, are_enough
from p2pludo.protocol.messages import MAX_STEPS, Floor, Record, Refusal, Run, Said, Status, Steps
from p2pludo.protocol.notices import Notices
from p2pludo.protocol.pauses import Pauses
from p2pludo.protocol.pen import Pen
from p2pludo.protocol.statement import Statement
from p2pludo.protocol.turns import Turns
from p2pludo.protocol.views import TableView
from p2pludo.protocol.watch import GRACE, MARGIN, Debt, Watch
from p2pludo.protocol.wishes import Wishes
from p2pludo.rules import Problem

_MOST_PARTS = 8
_ROUNDS = 16  # of work in one call, so that a table of bots leaves time for the screen


class Table:
    def __init__(self, context: Context, charter: SignedCharter, records: Sequence[Record]) -> None:
        self.ledger = ledger = Ledger(charter)
        self.gossip = gossip = Gossip(context, charter.game, run=records.count(Run()))
        self.pen = pen = Pen(context, ledger, gossip)
        self.intake = intake = Intake(context, ledger, gossip, pen)
        self.turns = Turns(context, ledger, intake, pen)
        self.watch = watch = Watch(context, ledger, gossip)
        self.pauses = Pauses(context, ledger, gossip, watch)
        self.wishes = Wishes(context, ledger, watch)
        self.agenda = Agenda(context, ledger, gossip, intake, watch)
        self.council = Council(context, ledger, gossip, intake, pen, watch, self.agenda)
        self._context = context
        self._departures = Departures(context.me, ledger, pen, self.agenda, self.wishes)
        self._notices = Notices(context, ledger, watch, self.agenda)
        self._sealed_at: float | None = None
        for record in records:
            self._restore(record)
        intake.tidy()
        context.emit(Save(Run()), Sync())

    @property
    def players(self) -> tuple[Key, ...]:
        return self.ledger.state.seating.members

    def view(self) -> TableView:
        return TableView(
            self.ledger.state,
            self._context.me,
            self.turns.choice,
            self.turns.countdown,
            self.wishes.question,
            self._notices.standing[Stalled],
            self._notices.standing[Waiting],
            self._notices.standing[Paused],
            self.ledger.finished,
        )

    def status(self) -> Status:
        return self.gossip.status(self.ledger.state.tip)

    def hear(self, link: Key, statement: Statement[Any]) -> None:
        is_routine = self.watch.is_routine(statement)
        if not self.intake.hear(link, statement) or is_routine:
            return
        if isinstance(statement.claim, Chat):
            self._context.emit(
                Spoke(self.ledger.state.name(statement.author), statement.claim.text)
            )
        self.update(review=not isinstance(statement.claim, Act))

    def answer(self, link: Key, status: Status) -> None:
        """Send a neighbour at this table the steps and statements that it lacks."""
        ledger, theirs = self.ledger, status.tip
        if theirs and (ledger.finished or theirs.rank < ledger.state.tip.rank):
            common = ledger.at(theirs.head)
            start = common.length if common else min(theirs.settled, ledger.state.length)
            # The two logs part somewhere between there and its end, so send on past that.
            needed = 1 + max(0, theirs.length + MAX_STEPS // 2 - start) // MAX_STEPS
            for part in islice(ledger.parts(start), min(needed, _MOST_PARTS)):
                self._context.send(part, to=[link])
        if not ledger.finished:
            self.gossip.answer(link, status)

    def adopt(self, link: Key | None, part: Steps) -> None:
        head = self.ledger.state.head
        self.intake.adopt(part)
        self.update()
        if link and self.ledger.state.head != head and not self.ledger.finished:
            self._context.send(self.status(), to=[link])  # there may be more

    def turns_away(self, link: Key) -> bool:
        """Refuse a link to someone whom this branch of the game left behind, unwitnessed."""
        state = self.ledger.state
        if state.unwitnessed and link in state.charter.keys and link not in self.players:
            self._context.refuse(link, Refusal("unwitnessed"))
            return True
        return False

    def update(self, review: bool = True) -> None:
        """Do all that can be done now. A share or a move calls for no `review` of the table."""
        for _ in range(_ROUNDS):
            if self.ledger.finished:
                break
            epoch = self.ledger.state.epoch
            busy = self.intake.assemble()
            review |= self.ledger.state.epoch != epoch or bool(self.intake.cheats())
            self.turns.follow()
            if review:
                self._review()
                # The council goes by what this peer has said too, so that must be up to date.
                busy |= self._pulse() or self.council.act()
            busy |= not self.intake.cheats() and self.turns.act()
            if not busy and not self._close():
                return
        else:
            self._context.clock.alarm = self._context.clock.now
        if self.ledger.finished:
            state = self.ledger.state
            assert state.deciding_head
            self._context.emit(Sync(), Over(state.ranking, state.deciding_head, state.unwitnessed))

    def command(self, command: commands.Command) -> None:
        state = self.ledger.state
        match command:
            case commands.Quit():
                self._departures.quit()
                self.gossip.gone = True
            case _ if self._context.me not in state.charter.keys:
                raise Problem("Spectators can only look on.")
            case commands.Say(text):
                self.gossip.chat(text)
                self._context.emit(Spoke(state.name(self._context.me), text))
            case _ if not self.pen.is_member:
                raise Problem("You have left the table, and can only look on.")
            case commands.Pick():
                self.turns.pick(command)
            case commands.Roll():
                self.turns.roll()
            case commands.Pause():
                self.pauses.pause()
            case commands.Continue():
                self.pauses.go_on()
            case commands.Takeover():
                self.wishes.take_over(stuck=bool(self._notices.standing[Waiting]))
            case commands.Answer(yes):
                self.wishes.answer(yes)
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
                self.pen.floor = epoch
            case Said(statement):
                self.gossip.pool.put(statement)
            case Steps():
                self.ledger.restore(record)
                self.intake.tidy()

    def _review(self) -> None:
        state, context = self.ledger.state, self._context
        holders = self.pauses.review()
        self.agenda.review()
        changing = self.pen.is_changing
        self.watch.review(self.council.debts() if changing else self._debts(), changing)
        able = tuple(key for key in self.council.able() if key not in self.watch.forgiven)
        stuck = self.council.is_stuck(able)
        self.wishes.review(able if stuck and context.me in able else ())
        self._departures.accept_kick()
        for link in list(context.neighbours):
            self.turns_away(link)

        for key, proof in self.intake.cheats().items():
            self.intake.report(proof)  # whoever sent it may have sent the others a dud
            for name in state.names([key]):
                self.intake.tell(Cheated(name, proof.is_conflict))
        self._notices.review(holders, able, stuck)

    def _debts(self) -> list[Debt]:
        """Who owes what to the next step."""
        state = self.ledger.state
        if self.intake.cheats():
            return []  # nobody plays on until the cheat is out
        if state.game.over:
            sealers = {seal.author for seal in self.intake.seals()}
            return [Debt(key, state.head) for key in state.seating.present if key not in sealers]
        given = {share.author for share in self.intake.shares()}
        if missing := [key for key in state.owing[:-1] if key not in given]:
            return [Debt(key, state.head) for key in missing]
        if state.actor is None:
            return []
        stance, timer = self.watch.stance(state.actor), state.charter.settings.timer
        by_hand = state.roll and state.seat.key and stance.manual_roll
        if stance.stopped or not (by_hand or state.is_choice):
            return [Debt(state.actor, state.head)]
        return [Debt(state.actor, state.head, timer + GRACE if timer else float("inf"))]

    def _pulse(self) -> bool:
        """Say what this peer wants. True if that has changed."""
        state, preferences = self.ledger.state, self._context.preferences
        before = stance = self.watch.stance(self._context.me)
        if self._context.me in state.charter.keys:
            stance = Stance(
                request=self.council.request,
                silent=self.watch.silent(),
                kicks=self.wishes.kicks,
                takeover=self.wishes.takeover,
                alone_with=self.wishes.alone_with,
                pause=self.pauses.own,
                honours=self.pauses.honours,
                overrulings=self.pauses.overrulings,
                manual_roll=preferences.manual_roll and not preferences.autoplay,
                stopped=not self.pen.may_play,
                listening=self.pen.floor is None,
            )
            self.gossip.pulse(stance, self.players, state.epoch)
        return stance != before

    def _close(self) -> bool:
        """End the game once all present have sealed it, or a majority has waited for the rest."""
        state, clock = self.ledger.state, self._context.clock
        seals = self.intake.seals() if state.game.over else ()
        if not seals or not are_enough(state, seals):
            return False
        if self._sealed_at is None:
            self._sealed_at = clock.now
        if len(seals) == len(state.seating.present) or clock.reached(self._sealed_at + MARGIN):
            self.intake.adopt(Steps((), seals))
        return self.ledger.finished

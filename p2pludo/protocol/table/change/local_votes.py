"""What the person at this keyboard votes for: a kick, the host's role, going on unwitnessed.

A vote goes out in this peer's pulse, and binds nobody. If those who can be reached are no quorum, a
vote cannot succeed in the usual way. The person is then asked whether to go on *unwitnessed*:
without a quorum, and with a log that says so.
"""

from p2pludo.problem import Problem
from p2pludo.protocol.events import Confirm, Failed
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.table.liveness.stances import Stances
from p2pludo.protocol.timeouts import CLOCK_MARGIN, TAKEOVER_LASTS, VOTE_LASTS
from p2pludo.protocol.wire.claims import Exit
from p2pludo.protocol.wire.crypto import Key


class LocalVotes:
    def __init__(self, context: Context, ledger: Ledger, stances: Stances) -> None:
        self.alone_with: tuple[Key, ...] = ()  # with whom the person agreed to go on unwitnessed
        self.question: Confirm | None = None
        self._context = context
        self._ledger = ledger
        self._stances = stances
        self._kicks: dict[Key, tuple[Exit, float]] = {}  # each with the time at which it lapses
        self._takeover_lapses: float | None = None
        self._asked_about: tuple[Key, ...] = ()  # the group of the last question

    @property
    def kicks(self) -> tuple[Exit, ...]:
        return tuple(kick for kick, _ in self._kicks.values())

    @property
    def takeover(self) -> bool:
        return self._takeover_lapses is not None

    def kick(self, kick: Exit) -> None:
        self._kicks[kick.player] = kick, self._context.clock.now + VOTE_LASTS
        self._asked_about = ()

    def take_over(self, stuck: bool) -> None:
        """Ask for the host's role.

        Raises `Problem` if the request is plainly needless: the table is not `stuck`, the host is
        present, and every present player is heard directly.
        """
        context, seating = self._context, self._ledger.state.seating
        others = [key for key in seating.present if key != context.me]
        if (
            not stuck
            and seating.host in seating.present
            and all(context.hears_directly(key, CLOCK_MARGIN) for key in others)
        ):
            raise self._takeover_refusal()
        self._takeover_lapses = context.clock.now + TAKEOVER_LASTS
        self._asked_about = ()

    def answer(self, yes: bool) -> None:
        self.question = None
        if yes:
            self.alone_with = self._asked_about
        else:
            self._kicks.clear()
            self._takeover_lapses = None

    def review(self, group: tuple[Key, ...]) -> None:
        """Let old votes lapse, and ask whether to go on unwitnessed if that is called for.

        `group` is those who can be reached, if they are no quorum; otherwise it is empty. A yes
        holds only for the group that was asked about.
        """
        state, now, me = self._ledger.state, self._context.clock.now, self._context.me
        members = state.seating.members
        self._kicks = {k: v for k, v in self._kicks.items() if k in members and now < v[1]}
        if group != self._asked_about:
            self.question, self.alone_with, self._asked_about = None, (), ()
        if group:
            invited = any(self._stances.of(key).alone_with == group for key in group if key != me)
            has_stuck_vote = self.takeover or bool(self._kicks.keys() - set(group))
            if not self._asked_about and (invited or has_stuck_vote):
                self._ask(group)
        elif self._takeover_lapses is not None and now >= self._takeover_lapses:
            if state.seating.host != me:
                self._context.emit(Failed(self._takeover_refusal()))
            self._takeover_lapses = None

    def _ask(self, group: tuple[Key, ...]) -> None:
        state = self._ledger.state
        self._asked_about = group
        without = state.names(set(state.seating.members) - set(group))
        self.question = Confirm(without, state.lacks_only_a_seal and not state.unwitnessed)
        if self._context.preferences.autoplay:
            self.answer(yes=True)
        else:
            self._context.emit(self.question)

    def _takeover_refusal(self) -> Problem:
        state = self._ledger.state
        if state.seating.host == self._context.me:
            return Problem("You are the host already.")
        return Problem("{name} is the host, and still here.", name=state.name(state.seating.host))

"""Tells the screen whom the table waits for and who wants what, each time that this changes."""

from collections.abc import Iterable

from p2pludo.protocol.events import KickWanted, Paused, Stalled, Waiting
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.table.change.policy import ChangePolicy
from p2pludo.protocol.table.liveness.failure_detector import FailureDetector
from p2pludo.protocol.wire.crypto import Key


class Notices:
    def __init__(
        self, context: Context, ledger: Ledger, detector: FailureDetector, policy: ChangePolicy
    ) -> None:
        self.standing: dict[type, tuple[str, ...]] = {Paused: (), Stalled: (), Waiting: ()}
        self._context = context
        self._ledger = ledger
        self._detector = detector
        self._policy = policy
        self._votes: list[tuple[Key, Key]] = []  # who wants whom removed

    @property
    def votes(self) -> tuple[KickWanted, ...]:
        name = self._ledger.state.name
        return tuple(KickWanted(name(voter), name(target)) for voter, target in self._votes)

    def review(
        self,
        pausers: Iterable[Key],
        able: Iterable[Key],
        stuck: bool,
        awaited: Iterable[Key] = (),
        deserted: bool = False,
    ) -> None:
        state, leaving = self._ledger.state, self._policy.consenting()
        unable = set(state.seating.members) - set(able)
        missing = (unable if stuck else unable & self._detector.standstill.culprits()) - leaving
        # If all who still race are away, those who are home may be a majority and yet have nothing
        # to do. They are told whom they wait for, so that they can kick them.
        if not state.actor and not state.game.over:
            missing |= set(filter(state.racing_seats, unable))
        self._post(Paused(state.names(pausers), state.names(awaited)))
        self._post(Stalled(state.names(() if missing else set(self._detector.late()) - leaving)))
        self._post(Waiting(state.names(missing), deserted))
        self._post_votes()

    def _post(self, notice: Paused | Stalled | Waiting) -> None:
        if notice.players != self.standing[type(notice)]:
            self.standing[type(notice)] = notice.players
            self._context.emit(notice)

    def _post_votes(self) -> None:
        state = self._ledger.state
        votes = [
            (voter, kick.player)
            for voter, stance in self._detector.stances.of_voters().items()
            for kick in stance.kicks
            if kick.player in state.seating.members
        ]
        for voter, target in votes:
            if (voter, target) not in self._votes and target not in self._policy.exits():
                self._context.emit(KickWanted(state.name(voter), state.name(target)))
        self._votes = votes

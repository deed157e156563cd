"""Tells the screen whom the table waits for and who wants what, each time that this changes."""

from collections.abc import Iterable

from p2pludo.protocol.events import KickWanted, Paused, Stalled, Waiting
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.table.change.policy import ChangePolicy
from p2pludo.protocol.table.liveness.stances import Stances
from p2pludo.protocol.wire.crypto import Key


class Notices:
    def __init__(
        self, context: Context, ledger: Ledger, stances: Stances, policy: ChangePolicy
    ) -> None:
        self.paused: tuple[str, ...] = ()  # who has paused the table
        self.stalled: tuple[str, ...] = ()  # whose statements are late
        self.waiting: tuple[str, ...] = ()  # the players without whom the table cannot go on
        self._context = context
        self._ledger = ledger
        self._stances = stances
        self._policy = policy
        self._votes: list[tuple[Key, Key]] = []  # who wants whom removed

    @property
    def votes(self) -> tuple[KickWanted, ...]:
        name = self._ledger.state.name
        return tuple(KickWanted(name(voter), name(target)) for voter, target in self._votes)

    def post_pause(self, pausers: Iterable[Key], awaited: Iterable[Key]) -> None:
        """Announce who has paused the table. `awaited` are those whose return ends the pause."""
        names = self._ledger.state.names
        self.paused = self._post(Paused(names(pausers), names(awaited)), self.paused)

    def post_hold_ups(
        self, late: Iterable[Key], missing: Iterable[Key], deserted: bool, stale: bool
    ) -> None:
        """Announce who holds the table up.

        The `missing` are those without whom the table cannot go on. If there are none, the `late`
        are named, unless they are about to leave. `deserted` and `stale` are as in `Waiting`.
        """
        state, leaving = self._ledger.state, self._policy.consenting()
        waiting = state.names(missing)
        stalled = () if waiting else state.names(set(late) - leaving)
        self.stalled = self._post(Stalled(stalled), self.stalled)
        self.waiting = self._post(Waiting(waiting, deserted, stale), self.waiting)

    def post_votes(self) -> None:
        state = self._ledger.state
        votes = [
            (voter, kick.player)
            for voter, stance in self._stances.of_voters().items()
            for kick in stance.kicks
            if kick.player in state.seating.members
        ]
        for voter, target in votes:
            if (voter, target) not in self._votes and target not in self._policy.exits():
                self._context.emit(KickWanted(state.name(voter), state.name(target)))
        self._votes = votes

    def _post(self, notice: Paused | Stalled | Waiting, before: tuple[str, ...]) -> tuple[str, ...]:
        """Emit the notice if it names other players than `before`, and return their names."""
        if notice.players != before:
            self._context.emit(notice)
        return notice.players

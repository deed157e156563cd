"""Tells the screen whom the table waits for and who wants what, each time that this changes."""

from collections.abc import Iterable

from p2pludo.protocol.agenda import Agenda
from p2pludo.protocol.context import Context
from p2pludo.protocol.crypto import Key
from p2pludo.protocol.events import KickWanted, Paused, Stalled, Waiting
from p2pludo.protocol.ledger import Ledger
from p2pludo.protocol.watch import Watch


class Notices:
    def __init__(self, context: Context, ledger: Ledger, watch: Watch, agenda: Agenda) -> None:
        self.standing: dict[type, tuple[str, ...]] = {Paused: (), Stalled: (), Waiting: ()}
        self._context = context
        self._ledger = ledger
        self._watch = watch
        self._agenda = agenda
        self._votes: set[tuple[Key, Key]] = set()  # who wants whom removed

    def review(self, pausers: Iterable[Key], able: Iterable[Key], stuck: bool) -> None:
        state, leaving = self._ledger.state, self._agenda.consenting()
        unable = set(state.seating.members) - set(able)
        missing = unable - leaving if stuck else set()
        if not state.actor and not state.game.over:  # all who are still racing are away
            missing |= set(filter(state.racing_seats, unable))
        self._post(Paused, pausers)
        self._post(Stalled, () if missing else set(self._watch.late()) - leaving)
        self._post(Waiting, missing)
        self._post_votes()

    def _post(self, kind: type[Paused | Stalled | Waiting], keys: Iterable[Key]) -> None:
        names = self._ledger.state.names(keys)
        if names != self.standing[kind]:
            self.standing[kind] = names
            self._context.emit(kind(names))

    def _post_votes(self) -> None:
        state = self._ledger.state
        votes = [
            (voter, kick.player)
            for voter, stance in self._watch.stances().items()
            for kick in stance.kicks
            if kick.player in state.seating.members
        ]
        for voter, target in votes:
            if (voter, target) not in self._votes and target not in self._agenda.exits():
                self._context.emit(KickWanted(state.name(voter), state.name(target)))
        self._votes = set(votes)

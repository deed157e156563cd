"""What a table change should do, as this peer sees it."""

from p2pludo.protocol import changes
from p2pludo.protocol.claims import Exit, Leave, Proposal, Resignation
from p2pludo.protocol.context import Context
from p2pludo.protocol.crypto import Key
from p2pludo.protocol.gossip import Gossip
from p2pludo.protocol.intake import Intake
from p2pludo.protocol.ledger import Ledger
from p2pludo.protocol.state import State
from p2pludo.protocol.statement import Statement
from p2pludo.protocol.watch import MARGIN, Watch

HOST_AWAY = 30.0
"""How long a host may be away before the role passes on."""

SITTING = 60.0
"""How long a player may think, with the timer off, before the host may remove them."""


class Agenda:
    """A `margin` makes a signer more lenient than the proposer, whose clock may be ahead."""

    def __init__(
        self, context: Context, ledger: Ledger, gossip: Gossip, intake: Intake, watch: Watch
    ) -> None:
        self._context = context
        self._ledger = ledger
        self._pool = gossip.pool
        self._intake = intake
        self._watch = watch
        self._host_seen = context.clock.play

    def review(self) -> None:
        seating = self._ledger.state.seating
        if seating.host in seating.present:
            self._host_seen = self._context.clock.play

    def is_pressing(self) -> bool:
        """Whether anything justifies a change."""
        seating = self._ledger.state.seating
        return bool(
            set(self._watch.silent()) & set(seating.present)
            or self.returning()
            or self.exits()
            or self.resignations()
            or self.host(seating.present) != seating.host
        )

    def returning(self) -> tuple[Key, ...]:
        """Those who are away, have caught up, and ask to come back."""
        state, watch = self._ledger.state, self._watch
        return tuple(
            key
            for key in watch.reachable()
            if key not in state.seating.present
            and watch.epoch_of(key) == state.epoch < watch.stance(key).request
            and not watch.is_barred(key)
        )

    def leaves(self) -> tuple[Statement[Leave], ...]:
        held = (self._pool.get(Leave, key) for key in self._ledger.state.seating.members)
        return tuple(filter(None, held))

    def resignations(self) -> tuple[Statement[Resignation], ...]:
        state = self._ledger.state
        return tuple(
            resignation
            for resignation in self._pool.all(Resignation)
            if any(
                s.colour == resignation.claim.colour for s in state.racing_seats(resignation.author)
            )
        )

    def consenting(self) -> set[Key]:
        return changes.consenting(self._ledger.state, self.leaves(), self._intake.cheats().values())

    def exits(self) -> dict[Key, Exit]:
        """Who is to leave the table: by a kick, by their own word, or for cheating."""
        exits = {kick.player: kick for kick in self.kicks()}
        exits.update((s.author, Exit(s.author, s.claim.to_bot)) for s in self.leaves())
        exits.update((key, Exit(key, to_bot=False)) for key in self._intake.cheats())
        return exits

    def kicks(self, margin: float = 0.0) -> list[Exit]:
        """The kicks that stand: the host's of a quiet player, and a majority's of anyone."""
        seating, stances = self._ledger.state.seating, self._watch.stances()
        return [
            kick
            for voter, stance in stances.items()
            for kick in stance.kicks
            if kick.player in seating.members
            and (
                (voter == seating.host and self.is_quiet(kick.player, margin))
                or seating.is_majority(
                    key for key, other in stances.items() if kick.player in _targets(other.kicks)
                )
            )
        ]

    def is_quiet(self, key: Key, margin: float = 0.0) -> bool:
        state = self._ledger.state
        return (
            key not in state.seating.present
            or key in state.timed_out
            or self._watch.thinking_time(key) >= SITTING - margin
        )

    def host(self, present: tuple[Key, ...], exiting: bool = False) -> Key:
        """Who should be host once only `present` are."""
        return next(iter(self._heirs(present, exiting)), self._ledger.state.seating.host)

    def approves(self, base: State, change: Proposal) -> bool:
        """Whether this peer's own view justifies all that a valid proposal does."""
        exits = _targets(change.exits)
        set_away = set(base.seating.present) - set(change.present) - exits
        evident = {leave.author: Exit(leave.author, leave.claim.to_bot) for leave in change.leaves}
        evident.update((p.culprit, Exit(p.culprit, to_bot=False)) for p in change.proofs)
        heirs = self._heirs(change.present, base.seating.host in exits, MARGIN)
        return (
            set_away <= {*self._watch.silent(), *self._watch.condemned()}
            and set(change.exits) <= {*evident.values(), *self.kicks(MARGIN)}
            and change.host in (base.seating.host, *heirs)
        )

    def _heirs(self, present: tuple[Key, ...], exiting: bool, margin: float = 0.0) -> list[Key]:
        """Who may take the role of a host that is not among `present`, the best claim first."""
        if self._ledger.state.seating.host in present:
            return []
        heirs = [key for key in present if self._watch.stance(key).takeover]
        if exiting or self._context.clock.play - self._host_seen >= HOST_AWAY - margin:
            heirs += present
        return heirs


def _targets(exits: tuple[Exit, ...]) -> set[Key]:
    return {exit.player for exit in exits}

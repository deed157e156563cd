"""Who is at the table, and which groups of them may decide for it."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from p2pludo.protocol.wire.charter import Seat
from p2pludo.protocol.wire.crypto import Key


class Seating(NamedTuple):
    """The seats and their players. Each tuple of keys is in the charter's order.

    `members` includes `present`, and `counted` includes `members`.

    A majority is measured against the `counted`, who include those who left very recently. The
    change by which they left can still be dropped, until the next settled head. If it made the
    majority smaller at once, the few who know of it could play on while the rest of the table, who
    do not, formed a majority of their own. For the same reason, until a `newcomer`'s seat is
    settled, a majority must also be one without them.
    """

    seats: tuple[Seat, ...]
    host: Key
    present: tuple[Key, ...]
    members: tuple[Key, ...]  # present or away
    counted: tuple[Key, ...]  # the members, and those whose exit is not settled yet
    newcomer: Key | None = None  # who has become a member since the last settled head

    @property
    def is_settled(self) -> bool:
        return self.counted == self.members and self.newcomer is None

    def seat(self, side: int) -> Seat:
        """The seat with this colour. A side of two seats goes by the colour of its first."""
        for seat in self.seats:
            if seat.colour == side:
                return seat
        raise KeyError(side)

    def can_play(self, seat: Seat) -> bool:
        return seat.key is None or seat.key in self.present

    def among(self, keys: Iterable[Key]) -> tuple[Key, ...]:
        """The members among `keys`, in order."""
        wanted = set(keys)
        return tuple(key for key in self.members if key in wanted)

    def is_majority(self, keys: Iterable[Key]) -> bool:
        return self._lead(self.among(keys)) > 0

    def is_quorum(self, keys: Iterable[Key], consenting: Collection[Key]) -> bool:
        """Whether `keys` can make a change in which those `consenting` leave.

        A majority always can. Fewer can if the others have consented, as when one of two leaves.
        But a player consents only to their own exit, so then nobody may be set away, and those who
        stay must be more than half of the members who remain.
        """
        staying = [key for key in self.among(keys) if key not in consenting]
        remaining = [key for key in self.members if key not in consenting]
        return self.is_majority(staying) or (
            all(key in staying or key in consenting for key in self.present)
            and 2 * len(staying) > len(remaining)
        )

    def remembers_enough(
        self, keys: Collection[Key], forgetful: Collection[Key], consenting: Collection[Key]
    ) -> bool:
        """Whether `keys` can make a change, although the `forgetful` have stale journals.

        Any earlier majority must include one of the others, who still knows what it signed. So they
        must be half of the `counted`, who are the most that a majority was ever measured against.
        If that cannot be had, it takes all members, since nobody else could know more.
        """
        remembering = set(keys) - set(forgetful)
        return (
            remembering == set(keys)
            or self._lead(remembering) >= 0
            or set(self.members) <= {*keys, *consenting}
        )

    def _lead(self, keys: Collection[Key]) -> int:
        """By how many `keys` outnumber the rest of the counted.

        The newcomer is counted, or left out of both sides, whichever gives the smaller lead.
        """
        lead = 2 * len(keys) - len(self.counted)
        return lead - 1 if self.newcomer in keys else lead

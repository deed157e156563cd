"""Who is at the table, and which groups of them may decide for it."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from p2pludo.protocol.charter import Seat
from p2pludo.protocol.crypto import Key


class Seating(NamedTuple):
    """Each tuple of keys is in the charter's order, and holds all of the one before it."""

    seats: tuple[Seat, ...]
    host: Key
    present: tuple[Key, ...]
    members: tuple[Key, ...]  # present or away
    counted: tuple[Key, ...]  # and those whose exit not everyone present has signed on from yet

    def seat(self, side: int) -> Seat:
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
        return 2 * len(self.among(keys)) > len(self.counted)

    def is_quorum(self, keys: Iterable[Key], consenting: Collection[Key]) -> bool:
        """Whether `keys` can make a change in which those `consenting` leave.

        Consent stands for a player's own exit and nothing else: it helps only where nobody else is
        set away, and where those who stay are a majority of what remains.
        """
        staying = [key for key in self.among(keys) if key not in consenting]
        remaining = [key for key in self.members if key not in consenting]
        return self.is_majority(staying) or (
            all(key in staying or key in consenting for key in self.present)
            and 2 * len(staying) > len(remaining)
        )

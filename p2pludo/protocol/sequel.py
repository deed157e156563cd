"""The log of an unfinished game that no table can play any more, because of an upgrade.

Such a game is of an older protocol, or has bots that chose differently from today's. Its players
agree on a new game that continues it, in a `lobby.reunion.Reunion`.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Generic, TypeVar

from p2pludo.protocol.legacy.ledger import OlderLedger
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.log.state import State
from p2pludo.protocol.wire.codec import encode, unpack
from p2pludo.protocol.wire.crypto import Key
from p2pludo.protocol.wire.messages import Tip

L = TypeVar("L", Ledger, OlderLedger)

_MOST_PARTS = 8  # sent for one status, so that a small message costs little
_PAUSE_IN_STANCE = 6  # the field's place, which is the same in every version
_FIRST_WAIT = 1 << 52  # before version 3, a pause with such a number was to end by itself


class Sequel(Generic[L]):
    """The best log of that game that this player has seen."""

    def __init__(self, ledger: L, me: Key, journal: Iterable[bytes]) -> None:
        """Fill an empty ledger with the encoded steps of this player's journal."""
        self.ledger: L = ledger
        self._me = me
        for record in journal:
            ledger.restore(ledger.read_part(record))

    @property
    def state(self) -> State:
        return self.ledger.state

    @property
    def tip(self) -> Tip:
        state = self.state
        settled_head = self.ledger.entries[state.settled].state.head
        return Tip(state.epoch, state.length, state.head, state.settled, settled_head)

    def parts_for(self, theirs: Tip) -> Iterator[bytes]:
        """What a player whose log ends at `theirs` lacks, if this log is the better one."""
        if theirs.rank < self.tip.rank:
            common = self.ledger.at(theirs.head)
            start = common.length if common else min(theirs.settled, self.state.length)
            yield from map(encode, islice(self.ledger.parts(start), _MOST_PARTS))

    def take(self, data: bytes) -> None:
        """Take in an encoded part of another log. Raises `Malformed` or `Illegal` for a bad one."""
        part = self.ledger.read_part(data)
        if (fork := self.ledger.at(part.parent)) and not self.ledger.finished:
            other = self.ledger.branch(fork.length)
            other.restore(part)
            self.consider(other)

    def consider(self, other: L) -> None:
        """Keep another log of this game instead, by the rule in `table.play.fork_choice`."""
        own = self.ledger
        common = max(entry.state.length for entry in other.entries if own.at(entry.state.head))
        if (
            not own.finished
            and (other.finished or other.state.rank > own.state.rank)
            and common >= own.state.settled
            and not _unwitnessed_groups(own, common)
            and all(self._me in group for group in _unwitnessed_groups(other, common))
        ):
            self.ledger = other


def is_paused_by(player: Key, said: Iterable[bytes]) -> bool:
    """Whether the last pulse of this player among a journal's statements had the table paused."""
    is_paused = False
    for record in said:
        _kind, (body, _signature) = unpack(record)
        _game, _epoch, _head, author, (kind, *fields) = unpack(body)
        if (author, kind) == (player, "pulse"):
            is_paused = 0 < fields[-1][_PAUSE_IN_STANCE] < _FIRST_WAIT
    return is_paused


def _unwitnessed_groups(ledger: L, after: int) -> list[tuple[Key, ...]]:
    """For each unwitnessed change that follows the first so many steps, who went on."""
    changes = (entry.change for entry in ledger.entries[after + 1 :])
    return [change.present for change in changes if change and change.unwitnessed]

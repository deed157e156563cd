"""The log of an unfinished game that no table can play any more, because of an upgrade.

Such a game is of an older protocol, or has bots that chose differently from today's. Its players
meet in a `lobby.reunion.Reunion`, and agree there on a new game that continues it. Their logs may
end at different points, so they first exchange them until all have the best one.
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

_MOST_PARTS = 8  # in answer to one status, so that a small message cannot fetch a whole log
_PAUSE_IN_STANCE = 6  # the index of `pause` in an unpacked stance, the same in every version
_FIRST_WAIT = 1 << 52  # before version 3, pause numbers from here on marked a `wait`


class BestLog(Generic[L]):
    """Holds the best log of an unfinished older game that the player `me` has seen so far."""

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
        """Where the log ends, as in `Ledger.tip`, which the frozen `OlderLedger` lacks."""
        state = self.state
        settled_head = self.ledger.entries[state.settled].state.head
        return Tip(state.epoch, state.length, state.head, state.settled, settled_head)

    def parts_for(self, theirs: Tip) -> Iterator[bytes]:
        """The next encoded parts for a player whose log ends at `theirs`, if that ranks lower."""
        if theirs.rank < self.tip.rank:
            common = self.ledger.at(theirs.head)
            start = common.length if common else min(theirs.settled, self.state.length)
            yield from map(encode, islice(self.ledger.parts(start), _MOST_PARTS))

    def take(self, data: bytes) -> None:
        """Take in an encoded part of another player's log, and keep it if it makes a better log.

        A part that follows no head of this log is ignored. A bad one raises `Malformed` or
        `Illegal`, and changes nothing.
        """
        part = self.ledger.read_part(data)
        if (fork := self.ledger.at(part.parent)) and not self.ledger.finished:
            other = self.ledger.branch(fork.length)
            other.restore(part)
            self.consider(other)

    def consider(self, other: L) -> None:
        """Switch to another log of this game if it is better, as `table.play.fork_choice` would."""
        own = self.ledger
        common = max(entry.state.length for entry in other.entries if own.at(entry.state.head))
        is_better = not own.finished and (other.finished or other.state.rank > own.state.rank)
        may_drop_own_end = common >= own.state.settled and not _unwitnessed_groups(own, common)
        leaves_me_out = any(self._me not in group for group in _unwitnessed_groups(other, common))
        if is_better and may_drop_own_end and not leaves_me_out:
            self.ledger = other


def is_paused_by(player: Key, said: Iterable[bytes]) -> bool:
    """Whether this player had the table paused, by their last pulse among the `said` records.

    The records are a journal's, still encoded. They are unpacked and not decoded, because a pulse
    has other fields in each version. The stance is always its last.
    """
    is_paused = False
    for record in said:
        _kind, (body, _signature) = unpack(record)
        _game, _epoch, _head, author, (kind, *fields) = unpack(body)
        if (author, kind) == (player, "pulse"):
            stance = fields[-1]
            pause, waits = stance[_PAUSE_IN_STANCE], stance[_PAUSE_IN_STANCE + 1] is True
            is_paused = 0 < pause < _FIRST_WAIT and not waits  # only version 3 has `waits`
    return is_paused


def _unwitnessed_groups(ledger: L, after: int) -> list[tuple[Key, ...]]:
    """The players who stayed present in each unwitnessed change after step number `after`."""
    changes = (entry.change for entry in ledger.entries[after + 1 :])
    return [change.present for change in changes if change and change.unwitnessed]

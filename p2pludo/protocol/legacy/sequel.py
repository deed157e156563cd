"""An unfinished older game, while its players agree on the new game that continues it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import dropwhile, islice

from p2pludo.protocol.legacy.claims import Steps
from p2pludo.protocol.legacy.ledger import Entry, OlderLedger, next_head
from p2pludo.protocol.log.state import State
from p2pludo.protocol.wire.codec import decode, encode, unpack
from p2pludo.protocol.wire.crypto import Key
from p2pludo.protocol.wire.messages import Tip

_MOST_PARTS = 8  # sent for one status, so that a small message costs little
_PAUSE_IN_STANCE = 6
_FIRST_WAIT = 1 << 52  # a pause with such a number was to end by itself


class Sequel:
    """The best log of that game that this player has seen. It serves a `lobby.reunion.Reunion`."""

    def __init__(self, ledger: OlderLedger, me: Key) -> None:
        self.ledger = ledger
        self._me = me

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
        self.adopt(decode(Steps, data))

    def adopt(self, part: Steps) -> None:
        """Take over part of another log, by the rule of "Which log a peer keeps"."""
        own = self.ledger
        part = replace(part, steps=tuple(dropwhile(lambda s: own.at(next_head(s)), part.steps)))
        if (fork := own.at(part.parent)) is None or own.finished:
            return
        other = own.branch(fork.length)
        other.restore(part)
        gained, lost = (ledger.entries[fork.length + 1 :] for ledger in (other, own))
        if (
            (other.finished or other.state.rank > own.state.rank)
            and fork.length >= own.state.settled
            and not _unwitnessed_groups(lost)
            and all(self._me in group for group in _unwitnessed_groups(gained))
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


def _unwitnessed_groups(entries: list[Entry]) -> list[tuple[Key, ...]]:
    return [entry.change.present for entry in entries if entry.change and entry.change.unwitnessed]

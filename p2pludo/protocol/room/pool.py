"""The statements that a peer holds outside its log, to use them and to pass them on.

Each statement has a slot, given by its kind and author, and a newer one pushes an older one out.
That keeps the pool small, and makes it a cache: nothing that must be remembered may live only here.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import Any, TypeVar

from p2pludo.protocol.wire.claims import (
    Act,
    CharterSignature,
    Chat,
    Proof,
    Pulse,
    Resignation,
    Roster,
)
from p2pludo.protocol.wire.crypto import Key
from p2pludo.protocol.wire.statement import Statement
from p2pludo.rules.board import MAX_SEATS

C = TypeVar("C")

_CHAT_LINES = 8  # kept of each author, for a peer that has missed some


class Pool:
    def __init__(self) -> None:
        self._kinds: defaultdict[type, dict[Hashable, Statement[Any]]] = defaultdict(dict)

    def __iter__(self) -> Iterator[Statement[Any]]:
        for slots in self._kinds.values():
            yield from slots.values()

    def all(self, kind: type[C]) -> list[Statement[C]]:
        return list(self._kinds[kind].values())

    def get(self, kind: type[C], author: Key, detail: Hashable = None) -> Statement[C] | None:
        """An author's statement. The `detail` of a statement of play is its epoch and head."""
        return self._kinds[kind].get((author, detail))

    def holder(self, statement: Statement[Any]) -> Statement[Any] | None:
        """The statement now in the slot that this one would take, if any."""
        return self.get(type(statement.claim), statement.author, _detail(statement))

    def is_news(self, statement: Statement[Any]) -> bool:
        holder = self.holder(statement)
        return holder is None or _rank(statement) > _rank(holder)

    def put(self, statement: Statement[Any]) -> None:
        self._kinds[type(statement.claim)][statement.author, _detail(statement)] = statement

    def discard(self, kind: type[C], unwanted: Callable[[Statement[C]], bool]) -> None:
        slots = self._kinds[kind]
        for slot in [slot for slot, statement in slots.items() if unwanted(statement)]:
            del slots[slot]


def _detail(statement: Statement[Any]) -> Hashable:
    """What tells slots apart, where an author has several of one kind."""
    claim = statement.claim
    if isinstance(claim, Act):
        return statement.epoch, statement.head
    match claim:
        case Chat():
            return claim.serial % _CHAT_LINES
        case Resignation():
            return claim.colour % MAX_SEATS
        case Proof():
            return claim.culprit, claim.is_conflict
    return None


def _rank(statement: Statement[Any]) -> int:
    """How new a statement is. It replaces the one in its slot only if its rank is higher."""
    claim = statement.claim
    if isinstance(claim, Pulse | Chat | Roster | CharterSignature):
        return claim.serial
    return statement.epoch

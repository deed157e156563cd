"""Whom to dial. Only addresses that were typed, or that a seated player signed for itself."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress

from p2pludo.net.address import Address
from p2pludo.protocol.claims import MAX_ADDRESSES
from p2pludo.protocol.crypto import Key
from p2pludo.rules import Problem

_HEAD_START = 0.7  # for the lower key of two, so that their calls seldom cross


class Directory:
    def __init__(
        self, me: Key, saved: Mapping[str, list[str]], typed: Iterable[Address] = ()
    ) -> None:
        self._me = me
        self._typed = list(typed)  # and not yet known to be anyone's
        self._known = {bytes.fromhex(key): _parse(texts) for key, texts in saved.items()}
        self._worked: dict[Key, Address] = {}
        self._missing_since: dict[Key, float] = {}

    def saved(self) -> dict[str, list[str]]:
        return {key.hex(): list(map(str, self._of(key))) for key in {**self._known, **self._worked}}

    def reached(self, address: Address, key: Key) -> None:
        self._worked[key] = address
        self._typed = [typed for typed in self._typed if typed != address]

    def learn(self, signed: Mapping[Key, tuple[str, ...]]) -> None:
        self._known.update((key, _parse(texts)) for key, texts in signed.items() if texts)

    def wanted(self, players: Iterable[Key], linked: Collection[Key], now: float) -> list[Address]:
        """The addresses of the players to whom there is no link. With no link at all, any."""
        keys = players if linked else {*players, *self._worked}
        missing = [key for key in keys if key != self._me and key not in linked]
        self._missing_since = {key: self._missing_since.get(key, now) for key in missing}
        due = [
            key
            for key, since in self._missing_since.items()
            if self._me < key or now - since >= _HEAD_START
        ]
        return [*self._typed, *(address for key in due for address in self._of(key))]

    def _of(self, key: Key) -> list[Address]:
        worked = [self._worked[key]] if key in self._worked else []
        return list(dict.fromkeys([*worked, *self._known.get(key, ())]))[: MAX_ADDRESSES + 1]


def _parse(texts: Iterable[str]) -> list[Address]:
    addresses = []
    for text in texts:
        with suppress(Problem):
            addresses.append(Address.parse(text))
    return addresses

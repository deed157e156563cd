"""Whom to dial. Only addresses that were typed, or that a seated player signed for itself."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress

from p2pludo.net.address import Address, is_loopback, is_relative
from p2pludo.problem import Problem
from p2pludo.protocol.wire.claims import MAX_ADDRESSES
from p2pludo.protocol.wire.crypto import Key

MAX_TRIED = 32
"""How many of one player's signed addresses are tried in a run, so a peer scans no network."""

_HEAD_START = 0.7  # seconds for the player with the lower key, so that two calls seldom cross


class AddressBook:
    def __init__(
        self, me: Key, saved: Mapping[str, list[str]], typed: Iterable[Address] = ()
    ) -> None:
        self.typed = list(typed)  # until a call to one shows whose it is
        self._me = me
        self._signed = {bytes.fromhex(key): _parse(texts) for key, texts in saved.items()}
        self._best = {key: addresses[0] for key, addresses in self._signed.items() if addresses}
        self._answered: dict[Address, Key] = {}  # who was there last, in this run
        self._tried: defaultdict[Key, set[Address]] = defaultdict(set)
        # A peer that resumes calls at once: the others may have given up, or be between two calls.
        self._missing_since = dict.fromkeys(self._best, -math.inf)

    def saved(self) -> dict[str, list[str]]:
        return {key.hex(): list(map(str, self._of(key))) for key in {**self._signed, **self._best}}

    def reached(self, address: Address, key: Key, host: str) -> None:
        """Note that dialling `address` led to the holder of `key`, at the IP address `host`."""
        self.typed = [typed for typed in self.typed if typed != address]
        if is_loopback(host):  # note the number, since redialling refuses a name for loopback
            address = Address(host, address.port)
        self._best = {other: best for other, best in self._best.items() if best != address}
        self._best[key] = address
        self._answered[address] = key

    def learn(self, signed: Mapping[Key, tuple[str, ...]], links: Mapping[Key, str]) -> None:
        """Note the addresses that players have signed. `links` has each link's remote IP address.

        A loopback address counts only from a player on this machine: one whose link runs over
        loopback, or anyone if no link and no signed address points to another machine.
        """
        claims = {key: _parse(texts) for key, texts in signed.items()}
        hosts = [*links.values(), *(address.host for own in claims.values() for address in own)]
        all_here = bool(links) and all(map(is_loopback, hosts))
        for key, addresses in claims.items():
            is_here = all_here or is_loopback(links.get(key, ""))
            sound = [
                address
                for address in addresses
                if not is_relative(address.host) or (is_here and is_loopback(address.host))
            ]
            tried = self._tried[key]
            tried.update([a for a in sound if a not in tried][: MAX_TRIED - len(tried)])
            if allowed := [address for address in sound if address in tried]:
                self._signed[key] = allowed

    def wanted(
        self, players: Iterable[Key], linked: Collection[Key], now: float
    ) -> dict[Key, list[Address]]:
        """The addresses of unlinked players. With no link at all, those of all known peers too."""
        keys = players if linked else {*players, *self._best}
        missing = [key for key in keys if key != self._me and key not in linked]
        self._missing_since = {key: self._missing_since.get(key, now) for key in missing}
        return {
            key: [address for address in self._of(key) if self._answered.get(address) not in linked]
            for key, since in self._missing_since.items()
            if self._me < key or now - since >= _HEAD_START
        }

    def _of(self, key: Key) -> list[Address]:
        best = [self._best[key]] if key in self._best else []
        return list(dict.fromkeys([*best, *self._signed.get(key, ())]))[: MAX_ADDRESSES + 1]


def _parse(texts: Iterable[str]) -> list[Address]:
    addresses = []
    for text in texts:
        with suppress(Problem):
            addresses.append(Address.parse(text))
    return addresses

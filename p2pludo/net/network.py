"""Keeps a peer linked to the other players: says where it is, and dials those who are missing."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import trio

from p2pludo.net.access import TableAccess
from p2pludo.net.address import Address, is_loopback, is_relative
from p2pludo.net.direct import interfaces
from p2pludo.net.direct.address_book import AddressBook
from p2pludo.net.invitation.listening import Invitation, Listening
from p2pludo.net.invitation.word_invitation import WordInvitation
from p2pludo.net.link.handshake import HandshakeFailed, WrongCode
from p2pludo.net.mesh import Mesh
from p2pludo.net.relays import doors
from p2pludo.net.relays.defaults import to_be_named
from p2pludo.net.relays.relaying import Relaying
from p2pludo.problem import Problem
from p2pludo.protocol.events import Event, Failed
from p2pludo.protocol.wire.claims import MAX_ADDRESSES
from p2pludo.protocol.wire.crypto import Key

_OTHER_ANSWERS = 3.0  # seconds to wait after a refused code, which a stranger's table may have sent

REDIAL = 1.0
"""The rest between two rounds of calls to one player. Several fit before anyone is set away."""
_STAGGER = 0.3  # between the calls to two addresses of one player
_REST_AFTER_REFUSAL = 3.0  # added if something answered but the handshake failed
_REST_WHILE_RELAYED = 9.0  # added if the call was only to replace a relayed link


class _Trial:
    """A code or relays that were typed for `resume` replace the saved ones only once they work.

    Otherwise one slip of the fingers would lock a player out of their game.
    """

    def __init__(self, mesh: Mesh, saved: TableAccess) -> None:
        self._mesh = mesh
        self._saved = saved
        self._has_code_worked = False
        self._have_relays_worked = not saved.relays  # no saved relays can be lost then

    def note_links(self, players: Collection[Key]) -> None:
        mesh = self._mesh
        linked = [key for key in players if key in mesh.connections]
        self._has_code_worked |= bool(linked)
        self._have_relays_worked |= any(map(mesh.is_relayed, linked))

    def check(self) -> None:
        """Raises `WrongCode` once the table has refused a typed code."""
        mesh = self._mesh
        is_in_doubt = mesh.code != self._saved.code and not self._has_code_worked
        if is_in_doubt and trio.current_time() > mesh.code_refused_at + _OTHER_ANSWERS:
            raise WrongCode("The code is wrong. Ask a player for it, or resume without --code.")

    def to_save(self, in_use: TableAccess) -> TableAccess:
        """`in_use`, but with the saved code and relays in place of any that have not yet worked.

        Relays need a code, so no new ones are saved while the code is in doubt.
        """
        saved = self._saved
        if not self._has_code_worked and (in_use.code != saved.code or saved.is_lost):
            return replace(in_use, code=saved.code, relays=saved.relays, is_lost=saved.is_lost)
        return in_use if self._have_relays_worked else replace(in_use, relays=saved.relays)


class Network:
    def __init__(
        self,
        mesh: Mesh,
        address_book: AddressBook,
        access: TableAccess,
        relaying: Relaying | None = None,
        saved: TableAccess | None = None,
    ) -> None:
        """For a resumed game, `saved` is what was stored, and `access` is that plus the flags."""
        self.mesh = mesh
        self.relaying = relaying
        self.advertised: list[Address] = []  # as given to `--advertise`
        self.borrowed: Address | None = None  # from the router, by UPnP
        self.is_host = False  # this peer opened the table, so it invites without being asked
        self.cautions: list[Problem] = []  # that the person has yet to be told
        self._address_book = address_book
        self._access = access
        self._trial = _Trial(mesh, saved or access)
        self._told: Listening | None = None
        self._calling: set[Key | Address | None] = set()
        self._doors = {bytes.fromhex(key): secret for key, secret in access.doors.items()}
        if relaying:
            self._doors.setdefault(mesh.key, doors.make_secret())

    @property
    def forwarded(self) -> list[Address]:
        """The addresses that lead to this peer through a router or a tunnel."""
        return [*self.advertised, *filter(None, [self.borrowed])]

    def access(self) -> TableAccess:
        """What to save, for `resume`."""
        secrets = {key.hex(): secret for key, secret in self._doors.items()}
        proven = self._trial.to_save(self._access)
        return replace(proven, addresses=self._address_book.saved(), doors=secrets)

    def invitation(self, with_interfaces: bool = True) -> Listening:
        """How to join the table through this peer."""
        bound, code, door = self.mesh.bound, self.mesh.code, self._access.table_door
        own = interfaces.invitations(bound) if with_interfaces else []
        direct = tuple(dict.fromkeys([*map(Invitation.at, self.forwarded), *own]))
        if not (self.relaying and door):
            return Listening(bound[0], code, direct)
        named = to_be_named(tuple(relay.address for relay in self.relaying.relays))
        # An address beside the words confuses guests, so one is added only where it may be needed.
        is_down = all(relay.has_failed for relay in self.relaying.relays)
        beside = direct[:1] if is_down or self.forwarded else ()
        return Listening(bound[0], code, direct, WordInvitation(door, code), named, beside)

    def news(self, is_inviting: bool = True) -> list[Event]:
        """What the person has not been told: cautions, and an invitation that is new.

        Without `is_inviting`, as during a game, a new invitation waits for the next lobby.
        """
        news: list[Event] = []
        if (
            is_inviting
            and (invitation := self.invitation(with_interfaces=self.is_host)) != self._told
        ):
            self._told = invitation
            news.append(invitation)
        cautions, self.cautions = self.cautions, []
        return [*news, *map(Failed, cautions)]

    def own_addresses(self) -> tuple[str, ...]:
        """Where others may dial this peer."""
        return self._direct_addresses()[:MAX_ADDRESSES]

    def own_door(self) -> str | None:
        """The secret by which others may call this peer through a relay."""
        return self._doors[self.mesh.key] if self.relaying else None

    async def until_addresses_may_have_changed(self) -> None:
        """Wait a fixed time, since there is no portable way to be told of a change of address."""
        await trio.sleep(interfaces.LOOK_EVERY)

    def learn(self, signed: Mapping[Key, tuple[str, ...]], secrets: Mapping[Key, str]) -> None:
        """Take note of the addresses, and of the secrets of the doors, that the players signed."""
        self._trial.note_links(signed)
        links = [connection.link for connection in self.mesh.connections.values()]
        self._address_book.learn(signed, {link.key: link.remote_host for link in links})
        self._doors |= secrets

    async def dial(self, address: Address, is_typed: bool = True) -> None:
        link = await self.mesh.dial(address, is_typed)
        self._address_book.reached(address, link.key, link.remote_host)

    def redial(self, nursery: trio.Nursery, players: Iterable[Key], watching: bool) -> None:
        """Call whoever is missing, unless a call to them is under way.

        A player whose link runs through a relay is still dialled, in the hope of a direct one.
        """
        players, linked = list(players), self.mesh.lively()
        self._trial.note_links(players)
        self._trial.check()
        direct = {key for key in linked if not self.mesh.is_relayed(key)}
        calls: dict[Key | Address | None, list[Address]] = {
            a: [a] for a in self._address_book.typed
        }
        wanted = self._address_book.wanted(players, direct, trio.current_time())
        if not watching:
            calls.update(wanted.items())
        elif linked:  # a spectator needs one link, and more would be a load on the players
            calls.update({key: wanted[key] for key in linked if key in wanted})
        else:
            calls[None] = [address for addresses in wanted.values() for address in addresses]
        for whom, addresses in calls.items():
            if addresses and whom not in self._calling:
                self._calling.add(whom)
                nursery.start_soon(self._call, whom, addresses)
        if self.relaying:
            me = self.mesh.key
            missing = [] if watching and linked else [k for k in players if k not in {*linked, me}]
            self.relaying.update(nursery, self._doors, missing, is_seated=me in players)

    def _direct_addresses(self) -> tuple[str, ...]:
        """This peer's addresses. Forwarded ones come first, then those that its links run over."""
        if not (bound := self.mesh.bound):  # its transport listens on no port
            return tuple(map(str, self.forwarded))
        used = sorted({connection.link.local_host for connection in self.mesh.connections.values()})
        direct = [
            Address(host, bound[0].port) for host in used if host and interfaces.hears(bound, host)
        ]
        if not direct or not all(map(is_loopback, used)):  # else the game is on this machine
            direct += [invitation.address for invitation in interfaces.invitations(bound)]
        direct.sort(key=lambda address: is_relative(address.host))
        return tuple(map(str, dict.fromkeys([*self.forwarded, *direct])))

    async def _call(self, whom: Key | Address | None, addresses: Sequence[Address]) -> None:
        """Try the addresses, and stop at the first that answers: a second link would replace it."""

        async def attempt(address: Address) -> None:
            with suppress(Problem):
                try:
                    await self.dial(address, is_typed=address == whom)
                except HandshakeFailed:
                    await trio.sleep(_REST_AFTER_REFUSAL)
                else:
                    nursery.cancel_scope.cancel()

        own = self.own_addresses()  # players behind two routers may have the same private address
        async with trio.open_nursery() as nursery:
            for address in addresses:
                if str(address) not in own:
                    nursery.start_soon(attempt, address)
                    await trio.sleep(_STAGGER)
        await trio.sleep(REDIAL)
        with trio.move_on_after(_REST_WHILE_RELAYED):
            while any(key == whom and self.mesh.is_relayed(key) for key in self.mesh.lively()):
                await trio.sleep(REDIAL)
        self._calling.remove(whom)

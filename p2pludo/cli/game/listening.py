"""Opens a peer to the network as its flags ask: a port, the router, an announcement."""

from collections.abc import Iterable
from contextlib import AsyncExitStack
from dataclasses import replace

from p2pludo.cli.errors import as_usage
from p2pludo.cli.options import NetworkOptions
from p2pludo.net.access import TableAccess
from p2pludo.net.address import DEFAULT_PORT, Address, parse_relay
from p2pludo.net.direct import sockets, upnp
from p2pludo.net.direct.address_book import AddressBook
from p2pludo.net.mesh import Mesh
from p2pludo.net.network import Network
from p2pludo.net.relays.relaying import Relaying
from p2pludo.net.relays.transit import Relay
from p2pludo.problem import Problem
from p2pludo.protocol.wire.crypto import Identity


def network(
    flags: NetworkOptions,
    identity: Identity,
    access: TableAccess,
    typed: Iterable[Address],
    saved: TableAccess | None = None,
) -> Network:
    bind, usual, cautions = flags.bind or access.bind, access.port or DEFAULT_PORT, []
    try:
        listeners = sockets.listen(bind, flags.port, usual)
    except Problem:
        if flags.bind or not bind:
            raise
        cautions.append(
            Problem("This machine no longer has the address {host}, so it listens anew.", host=bind)
        )
        bind, listeners = None, sockets.listen(None, flags.port, usual)
    if access.is_lost:
        cautions.append(
            Problem(
                "The way to this table is not saved. "
                "Ask a player, then resume with --code and --at."
            )
        )
    if saved and saved.code and saved.code != access.code:
        cautions.append(
            Problem("This game was saved with another code. That one is kept until yours works.")
        )
    mesh = Mesh(identity, access.code, listeners, sockets.connect)
    port = mesh.bound[0].port
    address_book = AddressBook(identity.key, access.addresses, typed)
    relays = [Relay(parse_relay(text)) for text in access.relays]
    relaying = Relaying(mesh, relays, access.table_door) if relays else None
    advertised, asks_router = list(flags.advertised) or access.advertised, flags.upnp or access.upnp
    kept = replace(access, bind=bind, port=port, advertised=advertised, upnp=asks_router)
    opened = Network(mesh, address_book, kept, relaying, saved)
    opened.cautions = cautions
    with as_usage():
        opened.advertised = [Address.parse(text, port) for text in advertised]
    return opened


async def publish(flags: NetworkOptions, opened: Network, held: AsyncExitStack) -> None:
    """Have the router forward a port, and announce the table, if wanted. Failures only warn."""
    bound, code = opened.mesh.bound, opened.mesh.code

    def note(address: Address | None) -> None:
        opened.borrowed = address

    def caution(problem: Problem) -> None:
        opened.cautions.append(problem)

    if opened.access().upnp:
        try:
            await held.enter_async_context(upnp.borrowed_port(bound[0], note, caution))
        except Problem as problem:
            caution(problem)
    if flags.announce:
        from p2pludo.net.direct import mdns  # zeroconf is slow to import, and seldom needed

        try:
            await held.enter_async_context(mdns.announcing(bound, is_open=code is None))
        except Problem as problem:
            caution(problem)

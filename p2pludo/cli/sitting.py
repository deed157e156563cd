"""One run at a table: puts a peer and a screen together, and says how to resume."""

import os
from argparse import Namespace
from collections.abc import Callable
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

from p2pludo.analysis.luck import Analysis
from p2pludo.cli import latecomers, loading, screen_habits, screens, terminal
from p2pludo.net.access import TableAccess
from p2pludo.net.address import Address
from p2pludo.net.relays.doors import Door
from p2pludo.protocol.commands import Ready
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.room.context import Preferences
from p2pludo.protocol.wire.charter import SignedCharter
from p2pludo.protocol.wire.claims import Plan
from p2pludo.protocol.wire.crypto import Identity
from p2pludo.session import own_bot
from p2pludo.session.peer import Peer
from p2pludo.store import disk, exports, places
from p2pludo.store.disk import BadPath
from p2pludo.store.games import logfile
from p2pludo.ui.screens import output
from p2pludo.ui.text.language import _


class Resumption(NamedTuple):
    charter: SignedCharter
    log: Ledger | None  # the one that was named, which may be a friend's
    at: tuple[Address, ...]
    saved: TableAccess | None  # as they were before any flag changed them


class Sitting(NamedTuple):
    identity: Identity
    names: tuple[str, ...]
    start: Plan | Address | Door | Resumption  # a table to open, to join, or to go on with
    access: TableAccess | None = None  # None at one keyboard
    numbered: bool = False
    spectator_name: str | None = None
    ready: bool = False  # the person has said so already, while they were watching


def check_log(args: Namespace) -> None:
    """Refuse a `--log` that will not do, before anyone has waited for this player."""
    if args.log is None:
        return
    path = Path(args.log)
    if places.is_reserved(path):
        raise BadPath("p2pludo keeps its own data at {path}. Name another --log.", path=path)
    if disk.is_folder(path) or not os.access(path if disk.exists(path) else path.parent, os.W_OK):
        raise BadPath(
            "Cannot write a log to {path}. Name a file in a folder that you can write to.",
            path=path,
        )
    if not disk.is_file(path):
        return
    returning = args.command in ("join", "resume") and logfile.read(path).ledger
    if path.stat().st_size and not returning:
        raise BadPath("{path} exists, and will not be overwritten. Name another --log.", path=path)


def run(args: Namespace, sitting: Sitting) -> Address | Door | None:
    """If a spectator has left in order to take a seat, this gives the way back to the table."""
    ways: list[Address | Door] = []
    with latecomers.advised(sitting.start, sitting.access):
        screens.run(args, partial(_sit, args, sitting, ways.append))
    return next(iter(ways), None)


async def _sit(
    args: Namespace,
    sitting: Sitting,
    come_back: Callable[[Address | Door], None],
    make_screen: screens.ScreenFactory,
) -> None:
    peer = _peer(args, sitting)
    screen = make_screen(peer)
    screen.sharing.save_page = _save_page
    try:
        async with AsyncExitStack() as held:
            if peer.network:
                from p2pludo.cli import listening

                await listening.publish(args, peer.network, held)
            await held.enter_async_context(peer.running())
            if args.own_bot:
                await held.enter_async_context(own_bot.playing(peer, args.own_bot))
            for event in peer.network.news() if peer.network else ():
                peer.notify(event)
            await _reach_table(peer, sitting)
            await screen.run()
            if screen.wants_seat:
                come_back(_way_back(peer, sitting))
            if peer.node.can_be_played_out and peer.look().attended:
                output.write_aside(_("The bots play to the end..."))
    finally:
        if peer.saved and peer.saved.bookmark.resumable and args.ui != "json":
            output.write_aside(_("The game is saved. To continue it: p2pludo resume"))


def _save_page(ledger: Ledger, analysis: Analysis) -> Path:
    from p2pludo.ui.web.page import page

    return exports.write_page(ledger.state.id, page(ledger, analysis))


def _peer(args: Namespace, sitting: Sitting) -> Peer:
    preferences = Preferences(
        sitting.names,
        sitting.numbered,
        screens.pace_of(args),
        args.autoplay,
        args.manual_roll,
        screens.is_attended(args),
        spectator_name=sitting.spectator_name,
    )
    network = None
    if sitting.access:
        with loading.uncollected():  # it is slow to import, and not needed at one keyboard
            from p2pludo.cli import listening

        start = sitting.start
        typed, saved = (start.at, start.saved) if isinstance(start, Resumption) else ((), None)
        network = listening.network(args, sitting.identity, sitting.access, typed, saved)
    peer = Peer(sitting.identity, preferences, network, Path(args.log) if args.log else None)
    peer.files.screen_settings = screen_habits.of(args)
    return peer


async def _reach_table(peer: Peer, sitting: Sitting) -> None:
    match sitting.start:
        case Plan() as plan:
            peer.host(plan)
        case Address() as address:
            await peer.join(address)
        case Door() as door:
            _say_looking()  # it may take ten seconds to find that nobody is there
            await peer.knock(door)
        case Resumption(charter, log):
            if not charter.signatures:
                _say_looking()
            peer.resume(charter, log.parts(0) if log else ())
    if sitting.ready:
        peer.command(Ready())


def _way_back(peer: Peer, sitting: Sitting) -> Address | Door:
    """Where a spectator calls to take a seat: a linked player, as the first one may have left."""
    assert peer.network and isinstance(sitting.start, Address | Door)
    known = peer.network.access().addresses
    linked = [text for key in peer.network.mesh.connections for text in known.get(key.hex(), ())]
    is_direct = isinstance(sitting.start, Address) and linked
    return Address.parse(linked[0]) if is_direct else sitting.start


def _say_looking() -> None:
    if terminal.is_there():
        output.write_aside(_("Looking for the table..."))

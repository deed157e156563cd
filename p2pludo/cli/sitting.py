"""One run at a table: puts a peer and a screen together, and says how to resume."""

import os
import sys
from argparse import Namespace
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

from p2pludo.cli import screens, terminal
from p2pludo.net.address import Address
from p2pludo.net.relays.doors import Door
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.room.context import Preferences
from p2pludo.protocol.wire.charter import SignedCharter
from p2pludo.protocol.wire.claims import Plan
from p2pludo.protocol.wire.crypto import Identity
from p2pludo.session.peer import Peer
from p2pludo.store import logfile
from p2pludo.store.bookmarks import Whereabouts
from p2pludo.store.disk import BadPath
from p2pludo.ui.words.language import _


class Resumption(NamedTuple):
    charter: SignedCharter
    log: Ledger | None  # the one that was named, which may be a friend's
    at: tuple[Address, ...]


class Sitting(NamedTuple):
    identity: Identity
    names: tuple[str, ...]
    start: Plan | Address | Door | Resumption  # a table to open, to join, or to go on with
    whereabouts: Whereabouts | None = None  # None at one keyboard
    numbered: bool = False


def check_log(args: Namespace) -> None:
    """Refuse a `--log` that will not do, before anyone has waited for this player."""
    if args.log is None:
        return
    path = Path(args.log)
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise BadPath(
            "Cannot write a log to {path}. Name a file in a folder that you can write to.",
            path=path,
        )
    returning = args.command in ("join", "resume") and path.is_file() and logfile.read(path).ledger
    if path.is_file() and path.stat().st_size and not returning:
        raise BadPath("{path} exists, and will not be overwritten. Name another --log.", path=path)


def run(args: Namespace, sitting: Sitting) -> None:
    screens.run(args, partial(_sit, args, sitting))


async def _sit(args: Namespace, sitting: Sitting, make_screen: screens.ScreenFactory) -> None:
    pace = screens.pace_of(args)
    preferences = Preferences(
        sitting.names, sitting.numbered, pace, args.autoplay, args.manual_roll
    )
    network = None
    if sitting.whereabouts:
        from p2pludo.cli import listening  # slow to import, and not needed at one keyboard

        typed = sitting.start.at if isinstance(sitting.start, Resumption) else ()
        network = listening.network(args, sitting.identity, sitting.whereabouts, typed)
    peer = Peer(sitting.identity, preferences, network, Path(args.log) if args.log else None)
    screen = make_screen(peer)
    try:
        async with AsyncExitStack() as held:
            news = await listening.publish(args, network, held) if network else []
            await held.enter_async_context(peer.running())
            for event in news:
                peer.notify(event)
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
            await screen.run()
    finally:
        if peer.saved and peer.saved.bookmark.resumable and args.ui != "json":
            print(_("The game is saved. To continue it: p2pludo resume"), file=sys.stderr)


def _say_looking() -> None:
    if terminal.is_there():
        print(_("Looking for the table..."), file=sys.stderr)

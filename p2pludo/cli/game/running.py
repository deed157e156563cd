"""One run at a table: puts a peer, its network and a screen together."""

from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from p2pludo.analysis.luck import Analysis
from p2pludo.cli import screens, terminal
from p2pludo.cli.game import phones
from p2pludo.cli.options import GameOptions
from p2pludo.net.access import TableAccess
from p2pludo.net.address import Address, parse_relay
from p2pludo.net.invitation.word_invitation import WordInvitation
from p2pludo.net.relays.defaults import to_be_named
from p2pludo.net.relays.doors import Door
from p2pludo.problem import Problem
from p2pludo.protocol.commands import Command
from p2pludo.protocol.lobby.lobby import REJECTIONS
from p2pludo.protocol.log.chronicle import Chronicle
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.node import REFUSALS
from p2pludo.protocol.room.context import OWN_BOT, Preferences
from p2pludo.protocol.wire.charter import SignedCharter
from p2pludo.protocol.wire.claims import Plan
from p2pludo.protocol.wire.crypto import Identity
from p2pludo.scripting.own_bots import BotFile
from p2pludo.session import own_bot
from p2pludo.session.household import Household
from p2pludo.session.peer import Peer
from p2pludo.session.phone_seats import PhoneSeats
from p2pludo.store import exports
from p2pludo.store.games.bookmarks import ScreenSettings
from p2pludo.store.phones import PhoneAccess
from p2pludo.ui.screens import output
from p2pludo.ui.text import invite, language
from p2pludo.ui.text.language import _

if TYPE_CHECKING:
    from p2pludo.net.network import Network
    from p2pludo.store.games.older_game import OlderGame


class Resumption(NamedTuple):
    charter: SignedCharter
    log: Chronicle | None  # the log named on the command line, which may be a friend's
    at: tuple[Address, ...]
    saved: TableAccess | None  # the access as it was saved, before any flag changed it
    older: "OlderGame | None" = None  # set if, after an upgrade, the game must go on as a new one


class PeerSetup(NamedTuple):
    """Who sits down at this keyboard, and how they get to their table."""

    identity: Identity
    names: tuple[str, ...]
    start: Plan | Address | Door | Resumption  # a table to open, to join, or to go on with
    access: TableAccess | None = None  # None at one keyboard
    numbered: bool = False  # the names may get a number if they are taken
    spectator_name: str | None = None
    comeback: "Comeback | None" = None


class Comeback(NamedTuple):
    """What a spectator who wants a seat takes along when they leave, to return as a player.

    They must leave and return because a spectator has no lasting key.
    """

    way: Address | Door  # back to the table
    wish: Command  # `Ready` or `Sit`, which is carried out on their return
    watched: Ledger | None  # the game so far, so that they are not shown it all again
    phones: PhoneAccess | None = None  # the phones' port and secrets, so that their links hold


def is_attended(options: GameOptions) -> bool:
    """Whether a person plays at a terminal, and not a script or a bot."""
    return terminal.is_there() and not options.display.is_json and not options.autoplay


def run(options: GameOptions, setup: PeerSetup) -> Comeback | None:
    """Stay at the table until the person leaves. Returns a `Comeback` if they want a seat."""
    options = replace(options, display=screens.with_settings(options.display))
    comebacks: list[Comeback] = []
    with _with_advice_for_latecomers(setup.start, setup.access):
        main = partial(_sit, options, setup, comebacks.append)
        screens.run(options.display, main, takes_input=not options.autoplay)
    return next(iter(comebacks), None)


async def _sit(
    options: GameOptions,
    setup: PeerSetup,
    come_back: Callable[[Comeback], None],
    make_screen: screens.ScreenFactory,
) -> None:
    async with AsyncExitStack() as held:
        network = await _open_network(options, setup, held)
        peer = Peer(setup.identity, _preferences(options, setup), network, options.log)
        peer.files.screen_settings = _screen_settings(options)
        peer.files.watched = setup.comeback and setup.comeback.watched
        lasting_key = setup.identity.key.hex() if setup.names else None
        earlier_phones = setup.comeback and setup.comeback.phones
        household = Household(peer, PhoneSeats(lasting_key, earlier_phones))
        screen = make_screen(household)
        screen.sharing.save_page = _save_page
        if not options.display.is_json:
            held.callback(_say_how_to_resume, peer, household)
        await held.enter_async_context(peer.running())
        if isinstance(options.autoplay, BotFile):
            await held.enter_async_context(own_bot.playing(peer, options.autoplay))
        for event in network.news() if network else ():
            peer.notify(event)
        await _reach_table(peer, setup, options.phones)
        async with phones.on_demand(household, options.network.bind) as service:
            if options.phones or earlier_phones:
                service.show()
            await screen.run()
        if screen.wants_seat:
            peer.comes_back = True
            served = household.seats.access if household.has_phones else None
            come_back(Comeback(_way_back(peer, setup), screen.wants_seat, peer.node.ledger, served))
        if peer.node.can_be_played_out and peer.look().attended:
            output.write_aside(_("The bots play to the end..."))


async def _open_network(
    options: GameOptions, setup: PeerSetup, held: AsyncExitStack
) -> "Network | None":
    if setup.access is None:
        return None
    from p2pludo.cli.game import listening  # slow to import, and not needed at one keyboard

    start = setup.start
    typed, saved = (start.at, start.saved) if isinstance(start, Resumption) else ((), None)
    network = listening.network(options.network, setup.identity, setup.access, typed, saved)
    network.is_host = isinstance(start, Plan)
    await listening.publish(options.network, network, held)
    return network


def _preferences(options: GameOptions, setup: PeerSetup) -> Preferences:
    return Preferences(
        setup.names,
        setup.numbered,
        screens.pace_of(options.display),
        OWN_BOT if isinstance(options.autoplay, BotFile) else options.autoplay,
        bool(options.display.manual_roll),
        is_attended(options),
        spectator_name=setup.spectator_name,
        has_network=setup.access is not None,
    )


def _screen_settings(options: GameOptions) -> ScreenSettings | None:
    """The screen settings to save. None under JSON, so that a script keeps a person's intact."""
    shown = options.display
    if shown.is_json:
        return None
    is_read_aloud = shown.screen_reader and shown.ui != "full"
    screen = "reader" if is_read_aloud else "plain" if shown.ui == "plain" else None
    by_hand = bool(shown.manual_roll) and is_attended(options)
    return ScreenSettings(language.in_use(), screen, shown.ascii, by_hand)


def _say_how_to_resume(peer: Peer, household: Household) -> None:
    if peer.saved and (game := peer.saved.bookmark).resumable:
        # Without an id, `resume` takes any real game before a practice game.
        command = f"p2pludo resume {game.game[:8]}" if game.practice else "p2pludo resume"
        command += " --phones" * household.has_phones
        output.write_aside(_("The game is saved. To continue it: {command}", command=command))


def _save_page(ledger: Chronicle, analysis: Analysis) -> Path:
    from p2pludo.ui.web.page import page  # few games need it, and the first board should not wait

    return exports.write_page(ledger.state.id, page(ledger, analysis))


async def _reach_table(peer: Peer, setup: PeerSetup, has_phones: bool) -> None:
    match setup.start:
        case Plan() as plan:
            peer.host(plan, awaits_phones=has_phones and not plan.start)
        case Address() as address:
            await peer.join(address)
        case Door() as door:
            _say_looking()  # it may take ten seconds to find that nobody is there
            await peer.knock(door)
        case Resumption(older=older) if older:
            peer.reunite(older)
        case Resumption(charter, log):
            if not charter.signatures:
                _say_looking()
            peer.resume(charter, log.parts(0) if isinstance(log, Ledger) else ())
    if setup.comeback:
        await peer.catch_up()
        peer.command(setup.comeback.wish)


def _way_back(peer: Peer, setup: PeerSetup) -> Address | Door:
    """Where a spectator calls for a seat: a linked player, as the one dialled may have left."""
    assert peer.network and isinstance(setup.start, Address | Door)
    known = peer.network.access().addresses
    linked = [text for key in peer.network.mesh.connections for text in known.get(key.hex(), ())]
    is_direct = isinstance(setup.start, Address) and linked
    return Address.parse(linked[0]) if is_direct else setup.start


def _say_looking() -> None:
    if terminal.is_there():
        output.write_aside(_("Looking for the table..."))


@contextmanager
def _with_advice_for_latecomers(way: object, access: TableAccess | None) -> Iterator[None]:
    """If the table at `way` is full or already playing, add the `watch` command to the error."""
    try:
        yield
    except (Problem, ExceptionGroup) as error:
        line = access and _watch_line(way, access)
        if line and _holds(error, REFUSALS["running"]):
            raise Problem(
                "That game is already running. You can look on, and take a seat in the next, "
                "with: {line}",
                line=line,
            ) from None
        if line and _holds(error, REJECTIONS["full"]):
            raise Problem(
                "The table is full. Ask the host for a seat, or look on with: {line}", line=line
            ) from None
        raise


def _holds(error: Exception, problem: Problem) -> bool:
    return ExceptionGroup("", [error]).subgroup(lambda one: one is problem) is not None


def _watch_line(way: object, access: TableAccess) -> str | None:
    if isinstance(way, Address):
        return invite.join_line(way, access.code, "watch")
    if access.table_door is None:
        return None
    relays = tuple(map(parse_relay, access.relays))
    words = WordInvitation(access.table_door, access.code)
    return invite.words_line(words, to_be_named(relays), "watch")

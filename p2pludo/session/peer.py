"""The running peer: drives the `Node`, which is the protocol's state machine and does no I/O.

The peer feeds the node, and carries out the effects that it returns: disk first, then the rest.
"""

import logging
import secrets
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import trio

from p2pludo.net.access import TableAccess
from p2pludo.net.address import Address
from p2pludo.net.relays.doors import Door
from p2pludo.problem import Problem
from p2pludo.protocol import events
from p2pludo.protocol.commands import Command, Pause, Quit, Ready, Rematch, Skip
from p2pludo.protocol.effects import Begin, Drop, Effect, Reserve, Send, Stop
from p2pludo.protocol.events import Event, LobbyView, Over
from p2pludo.protocol.node import REFUSALS, Node
from p2pludo.protocol.room.context import Preferences
from p2pludo.protocol.timeouts import LOBBY_SILENCE, TICK
from p2pludo.protocol.wire.charter import SignedCharter
from p2pludo.protocol.wire.claims import Plan
from p2pludo.protocol.wire.codec import encode
from p2pludo.protocol.wire.crypto import Identity, Key
from p2pludo.protocol.wire.messages import Message, Steps
from p2pludo.session.game_files import GameFiles
from p2pludo.session.session import Session, Snapshot
from p2pludo.store import acquaintances
from p2pludo.store.games.saved_game import SavedGame

if TYPE_CHECKING:  # a game at one keyboard does without all that it imports
    from p2pludo.net.network import Network
    from p2pludo.store.games.older_game import OlderGame

LINGER = 5.0
"""How long a peer that quits stays while it is needed. That is long enough to finish a draw,
and for two statuses from a neighbour that lacks the end of the game."""

PLAYING_OUT = 60.0
"""How long a person who quits waits for the bots to finish. A script waits for `LINGER` at most."""

_SEATING = LOBBY_SILENCE + 5  # long enough for a lobby to pass to a new host
_KNOCKS = 12  # tries through a relay; each may reach another player, and only one may have room
_FAILED_SAVE = (Problem, OSError)
_PRECISION = 0.001  # seconds; the alarm is not moved up by less than this

# The events that go to the debug log. They hold only names and numbers: no key, code or chat.
_TABLE_NEWS = (
    events.Away,
    events.Back,
    events.Removed,
    events.Left,
    events.Seated,
    events.Asked,
    events.Declined,
    events.NewHost,
    events.Cheated,
    events.Unwitnessed,
    events.Stalled,
    events.Waiting,
    events.Paused,
    events.KickWanted,
    events.Confirm,
    events.Rewound,
    events.SplitOff,
    events.Forked,
)

_log = logging.getLogger(__name__)
_trace = logging.getLogger("p2pludo.protocol").info


class Peer(Session):
    """One program's part in a table. With no `network`, the game is at one keyboard."""

    def __init__(
        self,
        identity: Identity,
        preferences: Preferences,
        network: "Network | None" = None,
        log: Path | None = None,
    ) -> None:
        self.node = Node(identity, preferences, trio.current_time(), secrets.token_bytes, _trace)
        self.network = network
        self.files = GameFiles(self.node, log)
        self.comes_back = False  # a spectator is leaving in order to return as a player
        self._listeners: list[Callable[[Event], None]] = []
        self._new_keys: tuple[str, ...] = ()  # as of the last change in the lobby
        self._alarm = trio.CancelScope()
        self._watchers = trio.lowlevel.ParkingLot()  # the tasks that wait in `_until`
        self._leaving = False  # the screen is closed
        self._gone = False  # nothing more is saved or sent
        self._refusals: list[Problem] | None = None  # those for lack of room, kept during `knock`
        if network and network.relaying:
            network.relaying.tell = self._announce

    @property
    def saved(self) -> SavedGame | None:
        return self.files.saved

    @property
    def log(self) -> Path | None:
        return self.saved.log.path if self.saved else None

    # What a screen may do.

    def look(self) -> Snapshot:
        node, view = self.node, self.node.view()
        if isinstance(view, LobbyView):
            view = replace(view, new_keys=self._new_keys)
        preferences = node.preferences
        return Snapshot(
            view,
            node.ledger,
            self.log,
            node.routes,
            preferences.pace,
            bool(preferences.autoplay),
            self.network.invitation if self.network and self.network.mesh.bound else None,
            preferences.attended,
            preferences.watching,
            preferences.auto,
            node.spectators,
            self.files.winners,
            node.choice,
            node.people,
        )

    def command(self, command: Command) -> None:
        if isinstance(command, Ready | Rematch) and self._is_cut_off():
            refusal = Problem("You have left that table. To play again, host or join a new one.")
            self._announce(events.Failed(refusal))
            return
        self.node.command(trio.current_time(), command)
        self._run_effects()

    def subscribe(self, listener: Callable[[Event], None]) -> None:
        self._listeners.append(listener)

    # What the command line does.

    def notify(self, event: Event) -> None:
        for listener in self._listeners:
            listener(event)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Serve the table for as long as this block runs, then say goodbye to it."""
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._keep_time)
                nursery.start_soon(self._keep_files)
                if self.network:
                    self.network.mesh.start(nursery, self)
                    nursery.start_soon(self._keep_links, self.network)
                    nursery.start_soon(self._keep_addresses, self.network)
                is_interrupted = True
                try:
                    yield
                    is_interrupted = False
                finally:
                    await self._leave(is_interrupted)
                nursery.cancel_scope.cancel()
        finally:
            if self.saved:
                self.saved.close()

    def host(self, plan: Plan, awaits_phones: bool = False) -> None:
        """Open a lobby. If nobody else can come, by link or by phone, the game begins at once."""
        self.node.open_lobby(plan, ready=not (self.network or awaits_phones))
        self._run_effects()

    async def join(self, address: Address) -> None:
        """Return once this peer has its seat, or its view of the table."""
        assert self.network
        await self.network.dial(address)
        with trio.move_on_after(_SEATING):
            await self._until(self.node.view)
            return
        raise Problem("The table at {address} does not let you in. Try again.", address=address)

    async def knock(self, door: Door) -> None:
        """Like `join`, but through the table's *door*, which is its meeting place on a relay.

        Any of the players may answer there, so a refusal for lack of room leads to another try.
        """
        assert self.network and self.network.relaying
        self._refusals = []
        for _ in range(_KNOCKS):
            link = await self.network.relaying.knock(door)
            with trio.move_on_after(_SEATING) as seating:
                await self._until_seated_or_unlinked(self.network, link.key)
            if self.node.view():
                self._refusals = None
                return
            if seating.cancelled_caught:
                break
        raise next(iter(self._refusals), Problem("That table does not let you in. Try again."))

    async def catch_up(self) -> None:
        """Wait, for a limited time, until this peer has the steps that the players have."""
        with trio.move_on_after(_SEATING):
            await self._until(lambda: self.node.is_up_to_date)

    def resume(self, charter: SignedCharter, more: Iterable[Steps] = ()) -> None:
        """Go on with a game. `more` is a log of it from elsewhere.

        If this peer died before it had the others' signatures, it waits for them to send those.
        """
        if not charter.signatures:
            self.files.unsigned = charter
            return
        self._begin(charter)
        self.node.merge(more)
        self._run_effects()

    def reunite(self, older: "OlderGame") -> None:
        """Go on with a game from before an upgrade, as a new game from its position."""
        self.files.older = older
        self.node.reunite(older.best_log)
        self._run_effects()

    # What the links do.

    def link_up(self, key: Key) -> None:
        _log.info("Linked to %s.", self._name_of(key))
        if self.network:
            self.node.listens_at(self.network.own_addresses(), self.network.own_door())
        relayed = self.network is not None and self.network.mesh.is_relayed(key)
        self.node.link_up(trio.current_time(), key, relayed)
        self._run_effects()

    def link_down(self, key: Key) -> None:
        _log.info("Lost the link to %s.", self._name_of(key))
        self.node.link_down(key)
        self._run_effects()

    def receive(self, key: Key, message: Message) -> None:
        self.node.receive(trio.current_time(), key, message)
        self._run_effects()

    def is_unseated(self, key: Key) -> bool:
        if ledger := self.node.ledger:
            return key not in ledger.state.charter.keys and key not in self.node.players
        return bool(players := self.node.players) and key not in players

    def steps(self) -> int:
        return ledger.state.length if (ledger := self.node.ledger) else 0

    def _name_of(self, key: Key) -> str:
        view = self.node.view()
        names = (seat.name for seat in (view.seats if view else ()) if seat.key == key)
        return next(names, "a peer with no known seat")

    def _run_effects(self) -> None:
        """Carry out the node's effects. All of a batch is written before any of it is sent."""
        while not self._gone and (effects := self.node.take_effects()):
            try:
                self.files.write(effects)
                for effect in effects:
                    self._carry_out(effect)
            except _FAILED_SAVE:
                self._gone = True  # what it could not save must never be sent
                raise
        self._watchers.unpark_all()
        due = trio.current_time() + self.node.next_tick_in
        if due < self._alarm.deadline - _PRECISION:  # between ticks, the alarm only moves up
            self._alarm.deadline = due

    def _carry_out(self, effect: Effect) -> None:
        match effect:
            case Send(to, message) if self.network:
                self.network.mesh.send(to, encode(message))
            case Drop(link) if self.network:
                self.network.mesh.drop(link)
            case Reserve(charter) if access := self._access():
                self.files.note_unsigned(charter, access)
            case Begin(charter):
                self._begin(charter)
            case Stop(problem) if self._refusals is not None and problem is REFUSALS["crowded"]:
                self._refusals.append(problem)
            case Stop(problem):
                raise problem
            case Event():
                self._announce(effect)

    def _announce(self, event: Event) -> None:
        if isinstance(event, LobbyView):
            event = acquaintances.with_new_keys(event)
            self._new_keys = event.new_keys
        elif isinstance(event, _TABLE_NEWS):
            _log.info("%s", event)
        elif isinstance(event, Over):
            _log.info("The game is over at step %d.", self.steps())
        if not self._leaving or isinstance(event, Over):
            self.notify(event)

    def _begin(self, charter: SignedCharter) -> None:
        was_paused = self.files.older and self.files.older.is_paused
        saved = self.files.open(charter, self._access())
        self.node.begin(charter, saved.journal.records)
        self.node.merge(saved.logged(self.node.ledger))
        if was_paused:
            self.node.command(trio.current_time(), Pause())
        _log.info("Game %s is open at step %d.", charter.game.hex()[:8], self.steps())

    def _access(self) -> TableAccess | None:
        """How to reach the other players, with the addresses that they have signed by now."""
        if self.network is None:
            return None
        self.network.learn(self.node.addresses(), self.node.doors())
        return self.network.access()

    async def _keep_time(self) -> None:
        while True:
            self._alarm = trio.move_on_after(self.node.next_tick_in)
            with self._alarm:
                await trio.sleep_forever()
            self.node.tick(trio.current_time())
            self._run_effects()

    async def _keep_files(self) -> None:
        while True:
            await trio.sleep(TICK)
            self._put_files_back()

    def _put_files_back(self) -> None:
        if not self._gone:
            try:
                self.files.keep_in_place()
            except _FAILED_SAVE:
                self._gone = True  # it may have no journal now, or the seat may be another's
                raise

    def _is_cut_off(self) -> bool:
        """Whether the game has other players, but was resumed with no way to reach them."""
        ledger = self.node.ledger
        return not self.network and ledger is not None and len(ledger.state.charter.keys) > 1

    async def _keep_links(self, network: "Network") -> None:
        async with trio.open_nursery() as calls:
            while not self._gone:
                self.files.remember(self._access())
                unsigned = self.files.unsigned
                sought = self.node.sought or (unsigned.terms.keys if unsigned else ())
                network.redial(calls, sought, self.node.preferences.watching)
                await trio.sleep(TICK)

    async def _keep_addresses(self, network: "Network") -> None:
        """Tell the players and the person when this machine or its router has a new address."""
        while network.mesh.bound:
            await network.until_addresses_may_have_changed()
            if network.mesh.connections:
                self.node.listens_at(network.own_addresses(), network.own_door())
            for event in network.news(is_inviting=isinstance(self.node.view(), LobbyView)):
                self._announce(event)

    async def _leave(self, is_interrupted: bool) -> None:
        if self._gone or not self.node.has_arrived:
            return
        self._leaving = True
        await self._play_out()
        with trio.move_on_after(LINGER):
            await self._until(lambda: not self.node.is_needed())
        may_return = is_interrupted and bool(self.network and self.network.mesh.connections)
        self.command(Quit(self.comes_back))
        with trio.move_on_after(LINGER):
            await self._until(lambda: not self.node.is_leaving)
        self._put_files_back()
        self._gone = True
        self.files.note_leaving(self._access(), may_return)
        if self.network:
            await self.network.mesh.leave()

    async def _play_out(self) -> None:
        """If only bots still race, skip to the end and wait for it, so that the game finishes."""
        if self.node.can_be_played_out:
            self.command(Skip())
            with trio.move_on_after(PLAYING_OUT if self.look().attended else LINGER):
                await self._until(lambda: not self.node.can_be_played_out)

    async def _until_seated_or_unlinked(self, network: "Network", key: Key) -> None:
        async def end_once_seated() -> None:
            await self._until(self.node.view)
            nursery.cancel_scope.cancel()

        async with trio.open_nursery() as nursery:
            nursery.start_soon(end_once_seated)
            await network.mesh.until_unlinked(key)
            nursery.cancel_scope.cancel()

    async def _until(self, condition: Callable[[], object]) -> None:
        """Wait until `condition` holds. It is checked after each run of the node's effects."""
        while not condition():
            await self._watchers.park()

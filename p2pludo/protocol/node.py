"""One peer's whole state machine. Commands, messages and time go in; effects come out.

    node = Node(identity, preferences, now, entropy)
    node.receive(now, link, message)
    for effect in node.take_effects(): ...
    # and call node.tick(now) once node.next_tick_in seconds have passed

A *room* is a lobby or a table. A link is known by the key at its other end. The *driver* is whoever
makes these calls and carries out the effects: the running peer, or the simulator. `trace` is given
sentences for a debug log.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from p2pludo import bots
from p2pludo.problem import Problem
from p2pludo.protocol.commands import Auto, Command, Pace, Quit, Ready, Say
from p2pludo.protocol.effects import Begin, Effect, Stop
from p2pludo.protocol.events import Choice, Failed, Started
from p2pludo.protocol.gallery import GALLERY, Gallery
from p2pludo.protocol.lobby import plans
from p2pludo.protocol.lobby.lobby import Lobby
from p2pludo.protocol.lobby.reunion import OlderLog, Reunion, reunion_id
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.room.context import Clock, Context, Neighbour, Preferences, Trace, no_trace
from p2pludo.protocol.table.table import Table
from p2pludo.protocol.timeouts import PULSE_DUE, RELAYED_PING_INTERVAL, TICK
from p2pludo.protocol.views import Route, View
from p2pludo.protocol.wire import crypto
from p2pludo.protocol.wire.charter import SignedCharter
from p2pludo.protocol.wire.claims import Plan, Pulse, Watching
from p2pludo.protocol.wire.crypto import NO_HASH, Hash, Identity, Key
from p2pludo.protocol.wire.errors import Illegal, Malformed, TooNew
from p2pludo.protocol.wire.messages import (
    Message,
    OlderSteps,
    Ping,
    Record,
    Refusal,
    Said,
    Status,
    Steps,
)

REFUSALS = {
    "running": Problem("That game is already running. You can look on with: p2pludo watch"),
    "unwitnessed": Problem("That table went on without you, unwitnessed."),
    "crowded": Problem("That table has no room for another spectator."),
    "newer": Problem("That table has a rule that needs a newer p2pludo. Upgrade, and try again."),
}
MAX_SPECTATORS = 50
MAX_UNSEATED = MAX_SPECTATORS + 10
"""Links to peers that have no seat, with room for newcomers to the lobby."""

MAX_RELAYED_SPECTATORS = 2
MAX_RELAYED_UNSEATED = MAX_RELAYED_SPECTATORS + 1
"""The limits for links through relays, of which a peer holds only a few."""


class Node:
    def __init__(
        self,
        identity: Identity,
        preferences: Preferences,
        now: float,
        entropy: Callable[[int], bytes],
        trace: Trace = no_trace,
    ) -> None:
        self.context = Context(identity, preferences, Clock(now), entropy, trace=trace)
        self.room: Lobby | Table | None = None
        self.table: Table | None = None  # the latest table; it still answers after its game is over
        self.gallery = Gallery(self.context, self._seat_names)
        self._next_status = 0.0
        self._has_quit = False
        self._beginning = False  # the driver was asked for a journal, and has yet to call `begin`

    # What the driver and the screens ask.

    @property
    def next_tick_in(self) -> float:
        """The seconds until `tick` is due."""
        clock = self.context.clock
        return max(0.0, clock.alarm - clock.now)

    @property
    def me(self) -> Key:
        return self.context.me

    @property
    def preferences(self) -> Preferences:
        return self.context.preferences

    @property
    def has_arrived(self) -> bool:
        """Whether this peer is in a lobby or at a table."""
        return self.room is not None

    @property
    def has_seat(self) -> bool:
        """Whether this peer is a player in the latest game, and has not left it for good."""
        return self.table is not None and self.table.is_member

    @property
    def is_up_to_date(self) -> bool:
        """False at a table for as long as this peer may lack steps that the players have."""
        return not isinstance(self.room, Table) or self.room.is_up_to_date

    @property
    def choice(self) -> Choice | None:
        """The move or roll that is due at this keyboard, from a person or from their own bot."""
        return self.table.choice if self.table else None

    @property
    def ledger(self) -> Ledger | None:
        return self.table.ledger if self.table else None

    @property
    def players(self) -> tuple[Key, ...]:
        return self.room.players if self.room else ()

    @property
    def people(self) -> tuple[str, ...]:
        """The people at this keyboard who play. After a game, those who would play a rematch."""
        if isinstance(self.room, Table):
            return tuple(s.name for s in self.room.ledger.state.seating.seats if s.key == self.me)
        return self.room.people if self.room else ()

    @property
    def sought(self) -> tuple[Key, ...]:
        """The peers to link to: the players, and any who have vanished from the lobby."""
        return self.players + (self.room.vanished if isinstance(self.room, Lobby) else ())

    @property
    def awaits_signatures(self) -> bool:
        """Whether the charter that this peer last signed could still begin a game."""
        room = self.room
        return isinstance(room, Lobby) and bool(room.plan and room.signing.has_signed(room.plan))

    @property
    def can_be_played_out(self) -> bool:
        return isinstance(self.room, Table) and self.room.can_be_played_out

    @property
    def is_leaving(self) -> bool:
        """Whether the person has quit, and this peer must finish a draw before it can leave."""
        return isinstance(self.room, Table) and self.room.is_leaving

    def take_effects(self) -> list[Effect]:
        effects, self.context.effects = self.context.effects, []
        return effects

    def view(self) -> View | None:
        if isinstance(self.room, Lobby) and not self.room.dormant:
            return self.room.view()
        return self.table.view() if self.table else None

    def routes(self) -> dict[Key, Route]:
        return self.room.gossip.routes(self.players) if self.room else {}

    def spectators(self) -> Sequence[str]:
        return self.gallery.names()

    def addresses(self) -> dict[Key, tuple[str, ...]]:
        """Where the other players say that they listen."""
        return {key: pulse.addresses for key, pulse in self._others_pulses().items()}

    def doors(self) -> dict[Key, str]:
        """The secrets by which the other players say that they can be called through a relay."""
        return {key: pulse.door for key, pulse in self._others_pulses().items() if pulse.door}

    def is_needed(self) -> bool:
        """Whether to delay quitting, for a neighbour who lacks the end of the game."""
        if isinstance(self.room, Table):
            return False
        return self.table is not None and any(
            neighbour.status and neighbour.status.room == self.table.gossip.room
            for neighbour in self.context.neighbours.values()
        )

    # What the driver tells.

    def open_lobby(self, plan: Plan, ready: bool = False) -> None:
        self._enter(Lobby(self.context, self.context.entropy(32), plan))
        if ready and self.room:
            self.room.command(Ready())
        self._update()

    def reunite(self, log: OlderLog) -> None:
        """Meet the players of an unfinished older game, in order to continue it."""
        self._enter(Reunion(self.context, log))
        self._update()

    def begin(self, charter: SignedCharter, records: Sequence[Record]) -> None:
        """Sit down at a game, with what its journal holds."""
        context, lobby = self.context, self.room
        # An empty journal is complete only if this run signed the charter. Otherwise it was lost.
        is_new = not records and isinstance(lobby, Lobby) and charter.game in lobby.signing.signed
        table = Table(context, charter, records, is_new, self.gallery.sits)
        terms = table.ledger.state.charter
        if not terms.has_known_bots and len(terms.keys) > 1 and context.me in terms.keys:
            context.emit(
                Stop(Problem("This game needs version {version} of the bots.", version=terms.bots))
            )
            return
        self.table, self._beginning = table, False
        context.emit(Started(charter.game, terms))
        context.send(charter, to=context.neighbours)
        self._enter(table)
        self._update()

    def merge(self, parts: Iterable[Steps]) -> None:
        """Take in a log of this game that came as a file."""
        for part in parts:
            if isinstance(self.room, Table):
                self.room.adopt(None, part)
                self._move_on()

    def listens_at(self, addresses: tuple[str, ...], door: str | None = None) -> None:
        """Set where others can reach this peer. Its next pulse announces that."""
        self.context.addresses, self.context.door = addresses, door

    def link_up(self, now: float, link: Key, relayed: bool = False) -> None:
        context = self.context
        context.clock.advance(now)
        context.neighbours.pop(link, None)
        if isinstance(self.room, Table) and self.room.refuse_if_left_behind(link):
            return
        context.neighbours[link] = Neighbour(heard=context.clock.now, relayed=relayed)
        players = self.players
        unseated = [n for key, n in context.neighbours.items() if key not in players]
        if link not in players and _are_too_many(unseated, MAX_UNSEATED, MAX_RELAYED_UNSEATED):
            context.refuse(link, Refusal("crowded"))
            return
        self._greet([link])
        self.gallery.greet(link)

    def link_down(self, link: Key) -> None:
        self.context.neighbours.pop(link, None)

    def receive(self, now: float, link: Key, message: Message) -> None:
        """Take in a message. One that no honest peer would send ends its link."""
        self.context.clock.advance(now)
        if neighbour := self.context.neighbours.get(link):
            neighbour.heard = self.context.clock.now
            try:
                self._receive(link, neighbour, message)
            except (Illegal, Malformed) as cause:
                self.context.trace(f"Closing a link for a bad message: {cause.template}.")
                self.context.drop(link)
                if isinstance(cause, TooNew) and self._is_newcomer():
                    self.context.emit(Stop(cause))
            self._move_on()

    def command(self, now: float, command: Command) -> None:
        self.context.clock.advance(now)
        try:
            self._carry_out(command)
        except Problem as problem:
            self.context.emit(Failed(problem))
        self._move_on()

    def tick(self, now: float) -> None:
        clock = self.context.clock
        clock.advance(now)
        clock.alarm = clock.now + TICK
        if clock.now >= self._next_status:
            self._next_status = clock.now + PULSE_DUE
            self._greet(self.context.neighbours)
        if self.room:
            self.gallery.update()
        self._update()

    def _carry_out(self, command: Command) -> None:
        context, preferences = self.context, self.context.preferences
        if self.room is None:
            raise Problem("You are not at a table yet.")
        has_left = isinstance(self.room, Table) and not self.room.is_member
        match command:
            case Say(text) if preferences.spectator_name or self._is_latecomer():
                self.gallery.say(text)
            case Quit(to_play):
                self._has_quit = True
                self.gallery.leave(to_play)
                (room := self.room).command(command)
                self._move_on()
                if self.room is not room:  # the game had ended, and only its playback was left
                    self.room.command(command)
            case Pace(seconds) if not preferences.watching:
                context.preferences = replace(preferences, pace=seconds)
                self.room.update()
            case Auto(level) if not (preferences.watching or has_left):
                context.preferences = replace(preferences, auto=level and bots.read_level(level))
                self.room.update()
            case _:
                self.room.command(command)

    def _others_pulses(self) -> dict[Key, Pulse]:
        pulses = {key: self.room.gossip.pulse_of(key) for key in self.players if self.room}
        return {key: pulse for key, pulse in pulses.items() if pulse and key != self.context.me}

    def _seat_names(self) -> list[str]:
        view = self.view()
        return [seat.name for seat in view.seats] if view else []

    def _receive(self, link: Key, neighbour: Neighbour, message: Message) -> None:
        room = self.room
        match message:
            case Said(statement) if room and statement.game == room.gossip.room:
                room.hear(link, statement)
            case Said(statement) if statement.game == GALLERY:
                if self.gallery.hear(link, statement) and room:
                    room.update()  # the spectator may ask for a seat
            case Steps() if isinstance(room, Table):
                room.adopt(link, message)
            case OlderSteps() if isinstance(room, Reunion):
                room.adopt(link, message)
            case Status():
                before, neighbour.status = neighbour.status, message
                # The neighbour has changed rooms, and so may have ignored this peer's last status.
                if before and before.room != message.room:
                    self._greet([link])
                self._answer(link, message)
            case SignedCharter():
                self._consider(message)
            case Ping(milliseconds, is_echo=False):
                self.context.send(Ping(milliseconds, is_echo=True), to=[link])
            case Ping(milliseconds):
                neighbour.delay = max(0.0, self.context.clock.now - milliseconds / 1000)
            case Refusal("unwitnessed") if isinstance(room, Table):
                room.hear_split(link)
            case Refusal("crowded") if self.players:
                pass  # this peer has been let in before, and another player may have room
            case Refusal("newer") if self._is_host(link):  # only the host can have set such a rule
                self.context.emit(Stop(REFUSALS["newer"]))
            case Refusal("forked"):
                if isinstance(room, Table):
                    room.hear_of_fork(link)
            case Refusal(reason) if self._is_newcomer():
                self.context.emit(Stop(REFUSALS[reason]))

    def _answer(self, link: Key, status: Status) -> None:
        room, table = self.room, self.table
        if status.watching and self._has_too_many_spectators():
            self.context.refuse(link, Refusal("crowded"))
        elif room is None and status.tip is None and status.room != NO_HASH:
            self._enter(Lobby(self.context, status.room))
        elif room and status.room == room.gossip.room:
            room.answer(link, status)
        elif table and status.room == table.gossip.room:
            table.answer(link, status)
        elif table and self._has_come_for(table, status):
            is_known = status.watching or link in table.ledger.state.charter.keys
            if is_known or (table is room and _may_wait_at(table, status)):
                self.context.send(table.ledger.charter, to=[link])
            elif table is room:
                self.context.refuse(link, Refusal("running"))

    def _has_too_many_spectators(self) -> bool:
        spectators = [n for n in self.context.neighbours.values() if n.status and n.status.watching]
        return _are_too_many(spectators, MAX_SPECTATORS, MAX_RELAYED_SPECTATORS)

    def _has_come_for(self, table: Table, status: Status) -> bool:
        """Whether a neighbour in another room is looking for this table's game.

        After the game, that is a neighbour with no room yet, until someone here wants a rematch.
        During the game it is anyone who has not already moved on to the rematch's lobby.
        """
        if isinstance(self.room, Lobby):
            return self.room.dormant and status.room == NO_HASH
        return status.room != _rematch_id(table)

    def _consider(self, charter: SignedCharter) -> None:
        """Begin the game of a charter that a neighbour has sent, if it is meant for this peer.

        It is if this peer has no room yet, has signed the charter, or its lobby gives way to it.
        """
        room = self.room
        if isinstance(room, Table) or (self.table and self.table.gossip.room == charter.game):
            return
        terms = charter.open()
        if room is None or charter.game in room.signing.signed or room.gives_way_to(terms):
            self._ask_to_begin(charter)

    def _is_latecomer(self) -> bool:
        """Whether the people here came to play at a running game, and have had no seat in it."""
        room, wants_to_play = self.room, not self.context.preferences.watching
        return (
            wants_to_play
            and isinstance(room, Table)
            and self.me not in room.ledger.state.charter.keys
        )

    def _as_spectator(self) -> Watching | None:
        """This peer's wish for the gallery, if it watches or waits for a seat. Otherwise None."""
        room, preferences = self.room, self.context.preferences
        if room is None or self._has_quit:
            return None
        if preferences.spectator_name:
            return Watching(preferences.spectator_name)
        if not isinstance(room, Table):
            return None
        if room.sit:
            return Watching(room.sit.claim.name, room.sit)
        # Until it has the whole log, this peer may be a player who has lost their files.
        if self._is_latecomer() and (self.gallery.is_visiting or room.is_up_to_date):
            return Watching(preferences.names[0])
        return None

    def _is_newcomer(self) -> bool:
        return self.table is None and self.context.me not in self.players

    def _is_host(self, key: Key) -> bool:
        """Whether this peer is in a lobby, and `key` is the host of it."""
        return isinstance(self.room, Lobby) and bool(self.room.plan and self.room.plan.host == key)

    def _ask_to_begin(self, charter: SignedCharter) -> None:
        if not self._beginning:
            self._beginning = True
            self.context.emit(Begin(charter))

    def _enter(self, room: Lobby | Table) -> None:
        self.room = room
        self.context.clock.paused = False
        self._greet(self.context.neighbours)

    def _greet(self, links: Iterable[Key]) -> None:
        context, links = self.context, tuple(links)
        roomless = Status(NO_HASH, None, (), context.preferences.watching)
        context.send(self.room.status() if self.room else roomless, to=links)
        context.send(Ping(int(context.clock.now * 1000), is_echo=False), to=self._to_ping(links))

    def _to_ping(self, links: Iterable[Key]) -> Iterator[Key]:
        now = self.context.clock.now
        for link in links:
            neighbour = self.context.neighbours[link]
            if not neighbour.relayed or now >= neighbour.next_ping:
                neighbour.next_ping = now + RELAYED_PING_INTERVAL
                yield link

    def _update(self) -> None:
        if self.room:
            self.room.update()
        self._move_on()

    def _move_on(self) -> None:
        """Change rooms if the charter is signed or the game over, and enter or quit the gallery."""
        room = self.room
        if isinstance(room, Lobby) and room.charter:
            self._ask_to_begin(room.charter)
        elif isinstance(room, Table) and room.is_over:
            state = room.ledger.state
            plan = plans.rematch(state)
            self._enter(Lobby(self.context, _rematch_id(room), plan, dormant=True, last_game=state))
        if wish := self._as_spectator():
            self.gallery.visit(wish)
        else:
            self.gallery.leave(to_play=True)


def _may_wait_at(table: Table, status: Status) -> bool:
    """Whether a peer without a seat is let in at a running table, to ask for a bot's seat.

    The peer must come from no room, or from the reunion of the game that this one continues.
    """
    state = table.ledger.state
    continues = state.charter.start and state.charter.start.continues
    comes_from = (NO_HASH, reunion_id(continues)) if continues else (NO_HASH,)
    return status.room in comes_from and any(seat.bot for seat in state.seating.seats)


def _are_too_many(neighbours: Sequence[Neighbour], most: int, most_relayed: int) -> bool:
    return len(neighbours) > most or sum(n.relayed for n in neighbours) > most_relayed


def _rematch_id(table: Table) -> Hash:
    return crypto.digest("rematch", table.gossip.room)

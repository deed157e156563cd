"""Real nodes on simulated links, disks and clocks. One seed replays everything."""

import heapq
import itertools
import random
from collections import deque
from operator import attrgetter

from p2pludo.protocol import effects, events
from p2pludo.protocol.commands import Answer, Pick, Ready, Roll
from p2pludo.protocol.lobby import plans
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.node import Node
from p2pludo.protocol.room.context import Preferences
from p2pludo.protocol.wire.charter import Settings
from p2pludo.protocol.wire.codec import decode, encode
from p2pludo.protocol.wire.crypto import Identity
from p2pludo.protocol.wire.errors import Malformed
from p2pludo.protocol.wire.messages import Floor, Message, Ping, Said, Steps
from p2pludo.rules import Rules
from tests.simulation.promises import Promise, Promises

DEAD_AFTER = 8  # as a real connection has it
REDIAL = 1


def says(message, kind, author=None):
    """Whether a message or a record is a statement of this kind, perhaps by this peer."""
    return (
        isinstance(message, Said)
        and isinstance(message.statement.claim, kind)
        and (author is None or message.statement.author == author.key)
    )


class Crash(Exception):
    pass


class Peer:
    """A machine: a node while it is up, and a disk that outlasts it."""

    def __init__(self, world, name, **preferences):
        self.world, self.name = world, name
        self.identity = Identity(world.rng.randbytes(32), world.rng.randbytes(32))
        self.key = self.identity.key
        self.preferences = Preferences(**{"names": (name,), "pace": world.pace, **preferences})
        self.drift = 1.0
        self.charter, self.synced, self.unsynced = None, [], []
        self.node = None
        self.events = []
        self.stopped = None  # the problem that ended it
        self.honest = True
        self.said_yes = False  # its person has agreed to go on unwitnessed
        self.consents = set()  # the questions to which its person has said yes
        self.answers = lambda: None  # what its person says to a motion; None for nothing
        self.tamper = lambda to, message: [message]
        self.rig = lambda: None  # changes its table's parts, each time that it sits down
        self.thinks = lambda: 0.3  # the seconds before its person answers; None for never
        self.picks = lambda game: world.rng.choice(game.moves)
        self.fuse = None  # it crashes after so many more effects
        self.frozen_until = 0.0
        self._tick_at = None

    def __repr__(self):
        return self.name

    # The table's private parts, which tests look into, and which cheats tamper with.
    signer = property(attrgetter("table._signer"))
    builder = property(attrgetter("table._builder"))
    reports = property(attrgetter("table._reports"))
    dealing = property(attrgetter("table._dealing"))
    playback = property(attrgetter("table._playback"))
    turns = property(attrgetter("table._turns"))
    view_change = property(attrgetter("table._membership._view_change"))
    detector = property(attrgetter("table._membership._detector"))
    policy = property(attrgetter("table._membership._policy"))
    motions = property(attrgetter("table._membership._motions"))
    pauses = property(attrgetter("table._membership._pauses"))

    @property
    def table(self):
        return self.node.table if self.node else None

    @property
    def state(self):
        return self.table.ledger.state

    @property
    def finished(self):
        return bool(self.table and self.table.is_over)

    def saw(self, kind, **values):
        return [
            event
            for event in self.events
            if isinstance(event, kind) and all(getattr(event, k) == v for k, v in values.items())
        ]

    def start(self):
        if self.node is None:
            self.world.note(f"{self} starts")
            self.node = Node(
                self.identity, self.preferences, self._now, self.world.rng.randbytes, self._trace
            )
            self._tick_at = self.stopped = None
            self.synced += self.unsynced
            self.unsynced = []
            self.call(lambda node, now: self.charter and self._sit_down())

    def crash(self, cleanly=False):
        """Any number of the writes that were not synced is lost."""
        if self.node:
            self.world.note(f"{self} {'quits' if cleanly else 'crashes'}")
            self.node = self.fuse = None
            if not cleanly:
                del self.unsynced[self.world.rng.randint(0, len(self.unsynced)) :]
                self.world.promises.after_crash()
            for other in self.world.peers:
                self.world.disconnect(self, other, noticed=cleanly or self.world.rng.random() < 0.5)

    def lose_journal(self, and_log=False):
        self.world.note(f"{self} loses its journal" + " and its log" * and_log)
        self.synced = [r for r in self.synced if isinstance(r, Steps) and not and_log]
        self.unsynced = []
        self.world.promises.after_loss()

    def restore(self, backup):
        """An earlier copy of `synced` is put back, which the real journal would notice."""
        self.world.note(f"{self} restores a backup")
        self.synced, self.unsynced = [*backup, Floor(None)], []
        self.world.promises.after_loss()

    def ledger_on_disk(self):
        ledger = Ledger(self.charter)
        for record in self.synced + self.unsynced:
            if isinstance(record, Steps):
                ledger.restore(record)
        return ledger

    def do(self, command):
        self.world.note(f"{self} types {command}")

        def carry_out(node, now):
            if command == Answer(yes=True) and (
                question := node.table and node.table.view().question
            ):
                self.said_yes |= isinstance(question, events.Confirm)
                self.consents.add(question)
            node.command(now, command)

        self.call(carry_out)

    def call(self, action):
        """Run an action on the node, then carry out its effects."""
        node, world = self.node, self.world
        if node is None:
            return
        if world.now < self.frozen_until:
            world.at(self.frozen_until, lambda: self.node is node and self.call(action))
            return
        action(node, self._now)
        try:
            while batch := node.take_effects():
                for effect in batch:
                    self._carry_out(effect)
        except Crash:
            self.crash()
            return
        world.promises.after_step(self)
        due = world.now + node.next_tick_in / self.drift + 1e-7
        if self._tick_at is None or due < self._tick_at - 1e-4:
            self._tick_at = due
            world.at(due, lambda: self._tick(node, due))

    @property
    def _now(self):
        return self.world.now * self.drift

    def _sit_down(self):
        self.node.begin(self.charter, self.synced)
        self.rig()

    def _trace(self, sentence):
        self.world.note(f"{self}: {sentence}")

    def _tick(self, node, due):
        if self.node is node and self._tick_at == due:
            self._tick_at = None
            self.call(lambda node, now: node.tick(now))

    def _carry_out(self, effect):
        world = self.world
        if self.fuse is not None:
            self.fuse -= 1
            if self.fuse < 0:
                raise Crash
        match effect:
            case effects.Begin(charter):
                if charter != self.charter:
                    self.charter, self.synced, self.unsynced = charter, [], []
                self._sit_down()
            case effects.Save(record):
                self.unsynced.append(record)
                world.promises.on_save(record)
            case effects.Sync():
                self.synced += self.unsynced
                self.unsynced = []
            case effects.Send(to, message):
                world.promises.before_send(self, message)
                for key in to:
                    for forged in self.tamper(world.by_key[key], message):
                        world.send(self, world.by_key[key], forged)
            case effects.Drop(key):
                world.disconnect(self, world.by_key[key])
            case effects.Stop(problem):
                self.stopped = problem
                raise Crash
            case events.Event():
                self._notice(effect)

    def _notice(self, event):
        self.events.append(event)
        self.world.promises.on_event(self, event)
        if not isinstance(event, events.LobbyView | events.Started | events.Choice):
            fields = (getattr(event, name) for name in event.__match_args__ if name != "game")
            self.world.note(f"{self} sees {type(event).__name__}{tuple(fields)}")
        if isinstance(event, events.Choice) and (delay := self.thinks()):
            moves = event.game.moves
            answer = (
                Pick(moves.index(self.picks(event.game)) + 1, event.number) if moves else Roll()
            )
            self.world.after(delay, lambda: self.do(answer))
        if isinstance(event, events.Asked) and (yes := self.answers()) is not None:
            self.world.after(0.3, lambda: self._answer(event, yes))

    def _answer(self, question, yes):
        if self.table and self.table.view().question == question:
            self.do(Answer(yes))


class Wire:
    """One TCP connection: in order, and dead to an end that hears nothing for a while."""

    def __init__(self, now, ends):
        self.open = set(ends)
        self.heard = dict.fromkeys(ends, now)
        self.arrival = dict.fromkeys(ends, now)


class World:
    def __init__(self, players, seed=0, settings=None, bots=(), pace=1.0, size=0, **preferences):
        self.seed, self.rng, self.pace = seed, random.Random(seed), pace
        self.now = 0.0
        self.delay = lambda: 0.02
        self.repeats = 0.0  # the chance that a message arrives twice
        self.relayed = False  # new links run through a relay, where a node is more sparing
        self.blocked = set()  # (sender, receiver): nothing passes, and no link comes about
        self.loses = lambda sender, receiver, message: False
        self.transcript = deque(maxlen=400)
        self.peers, self.by_key = [], {}
        self.promises = Promises(self)
        self._agenda, self._order, self._wires = [], itertools.count(), {}
        self._encoded = None, None
        for name in "ABCDEF"[:players]:
            self.add(name, **preferences)
        host = self.peers[0]
        plan = plans.first_plan(host.key, [host.name], settings or Settings(Rules()), size, bots)
        host.call(lambda node, now: node.open_lobby(plan))
        self._keep_links()

    def __iter__(self):
        return iter(self.peers)

    def add(self, name, **preferences):
        peer = Peer(self, name, **preferences)
        self.peers.append(peer)
        self.by_key[peer.key] = peer
        peer.start()
        return peer

    def note(self, text):
        self.transcript.append((self.now, text))

    def report(self):
        lines = (f"{time:8.3f}  {text}" for time, text in self.transcript)
        return "\n".join([*lines, f"seed {self.seed}"])

    # Time.

    def at(self, time, action):
        heapq.heappush(self._agenda, (time, next(self._order), action))

    def after(self, seconds, action):
        self.at(self.now + seconds, action)

    def run(self, seconds, until=lambda: False):
        """Let time pass. True if `until` came true meanwhile."""
        end = self.now + seconds
        while not until():
            if self._agenda[0][0] > end:
                self.now = end
                return False
            self.now, _, action = heapq.heappop(self._agenda)
            action()
        return True

    def until(self, condition, within=60):
        assert self.run(within, condition), f"{self.report()}\nnot within {within} s"

    def seated(self):
        def all_here():
            views = [peer.node.view() for peer in self.peers if peer.node]
            return all(view and view.seats == views[0].seats for view in views)

        self.until(all_here)
        self.run(1)
        return self

    def begin(self):
        self.seated()
        for peer in self.peers:
            peer.do(Ready())
        self.until(lambda: all(peer.table for peer in self.peers))
        return self

    def finish(self, *peers, within=3000):
        """Run until these peers, by default all that are up, have the same finished log."""
        peers = peers or [peer for peer in self.peers if peer.node and peer.honest]
        self.until(lambda: all(peer.finished for peer in peers), within)
        ends = {peer.state.deciding_head for peer in peers}
        self.promises.hold(Promise.ONE_HISTORY, len(ends) == 1, "the game has two ends")
        self.promises.at_end(peers)

    # Links.

    def relay_all_links(self):
        self.relayed = True
        for peer in self.peers:
            for neighbour in peer.node.context.neighbours.values():
                neighbour.relayed = True

    def partition(self, *groups):
        self.note(f"partition {groups}")
        for one, other in itertools.permutations(groups, 2):
            self.blocked |= set(itertools.product(one, other))

    def isolate(self, peer):
        self.partition([peer], [other for other in self.peers if other is not peer])

    def heal(self):
        self.note("all links are mended")
        self.blocked.clear()
        self.loses = lambda sender, receiver, message: False

    def send(self, sender, receiver, message):
        if isinstance(message, Ping):  # it only measures the delay
            return
        wire = self._wires.get(frozenset((sender, receiver)))
        if self._encoded[0] is not message:
            try:
                self._encoded = message, decode(Message, encode(message))
            except Malformed:  # the receiver closes the link, as a real connection does
                if sender.honest:
                    raise
                self.disconnect(receiver, sender)
                return
            if isinstance(message, Said) and message.statement.author == sender.key:
                self._note_statement(sender, message.statement)
        copy = self._encoded[1]
        if not wire or sender not in wire.open or (sender, receiver) in self.blocked:
            return
        if self.loses(sender, receiver, message):
            return
        self.promises.onlooker.on_message(sender, receiver, copy)

        def deliver():
            if receiver in wire.open:
                wire.heard[receiver] = self.now
                receiver.call(lambda node, now: node.receive(now, sender.key, copy))

        for _ in range(1 + (self.repeats > self.rng.random())):
            wire.arrival[receiver] = max(wire.arrival[receiver], self.now + self.delay())
            self.at(wire.arrival[receiver], deliver)

    def disconnect(self, closer, other, noticed=True):
        wire = self._wires.get(frozenset((closer, other)))
        if wire:
            self._close_end(wire, closer, other)
            if noticed and (closer, other) not in self.blocked:
                self.at(
                    max(self.now, wire.arrival[other]), lambda: self._close_end(wire, other, closer)
                )

    def _close_end(self, wire, end, other):
        if end in wire.open:
            wire.open.remove(end)
            if end.node:
                end.node.link_down(other.key)

    def _keep_links(self):
        for pair in itertools.combinations(self.peers, 2):
            wire = self._wires.get(frozenset(pair))
            for end, other in (pair, pair[::-1]):
                if wire and self.now - wire.heard[end] > DEAD_AFTER:
                    self.disconnect(end, other)
            awake = all(peer.node and peer.frozen_until <= self.now for peer in pair)
            if (
                awake
                and not (wire and len(wire.open) == 2)
                and not self.blocked & {pair, pair[::-1]}
            ):
                self._connect(*pair)
        self.after(REDIAL, self._keep_links)

    def _connect(self, one, other):
        if old := self._wires.get(frozenset((one, other))):
            old.open.clear()
        self._wires[frozenset((one, other))] = Wire(self.now, (one, other))
        one.call(lambda node, now: node.link_up(now, other.key, self.relayed))
        other.call(lambda node, now: node.link_up(now, one.key, self.relayed))

    def _note_statement(self, peer, statement):
        claim = statement.claim
        text = type(claim).__name__
        if text == "Pulse":
            if not getattr(claim.wish, "request", 0) > statement.epoch:
                return
            text = f"request for {claim.wish.request}, silent {self.names(claim.wish.silent)}"
        elif text == "Proposal":
            exits = self.names(exit.player for exit in claim.exits)
            text += f" of {self.names(claim.present)}, exits {exits}"
        self.note(f"{peer} sends {text} (epoch {statement.epoch}, head {statement.head[:3].hex()})")

    def names(self, keys):
        return [self.by_key[key] for key in keys]

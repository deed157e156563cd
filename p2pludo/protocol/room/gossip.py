"""How statements reach everyone in a lobby or at a table, over any connected graph of links.

An author sends to all its neighbours. They forward to whoever does not hear that author directly.
What still goes missing is found when neighbours exchange a *status*: a list of what each holds. A
*pulse* is a peer's regular sign of life, and its *wish* says what that peer wants.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from p2pludo.problem import Problem
from p2pludo.protocol.room.context import Clock, Context
from p2pludo.protocol.room.pool import Pool
from p2pludo.protocol.timeouts import CHAT_INTERVAL, PLAYER_SILENCE, PULSE_DUE
from p2pludo.protocol.views import Route
from p2pludo.protocol.wire.claims import MAX_CHAT, Application, Chat, Pulse, Stance
from p2pludo.protocol.wire.codec import MAX_ITEMS
from p2pludo.protocol.wire.crypto import NO_HASH, Hash, Key
from p2pludo.protocol.wire.messages import TAG, Said, Status, Tip
from p2pludo.protocol.wire.statement import Statement

OWN_CHAT_BURST = 20  # lines at once
CHAT_BURST = OWN_CHAT_BURST + 10  # from another player; more, to allow for uneven delays

C = TypeVar("C")
_LAUNCH = 1 << 32  # the serials that are set aside for each launch of the program
_FIRST_SERIALS = 30  # a launch uses up this many within a minute; until then it has just resumed


class ChatRate:
    """How fast each person may chat, so that nobody can bury the table's screens."""

    def __init__(self, clock: Clock, interval: float = CHAT_INTERVAL) -> None:
        self._clock = clock
        self._interval = interval
        self._paid_until: dict[Key, float] = {}  # each line costs one interval

    def allows(self, author: Key, burst: int = CHAT_BURST) -> bool:
        now = self._clock.now
        return self._paid_until.get(author, now) - now <= (burst - 1) * self._interval

    def check_own(self, me: Key, burst: int = OWN_CHAT_BURST) -> None:
        if not self.allows(me, burst):
            raise Problem("That was too much at once. Wait a moment, and say it again.")

    def charge(self, author: Key) -> None:
        now = self._clock.now
        self._paid_until = {key: end for key, end in self._paid_until.items() if end > now}
        self._paid_until[author] = self._paid_until.get(author, now) + self._interval


class Gossip:
    def __init__(self, context: Context, room: Hash) -> None:
        self.room = room
        self.pool = Pool()
        self.has_said_goodbye = False
        self.shown = 0  # the position on this peer's screen, for its pulses
        self._context = context
        self._chat_rate = ChatRate(context.clock)
        self._opened = context.clock.now
        self._heard: dict[Key, float] = {}
        self._pulsed: dict[Key, float] = {}  # when each one last pulsed, even to say goodbye
        # The tag of each author's previous pulse, if their latest pulse says nothing new.
        self._repeated: dict[Key, bytes] = {}
        self._serial = 0

    def count_from(self, launch: int) -> None:
        """Give this launch of the program its serials.

        Each counts from a higher number, so that nobody can replay a pulse of an earlier launch,
        such as its goodbye.
        """
        self._serial = launch * _LAUNCH

    def launch_ahead_in(self, statement: Statement[Any]) -> int | None:
        """The launch that signed a statement, if it has this peer's key and a later serial.

        Then a copy of this peer has been running, or this peer's files are older than they seem.
        """
        serial = getattr(statement.claim, "serial", 0)
        is_ahead = statement.author == self._context.me and serial > self._serial
        return serial // _LAUNCH if is_ahead and statement.authentic else None

    def sign(self, claim: C, epoch: int = 0, head: Hash = NO_HASH) -> Statement[C]:
        return Statement.sign(self._context.identity, self.room, epoch, head, claim)

    def next_serial(self) -> int:
        self._serial += 1
        return self._serial

    def spread(self, statement: Statement[Any], source: Key | None = None) -> None:
        """Keep a statement, and pass it on. `source` is the link that brought it, if one did."""
        author, claim = statement.author, statement.claim
        to_all = source is None
        if isinstance(claim, Pulse):
            self._heard[author] = -math.inf if claim.gone else self._context.clock.now
            self._pulsed[author] = self._context.clock.now
            last = self.pool.get(Pulse, author)
            # A cheat could tell each peer a different wish, so a changed one goes to everyone.
            to_all |= last is None or last.claim.wish != claim.wish
            self._repeated.pop(author, None)
            if last and _content(last) == _content(statement):
                self._repeated[author] = last.digest[:TAG]
        elif isinstance(claim, Chat):
            self._chat_rate.charge(author)
        if author == self._context.me:  # in a lobby, it may be from an earlier launch
            self._serial = max(self._serial, getattr(claim, "serial", 0))
        self.pool.put(statement)
        self._context.send(
            Said(statement),
            to=(
                key
                for key in self._context.neighbours
                if key not in (source, author) and (to_all or not self._hears(key, author))
            ),
        )

    def pulse(self, wish: Application | Stance, players: Iterable[Key], epoch: int = 0) -> None:
        """Say that this peer is alive and what it wants, if that is due or has changed."""
        context, gone = self._context, self.has_said_goodbye
        links = tuple(filter(context.hears_directly, players))
        last = self.pool.get(Pulse, context.me)
        said, reach = last and _content(last), (context.addresses, context.door)
        is_due = not gone and self.silence(context.me) >= PULSE_DUE
        if is_due or said != (epoch, *reach, links, gone, wish):
            delays = tuple(round(1000 * context.neighbours[key].delay) for key in links)
            pulse = Pulse(self.next_serial(), *reach, links, delays, gone, self.shown, wish)
            self.spread(self.sign(pulse, epoch))

    def tell_shown(self) -> None:
        """Pulse at once, because others wait to hear what this peer's screen shows."""
        if last := self.pool.get(Pulse, self._context.me):
            pulse = replace(last.claim, serial=self.next_serial(), shown=self.shown)
            self.spread(self.sign(pulse, last.epoch))

    def say_goodbye(self) -> None:
        """The person here has quit. The next pulse says so, and no regular one follows it."""
        self.has_said_goodbye = True

    def routes(self, players: Sequence[Key]) -> dict[Key, Route]:
        """How each other player is reached. Without a link, the delay is the quickest path's."""
        me, neighbours = self._context.me, self._context.neighbours
        direct = {key: neighbours[key].delay for key in players if key in neighbours}
        quickest = dict(direct)
        for via in (*players,) * len(players):
            if via in quickest and (pulse := self.pulse_of(via)):
                for key, delay in zip(pulse.links, pulse.delays, strict=False):
                    quickest[key] = min(quickest[via] + delay / 1000, quickest.get(key, math.inf))
        delays = quickest | direct
        relayed = {key for key in direct if neighbours[key].relayed}
        return {
            key: Route(key in direct, delays.get(key), self.silence(key), key in relayed)
            for key in players
            if key != me
        }

    def is_too_fast(self, statement: Statement[Any]) -> bool:
        """Whether this is chat beyond its author's rate. A status may fetch such a line later."""
        return isinstance(statement.claim, Chat) and not self._chat_rate.allows(statement.author)

    def chat(self, text: str) -> None:
        self._chat_rate.check_own(self._context.me)
        self.spread(self.sign(chat_line(self.next_serial(), text)))

    def pulse_of(self, key: Key) -> Pulse | None:
        statement = self.pool.get(Pulse, key)
        return statement.claim if statement else None

    def silence(self, key: Key) -> float:
        """How long ago a player was last heard of, by any path. Forever, if they said goodbye."""
        return self._context.clock.now - self._heard.get(key, self._opened)

    def expect(self, key: Key) -> None:
        """Count a new player's silence from now, since they had no cause to pulse before."""
        self._heard.setdefault(key, self._context.clock.now)

    def is_pulsing(self, key: Key) -> bool:
        """Whether a player's pulses keep coming, whatever they say."""
        return self._context.clock.now - self._pulsed.get(key, -math.inf) < PLAYER_SILENCE

    def has_just_resumed(self, key: Key) -> bool:
        """Whether a player's latest pulse is among the first since their program restarted."""
        pulse = self.pulse_of(key)
        return (
            pulse is not None
            and pulse.serial > _LAUNCH
            and pulse.serial % _LAUNCH <= _FIRST_SERIALS
        )

    def forget(self, key: Key) -> None:
        self._pulsed.pop(key, None)
        self._heard.pop(key, None)
        self._repeated.pop(key, None)
        for kind in {type(statement.claim) for statement in self.pool}:
            self.pool.discard(kind, lambda statement: statement.author == key)

    def status(self, tip: Tip | None, timer: int | None = None) -> Status:
        holds = tuple([statement.digest[:TAG] for statement in self.pool][:MAX_ITEMS])
        return Status(self.room, tip, holds, self._context.preferences.watching, timer)

    def answer(self, link: Key, status: Status) -> None:
        """Send a neighbour the statements that it lacks.

        A status often crosses a pulse on its way, and sending those again would be a third of a
        relay's traffic. So a relayed neighbour may be behind by one pulse that says nothing new.
        """
        held, neighbour = set(status.holds), self._context.neighbours.get(link)
        if neighbour and neighbour.relayed:
            pulses = self.pool.all(Pulse)
            held.update([p.digest[:TAG] for p in pulses if self._repeated.get(p.author) in held])
        for statement in self.pool:
            if statement.digest[:TAG] not in held:
                self._context.send(Said(statement), to=[link])

    def _hears(self, listener: Key, author: Key) -> bool:
        pulse = self.pulse_of(listener)
        return pulse is not None and author in pulse.links


def chat_line(serial: int, text: str) -> Chat:
    if not 0 < len(text) <= MAX_CHAT:
        raise Problem("A message has 1 to {most} characters.", most=MAX_CHAT)
    return Chat(serial, text)


def _content(pulse: Statement[Pulse]) -> tuple[object, ...]:
    """All that a pulse says, other than that its author is alive, its delays and its screen."""
    claim = pulse.claim
    return pulse.epoch, claim.addresses, claim.door, claim.links, claim.gone, claim.wish

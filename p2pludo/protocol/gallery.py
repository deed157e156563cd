"""The spectators: who they are, and what they say.

A spectator sends chat, and now and then a *pulse*: a sign of life with its name. These statements
name `GALLERY` in place of a lobby or a game. So they outlast a game, and never meet its pool or its
log. Each peer forwards what is new to it, on all its links.

Anyone with the code can make up keys, so the gallery has few places and a slow rate.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from p2pludo.problem import Problem
from p2pludo.protocol.events import Spectating, Spoke
from p2pludo.protocol.lobby.plans import free_name
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.room.gossip import ChatRate, chat_line
from p2pludo.protocol.timeouts import GALLERY_INTERVAL, GALLERY_PULSE, GALLERY_SILENCE
from p2pludo.protocol.wire import crypto
from p2pludo.protocol.wire.claims import Chat, Pulse, Watching
from p2pludo.protocol.wire.crypto import NO_HASH, Key
from p2pludo.protocol.wire.errors import Illegal
from p2pludo.protocol.wire.messages import Said
from p2pludo.protocol.wire.statement import Statement

GALLERY = crypto.digest("gallery")
PLACES = 12

_BURST = 9  # statements that one spectator may send at once
_OWN_BURST = 6  # this peer's own chat lines at once; leaves room for pulses and uneven delays


@dataclass(slots=True)
class _Spectator:
    name: str  # from its first pulse, with a number if another spectator had that name
    pulse: Statement[Pulse]
    heard: float
    chat_serial: int = 0


class Gallery:
    def __init__(self, context: Context, seat_names: Callable[[], Iterable[str]]) -> None:
        self._context = context
        self._clock = context.clock
        self._seat_names = seat_names
        self._spectators: dict[Key, _Spectator] = {}
        self._rate = ChatRate(context.clock, GALLERY_INTERVAL)  # for pulses too
        self._serial = 0

    def names(self) -> tuple[str, ...]:
        return tuple(
            self._shown(one) for one in self._spectators.values() if not one.pulse.claim.gone
        )

    def greet(self, link: Key) -> None:
        for spectator in self._spectators.values():
            if not spectator.pulse.claim.gone:
                self._context.send(Said(spectator.pulse), to=[link])

    def update(self) -> None:
        """Forget the spectators who went silent. If this peer is a spectator, pulse when due."""
        now, own = self._clock.now, self._spectators.get(self._context.me)
        if own is None or (now - own.heard >= GALLERY_PULSE and not own.pulse.claim.gone):
            self._pulse(gone=False)
        for key, spectator in list(self._spectators.items()):
            if now - spectator.heard > GALLERY_SILENCE and key != self._context.me:
                del self._spectators[key]
                if not spectator.pulse.claim.gone:
                    self._context.emit(Spectating(self._shown(spectator), has_left=True))

    def say(self, text: str) -> None:
        self.update()
        if len(self._spectators) > PLACES:
            raise Problem("There are too many spectators for all of them to chat.")
        self._rate.check_own(self._context.me, _OWN_BURST)
        self._publish(chat_line(self._serial + 1, text))

    def leave(self) -> None:
        if self._context.me in self._spectators:
            self._pulse(gone=True)

    def hear(self, source: Key, statement: Statement[Any]) -> None:
        """Keep and forward a spectator's new statement. Raises `Illegal` for a false signature."""
        known = self._spectators.get(statement.author)
        match statement.claim:
            case _ if statement.author == self._context.me:
                return
            case Pulse(wish=Watching(), gone=False) if known is None:
                is_news = len(self._spectators) < PLACES
            case _ if known is None or known.pulse.claim.gone:
                return
            case _ if not self._rate.allows(statement.author, _BURST):
                return
            case Pulse(serial, wish=Watching()):
                is_news = serial > known.pulse.claim.serial
            case Chat(serial):
                is_news = serial > known.chat_serial
            case _:
                return
        if is_news:
            if not statement.authentic:
                raise Illegal("a signature is false")
            self._take(statement, source)

    def _pulse(self, gone: bool) -> None:
        if name := self._context.preferences.spectator_name:
            self._publish(Pulse(self._serial + 1, (), None, (), (), gone, 0, Watching(name)))

    def _publish(self, claim: Pulse | Chat) -> None:
        self._serial = claim.serial
        self._take(Statement.sign(self._context.identity, GALLERY, 0, NO_HASH, claim))

    def _take(self, statement: Statement[Any], source: Key | None = None) -> None:
        context, claim, now = self._context, statement.claim, self._clock.now
        spectator = self._spectators.get(statement.author)
        is_new = spectator is None
        if spectator is None:
            name = free_name(claim.wish.name, self.names())
            spectator = self._spectators[statement.author] = _Spectator(name, statement, now)
        self._rate.charge(statement.author)
        if isinstance(claim, Chat):
            spectator.chat_serial = claim.serial
            context.emit(Spoke(self._shown(spectator), claim.text, is_spectator=True))
        else:
            spectator.pulse, spectator.heard = statement, now
            if source and (is_new or claim.gone):
                context.emit(Spectating(self._shown(spectator), claim.gone))
        others = (key for key in context.neighbours if key not in (source, statement.author))
        context.send(Said(statement), to=others)

    def _shown(self, spectator: _Spectator) -> str:
        """The name to show, with a number if a seat has it, so that nobody can pose as a player."""
        return free_name(spectator.name, self._seat_names())

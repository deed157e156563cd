"""The spectators: who they are, and what they say.

A spectator sends chat, and now and then a *pulse*: a sign of life with its name. These statements
name `GALLERY` in place of a lobby or a game. So they outlast a game, and never meet its pool or its
log. Each peer forwards what is new to it, on all its links.

A person who waits for a seat is a spectator too, and asks for it in their pulse. Each visit to the
gallery has a key of its own, so that its serials need not outlast the program.

Anyone with the code can make up keys, so the gallery has few places and a slow rate.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from p2pludo.problem import Problem
from p2pludo.protocol.events import Spectating, Spoke
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.room.gossip import ChatRate, chat_line
from p2pludo.protocol.timeouts import (
    ASKING_PULSE,
    GALLERY_INTERVAL,
    GALLERY_PULSE,
    GALLERY_SILENCE,
    PLAYER_SILENCE,
)
from p2pludo.protocol.wire import crypto
from p2pludo.protocol.wire.charter import free_name
from p2pludo.protocol.wire.claims import Chat, Pulse, Sit, Watching
from p2pludo.protocol.wire.crypto import NO_HASH, Identity, Key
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
        self._visitor: Identity | None = None  # this peer, while it is in the gallery
        self._wish: Watching | None = None

    @property
    def is_visiting(self) -> bool:
        return self._visitor is not None

    def sits(self) -> list[Statement[Sit]]:
        """The other spectators' requests for a seat. A request lapses when its pulses stop."""
        since = self._clock.now - PLAYER_SILENCE
        wishes = (
            spectator.pulse.claim.wish
            for key, spectator in self._spectators.items()
            if key != self._me and spectator.heard > since and not spectator.pulse.claim.gone
        )
        return [wish.sit for wish in wishes if isinstance(wish, Watching) and wish.sit]

    def names(self) -> tuple[str, ...]:
        here = (one for one in self._spectators.values() if not one.pulse.claim.gone)
        return tuple(self._shown(one) for one in here if not self._is_a_player(one))

    def greet(self, link: Key) -> None:
        for spectator in self._spectators.values():
            if not spectator.pulse.claim.gone:
                self._context.send(Said(spectator.pulse), to=[link])

    def visit(self, wish: Watching) -> None:
        """Enter the gallery under a new key, or stay in it. A changed wish is pulsed at once."""
        if wish != self._wish:
            entropy = self._context.entropy
            self._wish, self._visitor = wish, self._visitor or Identity(entropy(32), entropy(32))
            self._pulse(gone=False)

    def leave(self, to_play: bool) -> None:
        if self._wish:
            self._wish = Watching(self._wish.name, plays=to_play)
            self._pulse(gone=True)
            self._wish = self._visitor = None

    def update(self) -> None:
        """Forget the spectators who went silent. If this peer is a spectator, pulse when due."""
        now = self._clock.now
        for key, spectator in list(self._spectators.items()):
            if key == self._me:
                is_asking = self._wish and self._wish.sit
                if now - spectator.heard >= (ASKING_PULSE if is_asking else GALLERY_PULSE):
                    self._pulse(gone=False)
            elif now - spectator.heard > GALLERY_SILENCE:
                del self._spectators[key]
                if not spectator.pulse.claim.gone:
                    self._context.emit(Spectating(self._shown(spectator), has_left=True))

    def say(self, text: str) -> None:
        if self._me is None:
            raise Problem("You are not at a table yet.")
        if len(self._spectators) > PLACES:
            raise Problem("There are too many spectators for all of them to chat.")
        self._rate.check_own(self._me, _OWN_BURST)
        self._publish(chat_line(self._serial + 1, text))

    def hear(self, source: Key, statement: Statement[Any]) -> bool:
        """Keep and forward a spectator's statement. Returns False if it brought nothing new.

        Raises `Illegal` if its signature is false.
        """
        if not self._is_news(statement):
            return False
        if not statement.authentic:
            raise Illegal("a signature is false")
        self._take(statement, source)
        return True

    def _is_news(self, statement: Statement[Any]) -> bool:
        known = self._spectators.get(statement.author)
        match statement.claim:
            case _ if statement.author == self._me:
                return False
            case Pulse(wish=Watching(), gone=False) if known is None:
                return len(self._spectators.keys() - {self._me}) < PLACES
            case _ if known is None or known.pulse.claim.gone:
                return False
            case _ if not self._rate.allows(statement.author, _BURST):
                return False
            case Pulse(serial, wish=Watching()):
                return serial > known.pulse.claim.serial
            case Chat(serial):
                return serial > known.chat_serial
        return False

    @property
    def _me(self) -> Key | None:
        return self._visitor.key if self._visitor else None

    def _pulse(self, gone: bool) -> None:
        assert self._wish
        self._publish(Pulse(self._serial + 1, (), None, (), (), gone, 0, self._wish))

    def _publish(self, claim: Pulse | Chat) -> None:
        assert self._visitor
        self._serial = claim.serial
        self._take(Statement.sign(self._visitor, GALLERY, 0, NO_HASH, claim))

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
            if source and (is_new or claim.gone) and not self._is_a_player(spectator):
                context.emit(Spectating(self._shown(spectator), claim.gone))
        context.send(Said(statement), to=(key for key in context.neighbours if key != source))

    def _is_a_player(self, spectator: _Spectator) -> bool:
        """Whether a spectator is really a player, and so is neither listed nor announced.

        Such a one has left the gallery to play, or asks to sit under a name that a seat has.
        """
        wish = spectator.pulse.claim.wish
        assert isinstance(wish, Watching)
        return wish.plays or (wish.sit is not None and wish.name in self._seat_names())

    def _shown(self, spectator: _Spectator) -> str:
        """The name to show, with a number if a seat has it, so that nobody can pose as a player."""
        return free_name(spectator.name, self._seat_names())

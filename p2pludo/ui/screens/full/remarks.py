"""Keeps chat and important news, so that later moves do not push them off the screen unread."""

import time
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from p2pludo.net.relays.news import RelayBack, RelayLost
from p2pludo.protocol import events
from p2pludo.protocol.events import Event
from p2pludo.session.session import AwaitingPhones
from p2pludo.ui.text import wording
from p2pludo.ui.text.listener import READER, Listener

_NEWS = (
    events.SkipWanted,
    events.Spectating,
    events.Agreed,
    events.Declined,
    events.SeatOffered,
    events.Cheated,
    events.Rewound,
    events.SplitOff,
    events.Forked,
    events.RematchOffered,
    RelayLost,
    RelayBack,
    AwaitingPhones,
)
_ANSWERS = (events.Agreed, events.Declined, events.SeatOffered, AwaitingPhones)
_REMEMBERED = 50
_FRESH = 90.0  # seconds


class _Remark(NamedTuple):
    text: str
    heard: float
    event: Event


class Remarks:
    def __init__(self) -> None:
        self._remarks: deque[_Remark] = deque(maxlen=_REMEMBERED)
        self._is_at_game = False

    def hear(self, event: Event, listener: Listener = READER) -> None:
        is_game = isinstance(event, events.Started)
        if is_game or (isinstance(event, events.LobbyView) and self._is_at_game):
            self._is_at_game = is_game
            self._forget(lambda old: isinstance(old, _NEWS))  # news of the last game or lobby
        elif isinstance(event, events.Seated | events.Spectating):
            self._forget(lambda old: old == events.Spectating(event.player))
        elif isinstance(event, RelayBack):
            self._forget(lambda old: isinstance(old, RelayLost) and old.relay == event.relay)
        elif isinstance(event, RelayLost):
            self._forget(lambda old: isinstance(old, RelayBack) and old.relay == event.relay)
        if isinstance(event, events.Asked | events.Seated | events.Undone | events.Declined):
            self.forget_answers()
        if isinstance(event, events.SeatOffered) and event.seats:
            return  # `motions.reminders` shows the offer, for as long as a seat is free
        if isinstance(event, (events.Spoke, *_NEWS)) and (
            text := wording.sentence(event, listener)
        ):
            self._remarks.append(_Remark(text, time.monotonic(), event))

    def forget_answers(self) -> None:
        """Drop the remarks about earlier requests for a seat or a take-back."""
        self._forget(lambda old: isinstance(old, _ANSWERS))

    def all(self) -> tuple[str, ...]:
        return tuple(remark.text for remark in self._remarks)

    def fresh(self) -> tuple[str, ...]:
        since = time.monotonic() - _FRESH
        return tuple(remark.text for remark in self._remarks if remark.heard > since)

    def _forget(self, is_over: Callable[[Event], bool]) -> None:
        kept = (remark for remark in self._remarks if not is_over(remark.event))
        self._remarks = deque(kept, maxlen=_REMEMBERED)

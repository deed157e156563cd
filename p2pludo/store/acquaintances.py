"""The key that each player's name had in its last game here, to warn when a key changes."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from p2pludo.problem import Problem
from p2pludo.protocol.events import LobbyView
from p2pludo.protocol.wire.charter import Seat
from p2pludo.store.disk import reading_json, write_json
from p2pludo.store.places import ACQUAINTANCES, data_folder

VERSION = 1


def changed_keys(seats: Iterable[Seat]) -> tuple[str, ...]:
    """The names at these seats that are known, but with another key."""
    known = _load()
    return tuple(
        seat.name
        for seat in seats
        if seat.key and known.get(seat.name.casefold(), seat.key.hex()) != seat.key.hex()
    )


def with_new_keys(lobby: LobbyView) -> LobbyView:
    """The lobby, with `new_keys` naming the other players whose key has changed."""
    return replace(lobby, new_keys=changed_keys(s for s in lobby.seats if s.key != lobby.me))


def note(seats: Iterable[Seat]) -> None:
    known = _load()
    met = {seat.name.casefold(): seat.key.hex() for seat in seats if seat.key}
    if not met.items() <= known.items():
        with suppress(Problem):
            write_json(data_folder() / ACQUAINTANCES, VERSION, {"keys": known | met})


def _load() -> dict[str, str]:
    """The keys by name. Empty if the file cannot be read, since a warning must not stop a game."""
    with suppress(Problem), reading_json(data_folder() / ACQUAINTANCES, VERSION) as saved:
        return dict(saved["keys"])
    return {}

"""What a peer remembers of a game besides its log: whose it is, and how to find the table again."""

from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from p2pludo.rules import Problem
from p2pludo.store.disk import private_folder, reading_json, write_json
from p2pludo.store.places import data_folder

VERSION = 4
"""Version 1 had no relays and no doors, 2 no partners, and 3 nothing after those. The defaults
stand in for what is missing."""


@dataclass
class Whereabouts:
    """How to meet the others. It is private, and never part of a log."""

    code: str | None = None  # None at an open table
    bind: str | None = None
    port: int | None = None
    addresses: dict[str, list[str]] = field(default_factory=dict)  # by a player's key, in hex
    relays: list[str] = field(default_factory=list)  # the only ones that this peer may contact
    table_door: str | None = None  # the first three words of the invitation
    doors: dict[str, str] = field(default_factory=dict)  # each one's secret, this player's too


@dataclass
class Habits:
    """How a person had the game shown to them, for `resume` to do the same."""

    language: str
    screen: str | None = None  # "plain" or "reader"; None for the usual one
    ascii: bool = False
    manual_roll: bool = False
    pace: float | None = None


@dataclass
class Bookmark:
    """The names of these fields, and of those of their classes, are the keys of the saved file."""

    game: str  # in hex, as is the key
    key: str
    name: str | None  # that the key belongs to; None for a spectator
    log: str  # empty until the charter has all its signatures
    started: float  # in seconds since 1970
    resumable: bool = True
    players: list[str] = field(default_factory=list)
    seat: str | None = None  # the name that this key had at the table
    ranking: list[str] = field(default_factory=list)  # once the game is finished
    unwitnessed: bool = False
    whereabouts: Whereabouts | None = None  # None for a game at one keyboard
    partners: list[str] = field(default_factory=list)  # who shares each place, under `teams`
    habits: Habits | None = None  # None if only scripts have played this seat
    home: list[list[str]] = field(default_factory=list)  # in each place, when the player last left
    earlier_winners: list[list[str]] = field(default_factory=list)  # if this game is a rematch

    @property
    def path(self) -> Path:
        return path_of(self.game, self.key)

    @property
    def journal(self) -> Path:
        return self.path.with_suffix(".journal")

    def save(self) -> None:
        write_json(self.path, VERSION, asdict(self))


def path_of(game: str, key: str) -> Path:
    return private_folder("games") / f"{game[:16]}-{key[:16]}.json"


def load(path: Path) -> Bookmark:
    with reading_json(path, VERSION) as saved:
        where, habits = saved.pop("whereabouts"), saved.pop("habits", None)
        return Bookmark(
            **saved, whereabouts=where and Whereabouts(**where), habits=habits and Habits(**habits)
        )


def saved_games() -> list[Bookmark]:
    """All that can be read, the latest first. One bad file must not hide the other games."""
    found = []
    for path in (data_folder() / "games").glob("*.json"):
        with suppress(Problem):
            found.append(load(path))
    return sorted(found, key=lambda bookmark: bookmark.started, reverse=True)


def known_doors(table_door: str | None, key: str) -> dict[str, str]:
    """Those of this player's last game at that table. Whoever is away expects them to stay."""
    for bookmark in saved_games() if table_door else ():
        whereabouts = bookmark.whereabouts
        if bookmark.key == key and whereabouts and whereabouts.table_door == table_door:
            return whereabouts.doors
    return {}

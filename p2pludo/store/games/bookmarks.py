"""What a peer remembers of a game besides its log: whose it is, and how to find the table again."""

import os
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path, PureWindowsPath

from p2pludo.net.access import TableAccess
from p2pludo.problem import Problem
from p2pludo.store.disk import Damaged, files_in, is_file, private_folder, reading_json, write_json
from p2pludo.store.places import data_folder

VERSION = 7
"""The file's format. Each version added fields below, and an older file gets their defaults."""

REMATCH_WITHIN = 12 * 3600
"""The seconds in which a player who was cut off at the end of a game may still want its table."""

_FILE_KEYS = {"access": "whereabouts", "screen_settings": "habits"}

LOG_NAME = re.compile(r"\d{4}-\d\d-\d\d-(?P<game>[0-9a-f]{8})-(?P<key>[0-9a-f]{6})(-\d+)?\.ludo")


@dataclass
class ScreenSettings:
    """How a person had the game shown to them, for `resume` to do the same."""

    language: str
    screen: str | None = None  # "plain" or "reader"; None for the usual one
    ascii: bool = False
    manual_roll: bool = False
    pace: float | None = None


@dataclass
class Bookmark:
    """One seat's entry in the list of games.

    The keys of its file are the names of these fields and of those of their classes, except for
    the two in `_FILE_KEYS`. So renaming a field changes the format.
    """

    game: str  # in hex, as is the key
    key: str
    name: str | None  # the name that the key is saved under; None for a spectator
    log: str  # its path; empty until all players have signed the game's terms
    started: float  # in seconds since 1970
    resumable: bool = True
    players: list[str] = field(default_factory=list)
    seat: str | None = None  # the name that this key had at the table
    ranking: list[str] = field(default_factory=list)  # once the game is finished
    unwitnessed: bool = False
    access: TableAccess | None = None  # None for a game at one keyboard
    partners: list[str] = field(default_factory=list)  # who shares each place, under `teams`
    screen_settings: ScreenSettings | None = None  # None if only scripts have played this seat
    home: list[list[str]] = field(default_factory=list)  # names by place, when the player left
    earlier_winners: list[list[str]] = field(default_factory=list)  # if this game is a rematch
    played: float = 0.0  # when the game was last opened, or finished
    replaced: list[str] = field(default_factory=list)  # the players whose seat a bot took over
    people: list[str] = field(default_factory=list)  # all who sat at this keyboard, `seat` first
    continues: str | None = None  # the id of the older game that this one continues
    keys: dict[str, str] = field(default_factory=dict)  # of each person who has had a seat, in hex
    bots: dict[str, str] = field(default_factory=dict)  # the level of each seat that a bot has
    practice: bool = False
    took_back: list[str] = field(default_factory=list)  # who has used `undo`

    @property
    def path(self) -> Path:
        return path_of(self.game, self.key)

    @property
    def journal(self) -> Path:
        return self.path.with_suffix(".journal")

    @property
    def usual_log(self) -> Path:
        day = time.strftime("%Y-%m-%d", time.localtime(self.started))
        return data_folder() / "logs" / f"{day}-{self.game[:8]}-{self.key[:6]}.ludo"

    def forget_access(self) -> None:
        """Drop how to reach the table: its code, and everyone's addresses and doors on relays."""
        if self.access:
            self.access = TableAccess(is_lost=True)

    def save(self) -> None:
        private_folder("games")
        fields = {_FILE_KEYS.get(name, name): value for name, value in asdict(self).items()}
        write_json(self.path, VERSION, fields)


def path_of(game: str, key: str) -> Path:
    return data_folder() / "games" / f"{game[:16]}-{key[:16]}.json"


def load(path: Path) -> Bookmark:
    with reading_json(path, VERSION) as saved:
        access, screen = saved.pop("whereabouts"), saved.pop("habits", None)
        bookmark = Bookmark(
            **saved,
            access=access and TableAccess(**access),
            screen_settings=screen and ScreenSettings(**screen),
        )
        _check(bookmark)
        bookmark.log = _relocated(bookmark.log)
        if bookmark.log and not os.path.lexists(bookmark.log) and is_file(bookmark.usual_log):
            # The log was written again at its usual place, and the bookmark could not be saved.
            bookmark.log = str(bookmark.usual_log)
        return bookmark


def stored(game: str, key: str) -> Bookmark | None:
    """A seat's bookmark, or None if missing or damaged. Raises if it is unreadable or too new."""
    found, unreadable = read_all(game[:16])
    problem = unreadable.get(path_of(game, key).name)
    if problem and not isinstance(problem, Damaged):
        raise problem
    return next((bookmark for bookmark in found if bookmark.key == key), None)


def read_all(prefix: str = "") -> tuple[list[Bookmark], dict[str, Problem]]:
    """One bookmark for each seat, and by their names the files that could not be read.

    A sync program's copy under another name counts if the original is gone or lacks its result.
    """
    copies: list[tuple[bool, bool, Bookmark]] = []
    unreadable = {}
    for path in files_in("games"):
        if path.suffix == ".json" and path.name.startswith(prefix) and path.name[0] != ".":
            try:
                bookmark = load(path)
            except Problem as problem:
                unreadable[path.name] = problem
            else:
                copies.append((bool(bookmark.ranking), path == bookmark.path, bookmark))
    copies.sort(key=lambda copy: copy[:2])
    return list({(b.game, b.key): b for *_, b in copies}.values()), unreadable


def saved_games() -> list[Bookmark]:
    """All readable bookmarks, latest first. `game_list` also finds games that have lost theirs."""
    return latest_first(read_all()[0])


def latest_first(found: Iterable[Bookmark]) -> list[Bookmark]:
    return sorted(found, key=_last_played, reverse=True)


def known_doors(table_door: str | None, key: str) -> dict[str, str]:
    """The relay doors of this player's last game at that table, where absent players still call."""
    for bookmark in saved_games() if table_door else ():
        access = bookmark.access
        if bookmark.key == key and access and access.table_door == table_door:
            return access.doors
    return {}


def forget_old_tables(games: Iterable[Bookmark]) -> None:
    """Drop the code and addresses of old, ended games whose peer did not do so when it left."""
    for bookmark in games:
        access = bookmark.access
        is_old = time.time() - _last_played(bookmark) > REMATCH_WITHIN
        if is_old and not bookmark.resumable and access and not access.is_lost:
            bookmark.forget_access()
            with suppress(Problem):
                bookmark.save()


def _check(bookmark: Bookmark) -> None:
    """Raises a `TypeError` or a `ValueError` for what `games` could not list."""
    bytes.fromhex(bookmark.game + bookmark.key)  # they become part of a path
    bytes.fromhex(" ".join(bookmark.keys.values()))
    lists = (
        bookmark.players,
        bookmark.ranking,
        bookmark.partners,
        bookmark.replaced,
        bookmark.people,
        bookmark.took_back,
        list(bookmark.bots.values()),
    )
    for names in lists:
        "".join(names)  # raises unless each one is a string
    if not all(0 <= moment < 2**33 for moment in (bookmark.started, bookmark.played)):
        raise ValueError("no date")


def _last_played(bookmark: Bookmark) -> float:
    return max(bookmark.started, bookmark.played)


def _relocated(log: str) -> str:
    """The log's path, corrected if the data folder has moved, perhaps from another system."""
    written = PureWindowsPath(log)  # which takes either kind of slash
    if not written.name:
        return log
    here = data_folder() / "logs" / written.name
    is_here, is_gone = os.path.lexists(here), not os.path.lexists(log)
    # A name that p2pludo gave stands for one log. Any other may be that of two different files.
    has_moved = (is_here or is_gone) if LOG_NAME.fullmatch(here.name) else (is_here and is_gone)
    return str(here) if has_moved else log

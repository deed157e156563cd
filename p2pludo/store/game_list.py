"""Every game in the data folder, also one whose bookmark is lost while its journal or log stays."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from p2pludo.rules import Problem
from p2pludo.store import bookmarks, disk
from p2pludo.store.bookmarks import LOG_NAME, Bookmark

_JOURNAL_NAME = re.compile(r"(?P<game>[0-9a-f]{16})-(?P<key>[0-9a-f]{16})\.journal")

_ShortSeat = tuple[str, str]  # as much of a game's id and of a key as a log's name has


class GameList(NamedTuple):
    games: list[Bookmark]  # the one that was played last comes first
    problems: list[Problem]  # of the bookmarks that could be neither read nor made again


def read() -> GameList:
    games, unreadable = bookmarks.read_all()
    bookmarks.forget_old_tables(games)
    known = {(game.game[:8], game.key[:6]) for game in games}
    for seat, path, is_own in _strays(known):
        # A friend's log of a game that is listed already makes no second game.
        if seat not in known and (is_own or all(game != seat[0] for game, _key in known)):
            from p2pludo.store import salvage

            with suppress(Problem, OSError):
                games.append(salvage.bookmark_from(path, bytes.fromhex(seat[1])))
                known.add(seat)
    for game in games:
        if isinstance(unreadable.get(game.path.name), disk.Damaged):
            del unreadable[game.path.name]
    return GameList(bookmarks.latest_first(games), list(unreadable.values()))


def people_in(game: Bookmark) -> list[str]:
    """Who played at this keyboard. Before version 6 a bookmark named only the first of them."""
    if game.people or not game.seat:
        return game.people
    from p2pludo.store import journal, logfile

    log, charter = Path(game.log), None
    with suppress(Problem):
        charter = logfile.charter_in(log) if disk.is_file(log) else journal.charter_in(game.journal)
    return list(charter.terms.names(bytes.fromhex(game.key)) if charter else ()) or [game.seat]


def _strays(known: set[_ShortSeat]) -> list[tuple[_ShortSeat, Path, bool]]:
    """The logs and journals without a bookmark. Those of this folder's own keys come first."""
    found = [
        (seat, path)
        for folder, form in (("logs", LOG_NAME), ("games", _JOURNAL_NAME))  # a log tells more
        for path in disk.files_in(folder)
        if (name := form.fullmatch(path.name))
        and (seat := (name["game"][:8], name["key"][:6])) not in known
    ]
    own = set()
    if found:
        from p2pludo.store import keys

        own = {key.hex()[:6] for key in keys.names_by_key()}
    strays = [(seat, path, seat[1] in own) for seat, path in found]
    return sorted(strays, key=lambda stray: not stray[2])

"""Every game in the data folder, also one whose bookmark is lost while its journal or log stays."""

import re
from contextlib import suppress
from typing import NamedTuple

from p2pludo.rules import Problem
from p2pludo.store import bookmarks, disk
from p2pludo.store.bookmarks import LOG_NAME, Bookmark

_JOURNAL_NAME = re.compile(r"(?P<game>[0-9a-f]{16})-(?P<key>[0-9a-f]{16})\.journal")


class GameList(NamedTuple):
    games: list[Bookmark]  # the one that was played last comes first
    problems: list[Problem]  # of the bookmarks that could be neither read nor made again


def read() -> GameList:
    games, unreadable = bookmarks.read_all()
    known = {(game.game[:8], game.key[:6]) for game in games}
    for folder, form in ("logs", LOG_NAME), ("games", _JOURNAL_NAME):  # a log tells more
        for path in disk.files_in(folder):
            name = form.fullmatch(path.name)
            if name and (seat := (name["game"][:8], name["key"][:6])) not in known:
                from p2pludo.store import salvage

                with suppress(Problem, OSError):
                    games.append(salvage.bookmark_from(path, bytes.fromhex(name["key"])))
                    known.add(seat)
    for game in games:
        if isinstance(unreadable.get(game.path.name), disk.Damaged):
            del unreadable[game.path.name]
    return GameList(bookmarks.latest_first(games), list(unreadable.values()))

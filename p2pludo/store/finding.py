"""Wherever a log is asked for, `last` or the start of a game's id can stand for its path."""

import re
from pathlib import Path

from p2pludo.store import disk, game_list
from p2pludo.store.disk import BadPath


def find_log(text: str) -> Path:
    """The one log that `text` names. A file of that name comes first."""
    path, wanted = Path(text), text.lower()
    may_be_a_game = re.fullmatch("last|[0-9a-f]{3,64}", wanted)
    if not may_be_a_game or disk.exists(path):
        return path
    begun = [bookmark for bookmark in game_list.read().games if bookmark.log]
    saved = [b for b in begun if wanted == "last" or b.game.startswith(wanted)]
    if not saved:
        raise BadPath("There is no file or saved game {name!r}. See: p2pludo games", name=text)
    if wanted != "last" and len({bookmark.game for bookmark in saved}) > 1:
        raise BadPath("Several games begin with {name!r}. Type more of the id.", name=text)
    # Several terminals on one machine each have a log of the game; take the one that got furthest.
    logs = [Path(bookmark.log) for bookmark in saved if bookmark.game == saved[0].game]
    return max(logs, key=lambda log: log.stat().st_size if disk.is_file(log) else -1)

"""Makes a lost bookmark again. Only the way to the other players cannot be brought back."""

from contextlib import ExitStack, suppress
from pathlib import Path

from p2pludo.rules import Problem
from p2pludo.store import bookmarks, journal, keys, locks, logfile, savedgame
from p2pludo.store.bookmarks import Bookmark, Whereabouts


def bookmark_from(path: Path, start_of_key: bytes) -> Bookmark:
    """`path` is a log or a journal. Raises a `Problem` if it holds no game that has begun."""
    is_log = path.suffix == logfile.SUFFIX
    ledger = logfile.read(path).ledger if is_log else None
    charter = (ledger.charter if ledger else None) if is_log else journal.charter_in(path)
    if not charter or not charter.signatures:
        raise Problem("The log is cut short before the end of its charter.")
    players = charter.terms.keys
    key = next((key for key in players if key.startswith(start_of_key)), start_of_key)
    bookmarks.stored(charter.game.hex(), key.hex())  # raises if a newer release wrote it
    bookmark = savedgame.first_bookmark(charter, key, keys.names_by_key().get(key))
    bookmark.resumable &= bookmark.name is not None  # or else its key is not in this folder
    bookmark.name = bookmark.name or bookmark.seat
    bookmark.started = path.stat().st_mtime
    bookmark.log = str(path if is_log else bookmark.usual_log)
    bookmark.whereabouts = Whereabouts(is_lost=True) if len(players) > 1 else None
    if ledger and ledger.finished:
        savedgame.note_result(bookmark, ledger.state)
    with ExitStack() as held, suppress(Problem):
        if locks.try_lock(held, "seat", bookmark.game, bookmark.key):  # else a peer saves its own
            bookmark.save()
    return bookmark

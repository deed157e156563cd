"""The files of one game that a peer is playing: its journal, its log and its bookmark."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from copy import deepcopy
from itertools import count
from pathlib import Path

from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.wire.charter import SignedCharter
from p2pludo.protocol.wire.crypto import Hash, Key
from p2pludo.protocol.wire.messages import Floor, Steps
from p2pludo.rules import Problem
from p2pludo.store import acquaintances, bookmarks, disk, locks, logfile
from p2pludo.store.bookmarks import Bookmark, Whereabouts
from p2pludo.store.journal import Journal


class SavedGame:
    """While this is open, no other process can play the same seat from this data folder."""

    def __init__(
        self, charter: SignedCharter, key: Key, name: str | None, log: Path | None
    ) -> None:
        game = charter.game.hex()
        with ExitStack() as held:
            if not locks.try_lock(held, "seat", game, key.hex()):
                raise Problem("Another p2pludo on this machine is playing that seat.")
            path = bookmarks.path_of(game, key.hex())
            earlier = bookmarks.load(path) if path.exists() else None
            self.bookmark = earlier or _first_bookmark(charter, key, name)
            if not self.bookmark.log:  # the game is opened for the first time
                acquaintances.note(seat for seat in charter.open().seats if seat.key != key)
            self.bookmark.log = str(_free_log(log or _usual_log(self.bookmark), charter))
            self.journal = held.enter_context(closing(Journal(self.bookmark.journal, charter)))
            self.log = held.enter_context(closing(logfile.LogWriter(Path(self.bookmark.log))))
            self.is_finished = False
            self._saved: Bookmark | None = None
            self._held = held.pop_all()

    def logged(self) -> Iterator[Steps]:
        """What the log already holds. It is ahead of the journal only if that has lost its end."""
        ledger = logfile.read(self.log.path).ledger if self.log.path.is_file() else None
        return ledger.parts(0) if ledger else iter(())

    def remember(self, whereabouts: Whereabouts | None) -> None:
        self.bookmark.whereabouts = whereabouts
        if self.bookmark != self._saved:
            self.bookmark.save()
            self._saved = deepcopy(self.bookmark)

    def retire(self) -> None:
        """Note that this player has no more part in the game."""
        self.bookmark.resumable = False
        self.bookmark.save()

    def finish(self, ledger: Ledger) -> None:
        """Put the whole log safely on the disk, and only then delete the journal."""
        self.log.mirror(ledger)
        self.log.sync()
        self.bookmark.ranking = list(ledger.state.ranking)
        self.bookmark.partners = list(ledger.state.partners)
        self.bookmark.unwitnessed = ledger.state.unwitnessed
        self.retire()
        self.journal.close()
        with disk.writing(self.bookmark.journal):
            self.bookmark.journal.unlink()
        self.is_finished = True
        self.close()

    def close(self) -> None:
        self._held.close()


def note_unsigned(
    charter: SignedCharter, key: Key, name: str | None, whereabouts: Whereabouts
) -> None:
    """Save a game whose charter this player is about to sign, so that `resume` can look for it."""
    bookmark = _first_bookmark(charter, key, name)
    bookmark.whereabouts = whereabouts
    with closing(Journal(bookmark.journal, charter)) as journal:
        journal.append([Floor(0)])
        journal.sync()
    bookmark.save()


def forget_unsigned(game: Hash, key: Key) -> None:
    """Delete what `note_unsigned` saved, for a game that did not come about."""
    path = bookmarks.path_of(game.hex(), key.hex())
    with disk.writing(path):
        path.unlink(missing_ok=True)
        path.with_suffix(".journal").unlink(missing_ok=True)


def reserve(held: ExitStack, bookmark: Bookmark) -> bool:
    """Keep a seat that is not in use for this process, which is about to open it."""
    seat = bookmark.game, bookmark.key
    with ExitStack() as briefly:
        return locks.try_lock(held, "resume", *seat) and locks.try_lock(briefly, "seat", *seat)


def _first_bookmark(signed: SignedCharter, key: Key, name: str | None) -> Bookmark:
    charter = signed.terms
    return Bookmark(
        game=signed.game.hex(),
        key=key.hex(),
        name=name,
        log="",
        started=time.time(),
        resumable=key in charter.keys,
        players=[seat.name for seat in charter.seats],
        seat=next(iter(charter.names(key)), None),
    )


def _usual_log(bookmark: Bookmark) -> Path:
    if bookmark.log and Path(bookmark.log).parent.is_dir():
        return Path(bookmark.log)
    day = time.strftime("%Y-%m-%d", time.localtime(bookmark.started))
    name = f"{day}-{bookmark.game[:8]}-{bookmark.key[:6]}{logfile.SUFFIX}"
    return disk.private_folder("logs") / name


def _free_log(wanted: Path, charter: SignedCharter) -> Path:
    """The path that is wanted, or a numbered one beside it if it holds something else."""
    path = wanted.absolute()
    with disk.writing(path):
        for number in count(2):
            if logfile.holds_game(path, charter):
                break
            path = path.with_name(f"{wanted.stem}-{number}{wanted.suffix}")
    return path

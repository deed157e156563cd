"""The files of one game that a peer is playing: its journal, its log and its bookmark."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, suppress
from copy import deepcopy
from itertools import count
from pathlib import Path

from p2pludo.net.access import TableAccess
from p2pludo.problem import Problem
from p2pludo.protocol.events import Undone
from p2pludo.protocol.log.chronicle import Chronicle
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.log.state import State
from p2pludo.protocol.wire.charter import SignedCharter
from p2pludo.protocol.wire.crypto import Hash, Key
from p2pludo.protocol.wire.messages import Floor, Steps
from p2pludo.store import acquaintances, disk, keys, locks
from p2pludo.store.games import bookmarks, journal, logfile
from p2pludo.store.games.bookmarks import Bookmark
from p2pludo.store.games.journal import Journal


class SavedGame:
    """One seat's open files. Meanwhile no other process can play the seat from this data folder.

    The journal and the log must be written, or the peer stops. The bookmark is only a note: it is
    tried again later, and can be made anew from the other two.
    """

    def __init__(
        self,
        charter: SignedCharter,
        key: Key,
        name: str | None,
        log: Path | None,
        has_network: bool = False,
    ) -> None:
        game, self._charter = charter.game.hex(), charter
        with ExitStack() as held:
            self._seat = held.enter_context(closing(locks.KeptLock("seat", game, key.hex())))
            self._keep_seat()
            self.bookmark = bookmarks.stored(game, key.hex()) or first_bookmark(charter, key, name)
            self.bookmark.played = time.time()
            # A latecomer may get a seat at any moment, so their game counts as resumable too.
            # `retire` takes that back if they leave without a seat.
            self.bookmark.resumable |= name is not None and not self.bookmark.ranking
            if not self.bookmark.log:  # the game is opened for the first time
                acquaintances.note(seat for seat in charter.open().seats if seat.key != key)
            self._key_file = keys.Copy(name) if name else None
            disk.private_folder("games")
            self.journal = held.enter_context(
                closing(Journal(self.bookmark.journal, charter, has_network))
            )
            self.log = self._open_log(log)
            held.callback(lambda: self.log.close())
            self.is_finished = False
            self._seated_in: Mapping[Key, int] = {}
            self._saved: Bookmark | None = None
            self._held = held.pop_all()

    def logged(self, known: Ledger | None = None) -> Iterator[Steps]:
        """The steps that the log file already holds, unless all of them are in `known`.

        The log file is ahead of the journal only if the journal has lost its end.
        """
        path = self.log.path
        has_news = disk.is_file(path) and not (known and logfile.adds_nothing(path, known))
        ledger = logfile.read(path).ledger if has_news else None
        return ledger.parts(0) if isinstance(ledger, Ledger) else iter(())

    def remember(self, access: TableAccess | None) -> None:
        self.bookmark.access = access
        if self.bookmark != self._saved:
            self._save_bookmark()

    def update_log(self, ledger: Ledger) -> None:
        if (state := ledger.state).seated_in != self._seated_in:
            self._seated_in = state.seated_in
            note_seats(self.bookmark, state)
            acquaintances.note(
                s for s in state.charter.seats if s.key and s.key.hex() != self.bookmark.key
            )
        if self.log.is_in_place:
            self.log.mirror(ledger)
        else:
            self._write_log_anew(ledger)

    def keep_in_place(self, ledger: Ledger) -> None:
        """Put back whatever another program has deleted, moved or written over."""
        self._keep_seat()
        self.journal.keep_in_place()
        if not self.log.is_in_place:
            self._write_log_anew(ledger)
        if self._key_file:
            self._key_file.put_back()
        if self.bookmark != self._saved or not os.path.lexists(self.bookmark.path):
            self._save_bookmark()

    def retire(self) -> None:
        """Note that this player has no more part in the game, nor in a rematch of it."""
        self.bookmark.resumable = False
        self.bookmark.forget_access()
        self._save_bookmark()

    def finish(self, ledger: Ledger) -> None:
        """Put the whole log safely on the disk, and only then delete the journal."""
        if disk.is_file(self.log.path):  # another program may have changed any byte of it
            self._write_log_anew(ledger)
        else:
            self.update_log(ledger)
        self.log.sync()
        note_result(self.bookmark, ledger)
        self.bookmark.played = time.time()
        self._save_bookmark()
        self.journal.close()
        if self.bookmark == self._saved:  # else `resume` offers the game, and ends it once more
            with suppress(Problem):
                journal.delete(self.bookmark.journal)
        self.is_finished = True
        self.close()

    def close(self) -> None:
        self._held.close()

    def _keep_seat(self) -> None:
        if not self._seat.keep():
            raise Problem("Another p2pludo on this machine is playing that seat.")

    def _save_bookmark(self) -> None:
        with suppress(Problem):
            self.bookmark.save()
            self._saved = deepcopy(self.bookmark)

    def _open_log(self, named: Path | None = None) -> logfile.LogWriter:
        return logfile.LogWriter(place_log(self.bookmark, self._charter, named))

    def _write_log_anew(self, ledger: Ledger) -> None:
        old, self.log = self.log, self._open_log()
        old.close()
        self.log.mirror(ledger)


def note_seats(bookmark: Bookmark, state: State) -> None:
    """Bring the bookmark's players, keys and bots up to date with the seats at `state`.

    Whoever lost their seat is listed as `replaced`, so that its result does not count as theirs.
    """
    seats, names = state.charter.seats, {seat.name for seat in state.charter.seats}
    former = [seat for seat in state.former_seats if seat.name not in names]
    bookmark.players = [seat.name for seat in (*seats, *former)]
    bookmark.keys = {seat.name: seat.key.hex() for seat in (*seats, *former) if seat.key}
    bookmark.bots = {seat.name: seat.bot for seat in state.seating.seats if seat.bot}
    replaced = [name for name in (*bookmark.replaced, *state.replaced) if name in bookmark.bots]
    bookmark.replaced = list(dict.fromkeys([*replaced, *(seat.name for seat in former)]))
    bookmark.people = list(state.names([bytes.fromhex(bookmark.key)]))
    bookmark.seat = next(iter(bookmark.people), None)


def note_result(bookmark: Bookmark, ledger: Chronicle) -> None:
    state = ledger.state
    note_seats(bookmark, state)
    bookmark.ranking, bookmark.partners = list(state.ranking), list(state.partners)
    bookmark.unwitnessed, bookmark.resumable = state.unwitnessed, False
    note_take_backs(bookmark, ledger)


def note_take_backs(bookmark: Bookmark, ledger: Chronicle) -> None:
    """Add who has used `undo` in this log to those who did so in the game that it continues."""
    in_log = {undone.player for _step, undone in ledger.happenings(Undone)}
    bookmark.took_back = sorted({*bookmark.took_back, *in_log})


def summary_of(ledger: Chronicle) -> Bookmark:
    """What the list of games would say of a log, for someone who had no seat in it."""
    bookmark = first_bookmark(ledger.charter, b"", None)
    if ledger.finished:
        note_result(bookmark, ledger)
    return bookmark


def note_unsigned(charter: SignedCharter, key: Key, name: str | None, access: TableAccess) -> None:
    """Save a game whose charter this player is about to sign, so that `resume` can look for it."""
    bookmark = first_bookmark(charter, key, name)
    bookmark.access = access
    disk.private_folder("games")
    with closing(Journal(bookmark.journal, charter, has_network=True)) as noted:
        noted.append([Floor(0)])
        noted.sync()
    bookmark.save()


def forget_unsigned(game: Hash, key: Key) -> None:
    """Delete what `note_unsigned` saved, for a game that did not come about."""
    path = bookmarks.path_of(game.hex(), key.hex())
    with suppress(Problem):
        disk.delete(path)
        journal.delete(path.with_suffix(".journal"))


def lock_for_resume(held: ExitStack, bookmark: Bookmark) -> bool:
    """Reserve a seat until `held` closes. False if another process is playing or resuming it."""
    seat = bookmark.game, bookmark.key
    with ExitStack() as briefly:
        return locks.try_lock(held, "resume", *seat) and locks.try_lock(briefly, "seat", *seat)


def first_bookmark(signed: SignedCharter, key: Key, name: str | None) -> Bookmark:
    charter = signed.terms
    continues = charter.start and charter.start.continues
    return Bookmark(
        game=signed.game.hex(),
        key=key.hex(),
        name=name,
        log="",
        started=time.time(),
        resumable=key in charter.keys,
        players=[seat.name for seat in charter.seats],
        seat=next(iter(charter.names(key)), None),
        people=list(charter.names(key)),
        continues=continues.hex() if continues else None,
        practice=charter.is_practice,
    )


def place_log(bookmark: Bookmark, charter: SignedCharter, named: Path | None = None) -> Path:
    """Find the place for a game's log, and note it in the bookmark."""
    wanted = named or Path(bookmark.log)
    if not named and not (bookmark.log and disk.is_folder(wanted.parent)):
        wanted = disk.private_folder("logs") / bookmark.usual_log.name
    bookmark.log = str(_free_log(wanted, charter))
    return Path(bookmark.log)


def _free_log(wanted: Path, charter: SignedCharter) -> Path:
    """The path that is wanted, or a numbered one beside it if it holds something else."""
    path = wanted.absolute()
    with disk.writing(path):
        for number in count(2):
            if logfile.holds_game(path, charter):
                break
            path = path.with_name(f"{wanted.stem}-{number}{wanted.suffix}")
    return path

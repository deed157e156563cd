"""The files of a game that an upgrade has interrupted, until a new game continues it."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from p2pludo.problem import Problem
from p2pludo.protocol.log.chronicle import Chronicle
from p2pludo.protocol.sequel import Sequel, is_paused_by
from p2pludo.protocol.wire.charter import Charter, SignedCharter
from p2pludo.protocol.wire.messages import Steps
from p2pludo.store import disk
from p2pludo.store.games import bookmarks, journal, logfile, saved_game, versions
from p2pludo.store.games.bookmarks import Bookmark


class OlderGame:
    def __init__(self, charter: SignedCharter, seat: Bookmark, given: Chronicle | None) -> None:
        """Gather all that this seat's journal and log hold, and a log that was `given`."""
        key = bytes.fromhex(seat.key)
        stored = bookmarks.stored(seat.game, seat.key)
        self._bookmark = stored or saved_game.first_bookmark(charter, key, seat.name)
        ledger: Any = versions.empty_log(charter)  # a `Sequel` takes one of either kind
        self.sequel = Sequel(ledger, key, journal.records_in(seat.journal, Steps.kind))
        self.is_paused = is_paused_by(key, journal.records_in(seat.journal, "said"))
        own = logfile.read(Path(seat.log)).ledger if disk.is_file(Path(seat.log)) else None
        for other in (own, given):
            if other and other.charter.game == charter.game:
                self.sequel.consider(other)

    def pass_on(self, successor: Bookmark, charter: Charter) -> None:
        """Pass on what the new game's charter does not say."""
        people = (seat.name for seat in self.sequel.state.charter.seats if seat.key)
        bots = {seat.name for seat in charter.seats if seat.bot}
        successor.replaced = [name for name in people if name in bots]
        successor.earlier_winners = self._bookmark.earlier_winners

    def close(self) -> Path:
        """Put the whole log safely on the disk, and only then delete the journal."""
        bookmark, ledger = self._bookmark, self.sequel.ledger
        log = saved_game.place_log(bookmark, ledger.charter)
        logfile.write(log, ledger)
        if ledger.finished:
            saved_game.note_result(bookmark, ledger)
        bookmark.resumable = False
        bookmark.forget_access()
        with suppress(Problem):
            bookmark.save()
            journal.delete(bookmark.journal)
        return log

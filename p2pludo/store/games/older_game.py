"""The files of a game that an upgrade has interrupted, until a new game continues it."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from p2pludo.problem import Problem
from p2pludo.protocol.best_log import BestLog, is_paused_by
from p2pludo.protocol.log.chronicle import Chronicle
from p2pludo.protocol.wire.charter import Charter, SignedCharter
from p2pludo.protocol.wire.messages import Said, Steps
from p2pludo.store import disk
from p2pludo.store.games import bookmarks, journal, logfile, saved_game, versions
from p2pludo.store.games.bookmarks import Bookmark


class OlderGame:
    """One player's files of a game that can only go on as a new one, its *continuation*.

    The files are only read until `archive`, so a player can try again if no continuation begins.
    """

    def __init__(self, charter: SignedCharter, seat: Bookmark, given: Chronicle | None) -> None:
        """Take the best of three logs: the seat's journal, its log file, and the one `given`.

        `given` is a log that the person named. If this data folder has no bookmark for that game,
        `seat` is a makeshift one that says little more than which key is to play.
        """
        key = bytes.fromhex(seat.key)
        stored = bookmarks.stored(seat.game, seat.key)
        self._bookmark = stored or saved_game.first_bookmark(charter, key, seat.name)
        ledger: Any = versions.empty_log(charter)  # a `BestLog` takes one of either kind
        self.best_log = BestLog(ledger, key, journal.records_in(seat.journal, Steps.kind))
        self.is_paused = is_paused_by(key, journal.records_in(seat.journal, Said.kind))
        log = Path(seat.log)
        logged = logfile.read(log).ledger if disk.is_file(log) else None
        for other in (logged, given):
            if other and other.charter.game == charter.game:
                self.best_log.consider(other)

    def pass_on(self, successor: Bookmark, charter: Charter) -> None:
        """Fill in the continuation's bookmark with what its `charter` does not say.

        That is whose seat has gone to a bot, who has used `undo`, and who won the earlier games.
        """
        people = (seat.name for seat in self.best_log.state.charter.seats if seat.key)
        bots = {seat.name for seat in charter.seats if seat.bot}
        successor.replaced = [
            name for name in dict.fromkeys([*self._bookmark.replaced, *people]) if name in bots
        ]
        saved_game.note_take_backs(self._bookmark, self.best_log.ledger)
        successor.took_back = self._bookmark.took_back
        successor.earlier_winners = self._bookmark.earlier_winners

    def archive(self) -> Path:
        """Save the best log, note that the game cannot be resumed, and return the log's path.

        The journal is deleted last, so that a crash in between loses nothing.
        """
        bookmark, ledger = self._bookmark, self.best_log.ledger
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

"""Keeps the files of a running peer in step with its node, from one game to the next.

A *charter* holds the seats and settings that all players sign to begin a game. A *bookmark* is a
seat's entry in the list of games, and holds the *access*: how to reach the other players.
"""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from p2pludo.net.access import TableAccess
from p2pludo.problem import Problem
from p2pludo.protocol.effects import Effect, Save, Sync
from p2pludo.protocol.events import Over
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.node import Node
from p2pludo.protocol.wire.charter import SignedCharter
from p2pludo.protocol.wire.messages import Steps
from p2pludo.store.games import bookmarks, saved_game
from p2pludo.store.games.bookmarks import ScreenSettings
from p2pludo.store.games.saved_game import SavedGame

if TYPE_CHECKING:
    from p2pludo.store.games.older_game import OlderGame


class GameFiles:
    def __init__(self, node: Node, wanted_log: Path | None) -> None:
        self.saved: SavedGame | None = None  # of the latest game
        self.screen_settings: ScreenSettings | None = None  # to be saved with each game
        self.winners: list[list[str]] = []  # of each finished game at this table
        self.unsigned: SignedCharter | None = None  # a charter that waits for its signatures
        self.older: OlderGame | None = None  # a game that the next one will continue
        # The log that the person has just followed as a spectator. If they come back to that game
        # to play, it starts their journal.
        self.watched: Ledger | None = None
        self._node = node
        self._wanted_log = wanted_log

    def note_unsigned(self, charter: SignedCharter, access: TableAccess) -> None:
        self._forget_unsigned()
        self.unsigned = charter
        saved_game.note_unsigned(charter, self._node.me, self._name, access)

    def open(self, charter: SignedCharter, access: TableAccess | None) -> SavedGame:
        self._forget_unsigned(unless=charter)
        if self.saved:  # a rematch begins, and its own bookmark holds the access from now on
            self.saved.retire()
        self.saved = SavedGame(
            charter, self._node.me, self._name, self._wanted_log, access is not None
        )
        watched, self.watched = self.watched, None
        if watched and watched.charter.game == charter.game and not self.saved.journal.records:
            self.saved.journal.append(list(watched.parts(0)))
        bookmark = self.saved.bookmark
        older, self.older = self.older, None
        if older:
            older.pass_on(bookmark, charter.terms)
        self.winners = bookmark.earlier_winners = bookmark.earlier_winners or self.winners
        self.remember(access)
        if older:
            older.archive()
        return self.saved

    def write(self, effects: list[Effect]) -> None:
        """Put on the disk all that these effects ask for."""
        saved, ledger = self.saved, self._node.ledger
        if saved is None or ledger is None:
            return
        kinds = set(map(type, effects))
        records = [e.record for e in effects if isinstance(e, Save)] if Save in kinds else []
        if records:
            saved.journal.append(records)
        if Sync in kinds:
            saved.journal.sync()
        if Over in kinds:
            saved.finish(ledger)
            self.winners = [*saved.bookmark.earlier_winners, *ledger.state.homecomers[:1]]
        elif not saved.log.is_begun or Steps in map(type, records):
            saved.update_log(ledger)

    def remember(self, access: TableAccess | None) -> None:
        """Save what `resume` needs: the way to the others, and how the person likes the screen."""
        if self.saved and not self.saved.is_finished:
            preferences = self._node.preferences
            if self.screen_settings and (
                preferences.attended or not self.saved.bookmark.screen_settings
            ):
                pace = preferences.pace if preferences.attended else None
                self.saved.bookmark.screen_settings = replace(self.screen_settings, pace=pace)
            self.saved.remember(access)

    def keep_in_place(self) -> None:
        if self.saved and not self.saved.is_finished and self._node.ledger:
            self.saved.keep_in_place(self._node.ledger)

    def note_leaving(self, access: TableAccess | None, may_return: bool) -> None:
        """Update the bookmark on leaving. Forget the access if the seat is lost or the game over.

        With `may_return`, as after a closed window, a finished game keeps it for a rematch.
        """
        if not self._node.awaits_signatures:
            self._forget_unsigned()
        if self.saved and (ledger := self._node.ledger):
            self.saved.bookmark.home = ledger.state.homecomers
            self.remember(access)
            if not self._node.has_seat or (self.saved.is_finished and not may_return):
                self.saved.retire()
        if access:
            with suppress(Problem):
                bookmarks.forget_old_tables(bookmarks.saved_games())

    @property
    def _name(self) -> str | None:
        return next(iter(self._node.preferences.names), None)

    def _forget_unsigned(self, unless: SignedCharter | None = None) -> None:
        unsigned, self.unsigned = self.unsigned, None
        if unsigned and not (unless and unless.body == unsigned.body):
            saved_game.forget_unsigned(unsigned.game, self._node.me)

"""Every game in the data folder, also one whose bookmark is lost while its journal or log stays."""

import re
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from p2pludo.net.access import TableAccess
from p2pludo.problem import Problem
from p2pludo.protocol.lobby.plans import BOT_NAMES
from p2pludo.protocol.log.chronicle import Chronicle
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.log.play_steps import STAND_IN
from p2pludo.protocol.wire.charter import SignedCharter
from p2pludo.protocol.wire.codec import decode
from p2pludo.protocol.wire.messages import Steps
from p2pludo.store import disk, keys, locks
from p2pludo.store.disk import BadPath
from p2pludo.store.games import bookmarks, journal, logfile, saved_game, versions
from p2pludo.store.games.bookmarks import LOG_NAME, Bookmark

_JOURNAL_NAME = re.compile(r"(?P<game>[0-9a-f]{16})-(?P<key>[0-9a-f]{16})\.journal")

_ShortSeat = tuple[str, str]  # as much of a game's id and of a key as a log's name has


class GameList(NamedTuple):
    games: list[Bookmark]  # the one that was played last comes first
    problems: list[Problem]  # one for each bookmark that could be neither read nor made again
    continued: list[Bookmark]  # older games that now go on as one of the `games`

    def continuing(self, game: str) -> list[Bookmark]:
        """The games in which the one with this id goes on, perhaps after several upgrades."""
        between = (each.game for each in self.continued if each.continues == game)
        later = [found for each in set(between) for found in self.continuing(each)]
        return [each for each in self.games if each.continues == game] + later


def read() -> GameList:
    games, unreadable = bookmarks.read_all()
    bookmarks.forget_old_tables(games)
    known = {(game.game[:8], game.key[:6]) for game in games}
    for seat, path, is_own in _strays(known):
        # A friend's log of a game that is listed already makes no second game.
        if seat not in known and (is_own or all(game != seat[0] for game, _key in known)):
            with suppress(Problem, OSError):
                games.append(_salvaged(path, bytes.fromhex(seat[1])))
                known.add(seat)
    for game in games:
        if isinstance(unreadable.get(game.path.name), disk.Damaged):
            del unreadable[game.path.name]
    # Until a continuation has begun, it is the older game that can be resumed.
    games = bookmarks.latest_first(game for game in games if game.log or not game.continues)
    origins = {(game.continues, game.key) for game in games}
    continued = [game for game in games if (game.game, game.key) in origins]
    current = [game for game in games if (game.game, game.key) not in origins]
    return GameList(_watched_once(current), list(unreadable.values()), continued)


def _watched_once(games: list[Bookmark]) -> list[Bookmark]:
    """The games, with each watched one listed just once, or not at all if it was also played.

    A spectator gets a new key, and so a new bookmark, on each visit. The latest is kept, but one
    with the result comes before any without.
    """
    played = {game.game for game in games if game.seat}
    by_worth = sorted(games, key=lambda game: (bool(game.ranking), game.started))
    best = {game.game: game for game in by_worth if game.game not in played}
    return [game for game in games if game.seat or best.get(game.game) is game]


def people_in(game: Bookmark) -> list[str]:
    """Who played at this keyboard. A bookmark older than version 6 names only the first person."""
    if game.people or not game.seat:
        return game.people
    charter = _charter_of(game)
    return list(charter.terms.names(bytes.fromhex(game.key)) if charter else ()) or [game.seat]


def with_seats(game: Bookmark) -> Bookmark:
    """A finished game with its `keys` and `bots`, which a bookmark has had only since version 7.

    If its log is gone too, a bot is known by its name, and the people's keys are left empty.
    """
    if game.keys or not game.ranking:
        return game
    if charter := _charter_of(game):
        seats = charter.terms.seats
        game.keys = {seat.name: seat.key.hex() for seat in seats if seat.key}
        game.bots = {seat.name: seat.bot for seat in seats if seat.bot}
    else:
        game.keys = {name: "" for name in game.players if name not in BOT_NAMES}
        game.bots = {name: STAND_IN for name in game.players if name in BOT_NAMES}
    game.bots |= dict.fromkeys(game.replaced, STAND_IN)
    return game


def _charter_of(game: Bookmark) -> SignedCharter | None:
    log = Path(game.log)
    with suppress(Problem):
        found = logfile.charter_in(log) if disk.is_file(log) else journal.charter_in(game.journal)
        return found if found and found.game.hex() == game.game else None
    return None


def _strays(known: set[_ShortSeat]) -> list[tuple[_ShortSeat, Path, bool]]:
    """The logs and journals without a bookmark, each with whether its key is in this data folder.

    The files of such keys come first.
    """
    found = [
        (seat, path)
        for folder, form in (("logs", LOG_NAME), ("games", _JOURNAL_NAME))  # a log tells more
        for path in disk.files_in(folder)
        if (name := form.fullmatch(path.name))
        and (seat := (name["game"][:8], name["key"][:6])) not in known
    ]
    own = {key.hex()[:6] for key in keys.names_by_key()} if found else set()
    strays = [(seat, path, seat[1] in own) for seat, path in found]
    return sorted(strays, key=lambda stray: not stray[2])


def find_log(text: str, skips_practice: bool = False) -> Path:
    """The log that `text` names: a file, or else `last` or the start of a saved game's id.

    With `skips_practice`, `last` is a practice game only if there is no other.
    """
    path, wanted = Path(text), text.lower()
    may_be_a_game = re.fullmatch("last|[0-9a-f]{3,64}", wanted)
    if not may_be_a_game or disk.exists(path):
        return path
    listed = read()
    begun = [bookmark for bookmark in listed.games + listed.continued if bookmark.log]
    saved = [b for b in begun if wanted == "last" or b.game.startswith(wanted)]
    saved.sort(key=lambda bookmark: skips_practice and bookmark.practice)
    if not saved:
        raise BadPath("There is no file or saved game {name!r}. See: p2pludo games", name=text)
    if wanted != "last" and len({bookmark.game for bookmark in saved}) > 1:
        raise BadPath("Several games begin with {name!r}. Type more of the id.", name=text)
    # Several terminals on one machine each have a log of the game; take the one that got furthest.
    logs = [Path(bookmark.log) for bookmark in saved if bookmark.game == saved[0].game]
    return max(logs, key=lambda log: log.stat().st_size if disk.is_file(log) else -1)


def _salvaged(path: Path, start_of_key: bytes) -> Bookmark:
    """Make a lost bookmark again from a log or a journal. Its `access` cannot be brought back.

    Raises a `Problem` if the file holds no game that has begun.
    """
    is_log = path.suffix == logfile.SUFFIX
    ledger = logfile.read(path).ledger if is_log else _log_in_journal(path)
    if not ledger:
        raise Problem("The log is cut short before the end of its charter.")
    charter, players = ledger.charter, ledger.state.charter.keys
    key = next((key for key in players if key.startswith(start_of_key)), start_of_key)
    bookmarks.stored(charter.game.hex(), key.hex())  # raises if a newer release wrote it
    bookmark = saved_game.first_bookmark(charter, key, keys.names_by_key().get(key))
    saved_game.note_seats(bookmark, ledger.state)
    bookmark.resumable = key in players and bookmark.name is not None  # its key is in this folder
    bookmark.name = bookmark.name or bookmark.seat
    bookmark.started = path.stat().st_mtime
    bookmark.log = str(path if is_log else bookmark.usual_log)
    bookmark.access = TableAccess(is_lost=True) if len(players) > 1 else None
    if is_log and ledger.finished:
        saved_game.note_result(bookmark, ledger)
    with ExitStack() as held, suppress(Problem):
        if locks.try_lock(held, "seat", bookmark.game, bookmark.key):  # else a peer saves its own
            bookmark.save()
    return bookmark


def _log_in_journal(path: Path) -> Chronicle | None:
    """The log in a journal, read only to learn who has had a seat. None if no game has begun.

    For a game of an older protocol the charter says that, so its steps are left out.
    """
    charter = journal.charter_in(path)
    if not charter or not charter.signatures:
        return None
    ledger = versions.empty_log(charter)
    if isinstance(ledger, Ledger):  # before version 3, nobody could take a seat later
        for record in journal.records_in(path, Steps.kind):
            ledger.restore(decode(Steps, record))
    return ledger

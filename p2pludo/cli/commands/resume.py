"""`p2pludo resume`: find a saved game and a seat in it, and go on."""

import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from p2pludo import bots
from p2pludo.cli import display
from p2pludo.cli.display import Display
from p2pludo.cli.game import names, preparing, relays, running
from p2pludo.cli.game.running import PeerSetup, Resumption
from p2pludo.cli.options import ResumeOptions
from p2pludo.net.access import TableAccess
from p2pludo.net.relays import doors
from p2pludo.problem import Problem
from p2pludo.protocol.events import Started
from p2pludo.protocol.log.chronicle import Chronicle
from p2pludo.protocol.wire.charter import Charter, SignedCharter
from p2pludo.store import disk, keys, settings
from p2pludo.store.games import game_list, journal, logfile, saved_game, versions
from p2pludo.store.games.bookmarks import Bookmark, ScreenSettings
from p2pludo.store.games.game_list import find_log
from p2pludo.ui.json.events import record_of
from p2pludo.ui.reports import overview
from p2pludo.ui.screens import output

if TYPE_CHECKING:
    from p2pludo.store.games.older_game import OlderGame

_LATE_START = 600
"""The seconds in which a player who crashed just as a game began is likely to come back for it."""


def run(options: ResumeOptions) -> int:
    with preparing.prepared(options) as held:
        given, candidates = _seats_for(options.game)
        bookmark = _reserved(held, [b for b in candidates if _goes_by(b, options.names)])
        if bookmark.screen_settings:
            options = replace(options, display=_as_before(options, bookmark.screen_settings))
        charter = given.charter if given else _charter_of(bookmark)
        older = _older_game(charter, bookmark, given)
        if older and older.best_log.ledger.finished:
            _show_result(options, older)
        else:
            resumption = Resumption(charter, given, options.at, bookmark.access, older)
            running.run(options, _setup(options, bookmark, resumption, held))
    return 0


def _seats_for(named: str | None) -> tuple[Chronicle | None, list[Bookmark]]:
    """The log that was named, if any, and the seats that may be meant, the likeliest first."""
    listed = game_list.read()
    saved = listed.games
    if not named:
        unfinished = (b for b in saved if b.resumable)
        return None, sorted(unfinished, key=lambda b: (_never_began(b), b.practice))
    if unsigned := [b for b in saved if not b.log and b.game.startswith(named.lower())]:
        return None, unsigned  # such a game has no log yet to be found by
    path = find_log(named)
    given = _given_log(path, saved)
    if successors := listed.continuing(given.state.id.hex()):
        return None, successors  # the log is of an older game, which has gone on as a new one
    return given, _seats_in(given, path, saved)


def _older_game(
    charter: SignedCharter, bookmark: Bookmark, given: Chronicle | None
) -> "OlderGame | None":
    """The game as an `OlderGame`, if an upgrade means that it can only go on as a new game."""
    if not (versions.is_older(charter) or _has_older_bots(charter.terms)):
        return None
    from p2pludo.store.games.older_game import OlderGame  # slow to import, and seldom needed

    if not charter.signatures:
        raise Problem(
            "That game was about to begin under an older p2pludo. "
            "If it did, ask a player for their log, and run: p2pludo resume FILE"
        )
    older = OlderGame(charter, bookmark, given)
    # Players must agree on the bots' moves. At one keyboard, today's bots can simply take over.
    has_company = len(older.best_log.state.charter.keys) > 1
    return older if versions.is_older(charter) or has_company else None


def _has_older_bots(terms: Charter) -> bool:
    return terms.bots < bots.VERSION and not terms.has_known_bots


def _show_result(options: ResumeOptions, older: "OlderGame") -> None:
    """Archive an older game that has turned out to be finished. No table can play it any more."""
    log, ledger = older.archive(), older.best_log.ledger
    if options.display.is_json:
        for event in filter(None, [Started(ledger.state.id, ledger.state.charter), ledger.ending]):
            output.write_json(record_of(event, log))
    else:
        output.write(overview.result(ledger, log))


def _as_before(options: ResumeOptions, before: ScreenSettings) -> Display:
    """Apply the game's saved language, and return its saved display where no flag overrides it."""
    shown = options.display._replace(ascii=options.display.ascii or before.ascii)
    display.set_up(shown, before.language, settings.load().ascii)
    if shown.ui is None and shown.screen_reader is None:
        ui = "plain" if before.screen == "plain" else None
        shown = shown._replace(ui=ui, screen_reader=before.screen == "reader" or None)
    if running.is_attended(options) and before.pace is not None:  # a script gets no saved pace
        pace = before.pace if shown.pace is None else shown.pace
        shown = shown._replace(pace=pace, manual_roll=shown.manual_roll or before.manual_roll)
    return shown


def _setup(
    options: ResumeOptions, bookmark: Bookmark, resumption: Resumption, held: ExitStack
) -> PeerSetup:
    name, access = bookmark.name or "", bookmark.access
    identity = keys.identity_of(name)
    if identity.key.hex() != bookmark.key:
        raise Problem(
            "That game was played with another key for {name}. Put that one back.", name=name
        )
    if bookmark.ranking and access and access.is_lost and not (options.network.code or options.at):
        access = None  # the game is over, and there is no table to go back to
    if access:
        access = _with_flags(access, options, resumption.charter, bookmark.key)
        names.hold(held, name, access.code)
    return PeerSetup(identity, (name,), resumption, access)


def _with_flags(
    saved: TableAccess, options: ResumeOptions, charter: SignedCharter, own_key: str
) -> TableAccess:
    """The saved access to the table, with the code and relays that the flags give.

    A game that began without relays can go on through them, if all players ask for them.
    """
    code, typed = saved.code, options.network.code
    if typed:
        from p2pludo.cli.game import asking  # slow to import, and not needed at one keyboard

        code = asking.code_meant(typed, saved.code, options.at)
    through = relays.chosen(options.network, saved.relays)
    relays.check_code(through, code)
    secret = doors.secret_of_game(charter.game)
    # The charter lacks the keys of latecomers, and this player may be one of them.
    players = [*map(bytes.hex, charter.terms.keys), *saved.addresses, own_key]
    stand_ins = dict.fromkeys(players, secret) if through else {}
    is_lost = saved.is_lost and not (typed or options.at)
    return replace(saved, code=code, relays=through, doors=stand_ins | saved.doors, is_lost=is_lost)


def _never_began(bookmark: Bookmark) -> bool:
    """Whether a game got no log in its first ten minutes. `resume` tries such games last."""
    return not bookmark.log and time.time() - bookmark.started > _LATE_START


def _goes_by(bookmark: Bookmark, given: tuple[str, ...]) -> bool:
    known = {(own or "").casefold() for own in (bookmark.name, bookmark.seat)}
    return all(name.casefold() in known for name in given)


def _reserved(held: ExitStack, candidates: list[Bookmark]) -> Bookmark:
    """Lock and return the first of the seats that no other process is playing."""
    if not candidates:
        raise Problem("There is no unfinished game of yours to resume. See: p2pludo games")
    for bookmark in candidates:
        if saved_game.lock_for_resume(held, bookmark):
            return bookmark
    raise Problem("Another p2pludo on this machine is playing that seat.")


def _given_log(path: Path, saved: list[Bookmark]) -> Chronicle:
    """Read the named log. A seat's own log may be damaged, since its journal can restore it."""
    for bookmark in saved:
        if Path(bookmark.log) == path.absolute() and (
            charter := journal.charter_in(bookmark.journal)
        ):
            return (disk.exists(path) and logfile.read(path).ledger) or versions.empty_log(charter)
    return logfile.read(path).valid()


def _seats_in(ledger: Chronicle, path: Path, listed: list[Bookmark]) -> list[Bookmark]:
    """This data folder's seats in the game. If `path` is one seat's own log, only that seat."""
    game, players = ledger.state.id.hex(), ledger.state.charter.keys
    saved = [b for b in listed if b.game == game and b.name]
    own = [bookmark for bookmark in saved if Path(bookmark.log) == path.absolute()]
    if own and (own[0].resumable or not any(bookmark.resumable for bookmark in saved)):
        return own
    if saved:
        return sorted(saved, key=lambda bookmark: not bookmark.resumable)
    access = TableAccess() if len(players) > 1 else None
    found = [
        Bookmark(game, identity.key.hex(), name, "", 0, access=access)
        for name, identity in keys.all_identities().items()
        if identity.key in players
    ]
    if not found:
        raise Problem("None of your keys has a seat in that game. To look at it: p2pludo replay")
    return found


def _charter_of(bookmark: Bookmark) -> SignedCharter:
    return journal.charter_in(bookmark.journal) or logfile.read(Path(bookmark.log)).valid().charter

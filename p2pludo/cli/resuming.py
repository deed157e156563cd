"""Finds the game, and the seat in it, that `resume` is to continue."""

import time
from argparse import Namespace
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from p2pludo.cli import names, relays, screen_habits
from p2pludo.cli.options import as_usage
from p2pludo.cli.sitting import Resumption, Sitting
from p2pludo.net.access import TableAccess
from p2pludo.net.address import Address
from p2pludo.net.relays import doors
from p2pludo.problem import Problem
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.wire.charter import SignedCharter
from p2pludo.store import disk, keys
from p2pludo.store.games import game_list, journal, logfile, saved_game
from p2pludo.store.games.bookmarks import Bookmark
from p2pludo.store.games.game_list import find_log

_LATE_START = 600
"""The seconds in which a player who crashed just as a game began is likely to come back for it."""


def prepare(args: Namespace, held: ExitStack) -> Sitting:
    with as_usage():
        typed = tuple(map(Address.parse, args.at))
    saved = game_list.read().games
    unsigned = [
        b for b in saved if not b.log and args.file and b.game.startswith(args.file.lower())
    ]
    if unsigned:  # it has no log yet to be found by
        given, candidates = None, unsigned
    elif args.file:
        path = find_log(args.file)
        given = _given_log(path, saved)
        candidates = _seats_in(given, path, saved)
    else:
        given, candidates = None, sorted((b for b in saved if b.resumable), key=_never_began)
    bookmark = _reserved(held, [b for b in candidates if _goes_by(b, args.name)])
    if bookmark.screen_settings:
        screen_habits.take_up(args, bookmark.screen_settings)

    name, access = bookmark.name or "", bookmark.access
    identity = keys.identity_of(name)
    if identity.key.hex() != bookmark.key:
        raise Problem(
            "That game was played with another key for {name}. Put that one back.", name=name
        )
    charter = given.charter if given else _charter_of(bookmark)
    if bookmark.ranking and access and access.is_lost and not (args.code or typed):
        access = None  # the game is over, and there is no table to go back to
    if access:
        access = _with_flags(access, args, charter, typed)
        names.hold(held, name, access.code)
    resumption = Resumption(charter, given, typed, bookmark.access)
    return Sitting(identity, (name,), resumption, access)


def _with_flags(
    saved: TableAccess, args: Namespace, charter: SignedCharter, typed: tuple[Address, ...]
) -> TableAccess:
    """A game that began on one network can go on through relays, if all ask for them."""
    code = saved.code
    if args.code:
        from p2pludo.cli import seeking  # which a game at one keyboard need not load

        code = seeking.code_meant(args.code, saved.code, typed)
    through = relays.chosen(args, saved.relays)
    relays.check_code(through, code)
    secret = doors.secret_of_game(charter.game)
    stand_ins = {key.hex(): secret for key in charter.terms.keys} if through else {}
    is_lost = saved.is_lost and not (args.code or args.at)
    return replace(saved, code=code, relays=through, doors=stand_ins | saved.doors, is_lost=is_lost)


def _never_began(bookmark: Bookmark) -> bool:
    """Whether a game got no log in its first ten minutes. `resume` tries such games last."""
    return not bookmark.log and time.time() - bookmark.started > _LATE_START


def _goes_by(bookmark: Bookmark, name: str | None) -> bool:
    known = {(own or "").casefold() for own in (bookmark.name, bookmark.seat)}
    return name is None or name.casefold() in known


def _reserved(held: ExitStack, candidates: list[Bookmark]) -> Bookmark:
    """The first seat that no other process has. A lock decides if several resume at once."""
    if not candidates:
        raise Problem("There is no unfinished game of yours to resume. See: p2pludo games")
    for bookmark in candidates:
        if saved_game.lock_for_resume(held, bookmark):
            return bookmark
    raise Problem("Another p2pludo on this machine is playing that seat.")


def _given_log(path: Path, saved: list[Bookmark]) -> Ledger:
    """The log that was named. One's own may be damaged, for it is made again from the journal."""
    for bookmark in saved:
        if Path(bookmark.log) == path.absolute() and (
            charter := journal.charter_in(bookmark.journal)
        ):
            return (disk.exists(path) and logfile.read(path).ledger) or Ledger(charter)
    return logfile.read(path).valid()


def _seats_in(ledger: Ledger, path: Path, listed: list[Bookmark]) -> list[Bookmark]:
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

"""`p2pludo games`: the saved games, and one's record against each opponent."""

import json
import math
import time
from argparse import Namespace
from collections import Counter, defaultdict
from typing import Any

from p2pludo.cli.failures import complain
from p2pludo.store.games import game_list
from p2pludo.store.games.bookmarks import Bookmark
from p2pludo.ui.screens import output
from p2pludo.ui.text.characters import listed
from p2pludo.ui.text.language import _, ngettext


def run(args: Namespace) -> int:
    saved, problems = game_list.read()
    if args.json:
        for bookmark in saved:
            print(json.dumps(_record(bookmark)))
    elif saved:
        output.write([*(f"{b.game[:8]}  {game_line(b)}" for b in saved), *against_opponents(saved)])
    elif not problems:
        output.write([_("There are no games yet. Start one with: p2pludo play")])
    for problem in problems:
        complain(problem)
    return 0


def _record(bookmark: Bookmark) -> dict[str, Any]:
    first = _person(bookmark, bookmark.seat or "")
    return {
        "game": bookmark.game,
        "date": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(bookmark.started)),
        "name": bookmark.seat,
        "players": bookmark.players,
        "finished": bool(bookmark.ranking),
        "ranking": bookmark.ranking,
        "partners": bookmark.partners,
        "unwitnessed": bookmark.unwitnessed,
        "replaced": bookmark.replaced,
        "resumable": bookmark.resumable,
        **{key: first[key] for key in ("ahead_of", "behind", "place")},
        "log": bookmark.log,
        "people": [_person(bookmark, name) for name in game_list.people_in(bookmark)],
    }


def _person(bookmark: Bookmark, name: str) -> dict[str, Any]:
    ahead, behind = _standing(bookmark, name)
    return {"name": name, "ahead_of": ahead, "behind": behind, "place": _places(bookmark).get(name)}


def game_line(bookmark: Bookmark) -> str:
    date = time.strftime("%Y-%m-%d %H:%M", time.localtime(bookmark.started))
    winners = [
        _("a bot in {name}'s seat", name=name) if name in bookmark.replaced else name
        for name, place in _places_of_seats(bookmark).items()
        if place == 1
    ]
    won = ngettext("{names} won", "{names} won", len(winners), names=listed(winners))
    notes = {
        won: bool(winners),
        _("can be resumed") if bookmark.resumable else _("unfinished"): not bookmark.ranking,
        _("unwitnessed"): bookmark.unwitnessed,
    }
    result = ", ".join(note for note, applies in notes.items() if applies)
    people = game_list.people_in(bookmark)
    role = _("as {name}", name=listed(people)) if people else _("watched")
    return f"{date}  {', '.join(bookmark.players)} ({role}): {result}"


def _places(bookmark: Bookmark) -> dict[str, int]:
    """What a bot won in someone's seat is not theirs."""
    return {
        name: n for name, n in _places_of_seats(bookmark).items() if name not in bookmark.replaced
    }


def _places_of_seats(bookmark: Bookmark) -> dict[str, int]:
    """Whoever came home and left before the end has a place too."""
    if not bookmark.ranking:
        return {name: n for n, names in enumerate(bookmark.home, 1) for name in names}
    lists = bookmark.ranking, bookmark.partners
    return {name: n for names in lists for n, name in enumerate(names, 1)}


def _standing(bookmark: Bookmark, seat: str) -> tuple[list[str], list[str]]:
    """Whom this seat finished ahead of, and behind. Those without a place are level.

    An unwitnessed game counts for nobody, since each side of it may have a win of its own.
    """
    certain = _places(bookmark)
    if bookmark.unwitnessed or seat not in (bookmark.players if bookmark.ranking else certain):
        return [], []
    place = dict.fromkeys(bookmark.players, math.inf) | certain
    ahead = [name for name in place if place[name] > place[seat]]
    return ahead, [name for name in place if place[name] < place[seat]]


def against_opponents(saved: list[Bookmark]) -> list[str]:
    tally: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for bookmark in saved:
        for name in game_list.people_in(bookmark):
            for side, opponents in zip(("ahead", "behind"), _standing(bookmark, name), strict=True):
                for opponent in opponents:
                    tally[name, opponent][side] += 1
    lines = [
        _(
            "{name} against {other}: {ahead} ahead, {behind} behind",
            name=name,
            other=other,
            ahead=count["ahead"],
            behind=count["behind"],
        )
        for (name, other), count in sorted(tally.items())
    ]
    return ["", *lines] if lines else []

"""`p2pludo games`: the saved games, and one's record against each opponent."""

import json
import time
from argparse import Namespace
from collections import Counter, defaultdict
from typing import Any

from p2pludo.store import bookmarks
from p2pludo.store.bookmarks import Bookmark
from p2pludo.ui.screens import output
from p2pludo.ui.words.language import _


def run(args: Namespace) -> int:
    saved = bookmarks.saved_games()
    if args.json:
        for bookmark in saved:
            print(json.dumps(_record(bookmark)))
    elif saved:
        output.write([*map(_line, saved), *_records(saved)])
    else:
        output.write([_("There are no games yet. Start one with: p2pludo play")])
    return 0


def _record(bookmark: Bookmark) -> dict[str, Any]:
    ahead, behind = _standing(bookmark)
    return {
        "game": bookmark.game,
        "date": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(bookmark.started)),
        "name": bookmark.seat,
        "players": bookmark.players,
        "finished": bool(bookmark.ranking),
        "ranking": bookmark.ranking,
        "partners": bookmark.partners,
        "unwitnessed": bookmark.unwitnessed,
        "resumable": bookmark.resumable,
        "ahead_of": ahead,
        "behind": behind,
        "log": bookmark.log,
    }


def _line(bookmark: Bookmark) -> str:
    date = time.strftime("%Y-%m-%d %H:%M", time.localtime(bookmark.started))
    if not bookmark.ranking:
        result = _("can be resumed") if bookmark.resumable else _("unfinished")
    else:
        name, *partner = bookmark.ranking[:1] + bookmark.partners[:1]
        result = (
            _("{name} and {partner} won", name=name, partner=partner[0])
            if partner
            else _("{name} won", name=name)
        )
        result = _("{result}, unwitnessed", result=result) if bookmark.unwitnessed else result
    role = _("as {name}", name=bookmark.seat) if bookmark.seat else _("watched")
    return f"{bookmark.game[:8]}  {date}  {', '.join(bookmark.players)} ({role}): {result}"


def _standing(bookmark: Bookmark) -> tuple[list[str], list[str]]:
    """Whom this seat finished ahead of, and behind. Those without a place are level."""
    place = dict.fromkeys(bookmark.players, len(bookmark.ranking))
    for names in bookmark.ranking, bookmark.partners:
        place.update((name, number) for number, name in enumerate(names))
    own = place.get(bookmark.seat or "")
    if own is None:
        return [], []
    return [name for name in place if place[name] > own], [
        name for name in place if place[name] < own
    ]


def _records(saved: list[Bookmark]) -> list[str]:
    tally: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for bookmark in saved:
        for side, opponents in zip(("ahead", "behind"), _standing(bookmark), strict=True):
            for opponent in opponents:
                tally[bookmark.seat or "", opponent][side] += 1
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

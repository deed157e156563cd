"""What `games`, `standings` and `simulate` report, as JSON objects."""

import time
from typing import TYPE_CHECKING

from p2pludo.analysis.places import places, standing
from p2pludo.analysis.win_rates import Length, WinRate
from p2pludo.rules import Rules
from p2pludo.rules.options import OPTIONS, spell
from p2pludo.store.games.bookmarks import Bookmark
from p2pludo.ui.json.events import JsonObject

if TYPE_CHECKING:  # only `standings` needs the library of ratings
    from p2pludo.analysis.standings import Standing


def game_record(bookmark: Bookmark, people: list[str]) -> JsonObject:
    """The record of one saved game. `people` are those who played it at this keyboard."""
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
        "practice": bookmark.practice,
        "replaced": bookmark.replaced,
        "resumable": bookmark.resumable,
        **{key: first[key] for key in ("ahead_of", "behind", "place")},
        "log": bookmark.log,
        "people": [_person(bookmark, name) for name in people],
    }


def _person(bookmark: Bookmark, name: str) -> JsonObject:
    ahead, behind = standing(bookmark, name)
    return {"name": name, "ahead_of": ahead, "behind": behind, "place": places(bookmark).get(name)}


def standing_record(row: "Standing") -> JsonObject:
    counts = {"games": row.games, "wins": row.wins}
    return {"name": row.name, **counts, "rating": row.rating, "keys": row.keys}


def tournament_record(
    games: int, seed: int, rules: Rules, rates: list[WinRate], length: Length
) -> JsonObject:
    return {
        "games": games,
        "seed": seed,
        "rules": {option: spell(getattr(rules, option)) for option in OPTIONS},
        "bots": [
            {"level": level, "wins": wins, "rate": rate, "interval": span}
            for level, wins, rate, span in rates
        ],
        "rolls": {
            "mean": length.mean,
            "short": length.short,
            "median": length.median,
            "long": length.long,
        },
    }

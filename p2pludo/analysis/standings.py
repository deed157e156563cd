"""A league table: each person's rating, games and wins.

The rating is OpenSkill's Plackett-Luce model (Weng and Lin, 2011), which learns from the order of
several players. Logs carry no dates, so the games are taken in the order of their ids, and no
rating fades with time. Whoever has the same games therefore gets the same table.
"""

import math
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from enum import StrEnum
from statistics import fmean
from typing import NamedTuple, Protocol

from openskill.models import PlackettLuce, PlackettLuceRating

from p2pludo.analysis import places

_START = 1000  # a newcomer's rating
_SCALE = 20  # the points of rating for one unit of the model's own scale

_Who = tuple[str, str]
"""Whom a rating belongs to: "person" and a folded name, or "bot" and a level."""


class Result(places.Result, Protocol):
    """What the standings need to know of a game. A saved game's bookmark is one."""

    game: str  # the id
    keys: dict[str, str]  # each person's key, by name
    bots: dict[str, str]  # each bot's level, by name; a seat that a bot took over is in `keys` too
    took_back: list[str]  # who has used `undo`


class Omission(StrEnum):
    """Why a game does not count."""

    INVALID = "invalid"
    UNFINISHED = "unfinished"
    UNWITNESSED = "unwitnessed"
    PRACTICE = "practice"
    WON_WITH_UNDO = "won-with-undo"
    CONTRADICTED = "contradicted"  # its logs have different results


class Standing(NamedTuple):
    name: str
    games: int
    wins: int
    rating: int
    keys: tuple[str, ...]  # every key that has played under this name


class _Entrant(NamedTuple):
    who: _Who
    place: float  # infinite for someone without a place


def omission(copies: Sequence[Result]) -> Omission | None:
    """Why a game does not count, or None if it does. `copies` has a result for each of its logs."""
    if copies[0].practice:
        return Omission.PRACTICE
    if not (counting := countable(copies)):
        is_finished = any(copy.ranking for copy in copies)
        return Omission.UNWITNESSED if is_finished else Omission.UNFINISHED
    game = counting[0]
    if any(_entrants(other) != _entrants(game) for other in counting):
        return Omission.CONTRADICTED
    have_only_bots_lost = _winners(game).issuperset(game.keys)
    if game.took_back and have_only_bots_lost:
        return Omission.WON_WITH_UNDO
    return None


def countable(copies: Sequence[Result]) -> list[Result]:
    """Those copies of a game that are finished and witnessed."""
    return [copy for copy in copies if copy.ranking and not copy.unwitnessed]


def table(games: Iterable[Result]) -> list[Standing]:
    """The people in these games, the best first. Each level of bot is rated too, but not listed."""
    model = PlackettLuce(tau=0)
    ratings: defaultdict[_Who, PlackettLuceRating] = defaultdict(model.rating)
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    keys: defaultdict[str, set[str]] = defaultdict(set)
    wins: Counter[str] = Counter()
    for game in sorted(games, key=lambda game: game.game):
        ratings |= _rated(model, _entrants(game), ratings)
        wins.update(_folded(name) for name in _winners(game) if name in game.keys)
        for name, key in game.keys.items():
            spellings[_folded(name)][name] += 1
            keys[_folded(name)].update([key] if key else [])
    rows = (
        Standing(
            name=max(sorted(names), key=names.__getitem__),  # the commonest spelling
            games=names.total(),
            wins=wins[person],
            rating=round(_START + _SCALE * ratings["person", person].ordinal()),
            keys=tuple(sorted(keys[person])),
        )
        for person, names in spellings.items()
    )
    return sorted(rows, key=lambda row: (-row.rating, -row.wins, row.name))


def _winners(game: Result) -> set[str]:
    return {name for name, place in places.places(game).items() if place == 1}


def _entrants(game: Result) -> list[_Entrant]:
    """The people and bots of a game, with their places. Partners share a place.

    All who have no place tie for last. That includes a person whose seat a bot took over.
    """
    of_people, of_seats = places.places(game), places.places_of_seats(game)
    people = (_Entrant(("person", _folded(n)), of_people.get(n, math.inf)) for n in game.keys)
    bots = (_Entrant(("bot", lv), of_seats.get(n, math.inf)) for n, lv in game.bots.items())
    return sorted([*people, *bots])


def _rated(
    model: PlackettLuce,
    entrants: list[_Entrant],
    ratings: defaultdict[_Who, PlackettLuceRating],
) -> dict[_Who, PlackettLuceRating]:
    """The entrants' ratings after one game. A level that several bots played gets their mean."""
    teams = [[model.rating(ratings[e.who].mu, ratings[e.who].sigma)] for e in entrants]
    ranks = [min(entrant.place, len(entrants)) for entrant in entrants]
    found: defaultdict[_Who, list[PlackettLuceRating]] = defaultdict(list)
    for entrant, (rating,) in zip(entrants, model.rate(teams, ranks), strict=True):
        found[entrant.who].append(rating)
    return {
        who: model.rating(fmean(each.mu for each in own), fmean(each.sigma for each in own))
        for who, own in found.items()
    }


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()

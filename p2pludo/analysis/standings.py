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

_START, _SCALE = 1000, 20  # a newcomer's rating, and the points for one unit of the model's


class Result(places.Result, Protocol):
    game: str
    keys: dict[str, str]  # each person's
    bots: dict[str, str]  # each bot's level; a seat that a bot took over is in both
    took_back: list[str]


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
    keys: tuple[str, ...]  # all that the name has come with


class _Entrant(NamedTuple):
    who: tuple[str, str]  # "person" and a name, or "bot" and a level
    place: float


def omission(copies: Sequence[Result]) -> Omission | None:
    """Why a game does not count, given all that is known of it. `countable` picks among those."""
    if copies[0].practice:
        return Omission.PRACTICE
    if not (counting := countable(copies)):
        is_finished = any(copy.ranking for copy in copies)
        return Omission.UNWITNESSED if is_finished else Omission.UNFINISHED
    game = counting[0]
    if any(_entrants(other) != _entrants(game) for other in counting):
        return Omission.CONTRADICTED
    winners = {name for name, place in places.places(game).items() if place == 1}
    if game.took_back and winners.issuperset(game.keys):
        return Omission.WON_WITH_UNDO
    return None


def countable(copies: Sequence[Result]) -> list[Result]:
    return [copy for copy in copies if copy.ranking and not copy.unwitnessed]


def table(games: Iterable[Result]) -> list[Standing]:
    """The people in these games, the best first. Each level of bot is rated too, but not listed."""
    model = PlackettLuce(tau=0)
    ratings: defaultdict[tuple[str, str], PlackettLuceRating] = defaultdict(model.rating)
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    keys: defaultdict[str, set[str]] = defaultdict(set)
    wins: Counter[str] = Counter()
    for game in sorted(games, key=lambda game: game.game):
        ratings |= _rated(model, _entrants(game), ratings)
        wins.update(
            _folded(name) for name, n in places.places(game).items() if n == 1 and name in game.keys
        )
        for name, key in game.keys.items():
            spellings[_folded(name)][name] += 1
            keys[_folded(name)].update([key] if key else [])
    rows = (
        Standing(
            name=max(sorted(names), key=names.__getitem__),
            games=names.total(),
            wins=wins[person],
            rating=round(_START + _SCALE * ratings["person", person].ordinal()),
            keys=tuple(sorted(keys[person])),
        )
        for person, names in spellings.items()
    )
    return sorted(rows, key=lambda row: (-row.rating, -row.wins, row.name))


def _entrants(game: Result) -> list[_Entrant]:
    """Partners share a place. So do all who have none, as a person who left to a bot has not."""
    of_people, of_seats = places.places(game), places.places_of_seats(game)
    people = (_Entrant(("person", _folded(n)), of_people.get(n, math.inf)) for n in game.keys)
    bots = (_Entrant(("bot", lv), of_seats.get(n, math.inf)) for n, lv in game.bots.items())
    return sorted([*people, *bots])


def _rated(
    model: PlackettLuce,
    entrants: list[_Entrant],
    ratings: defaultdict[tuple[str, str], PlackettLuceRating],
) -> dict[tuple[str, str], PlackettLuceRating]:
    """The ratings after one game. Several bots of one level get the mean of theirs."""
    teams = [[model.rating(ratings[e.who].mu, ratings[e.who].sigma)] for e in entrants]
    ranks = [min(entrant.place, len(entrants)) for entrant in entrants]
    found: defaultdict[tuple[str, str], list[PlackettLuceRating]] = defaultdict(list)
    for entrant, (rating,) in zip(entrants, model.rate(teams, ranks), strict=True):
        found[entrant.who].append(rating)
    return {
        who: model.rating(fmean(each.mu for each in own), fmean(each.sigma for each in own))
        for who, own in found.items()
    }


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()

"""Winning chances for a position, in whole numbers, so that every machine agrees on them.

Each side has a *need*: a weighted sum that says how much stands between it and the win. Its odds
are one over a power of that need.
"""

from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from p2pludo.bots.curves import CURVES, KNOTS
from p2pludo.bots.danger import Hunters, alone, bits, hunters
from p2pludo.bots.features import features, further_features
from p2pludo.bots.further_weights import FURTHER_TABLES, FURTHER_WEIGHTS
from p2pludo.bots.weights import TABLES, WEIGHTS
from p2pludo.rules import Board, Game, Rules
from p2pludo.rules.board import PIECES
from p2pludo.rules.sides import has_partners

CERTAIN = 1_000_000
"""Chances are counted in millionths."""
POWER = 4
_ODDS_SCALE = 1 << 128
Chances = dict[int, int]
"""For each side that has pieces, its chance."""


def chances(game: Game) -> Chances:
    """Each side's chance to win, in a position where a roll is due or the game is over."""
    return tempered(game, Evaluator.of(game).chances(game, place=0))


def tempered(game: Game, found: Chances) -> Chances:
    """The chances that people are shown: the formula's, corrected by its measured error.

    What one side loses goes to the others.
    """
    shown, curve = dict(found), CURVES[_column(game.rules, table_of(game))]
    for side, chance in found.items():
        if surplus := _excess(curve, chance):
            for other in found.keys() - {side}:
                gain = surplus * found[other] // (CERTAIN - chance)
                shown[other] += gain
                shown[side] -= gain
    return shown


def _excess(curve: tuple[int, ...], chance: int) -> int:
    """By how much a chance is too high. The curve has that error at each of the `KNOTS`."""
    for (left, low), (right, high) in pairwise(zip(KNOTS, curve, strict=True)):
        if left <= chance < right:
            return low + (high - low) * (chance - left) // (right - left)
    return 0


class _Standing(NamedTuple):
    """The part of the evaluation that depends on one colour's pieces alone."""

    occupied: int
    need: int
    risks: list[tuple[int, int]]  # places that threaten a piece, and the need per rival there


class Evaluator:
    """Weighs positions under one set of rules."""

    def __init__(self, rules: Rules, board: Board, weights: Mapping[str, int]) -> None:
        self._rules = rules
        self._board = board
        self._weights = weights
        self._features = (features,) if rules.is_basic else (features, further_features)
        # A move changes one or two colours, so nearly every standing has been seen just before.
        self._standing = lru_cache(maxsize=2048)(self._weigh_colour)
        self._own_need = lru_cache(maxsize=32768)(self._weigh_pieces)
        self._risks = lru_cache(maxsize=None)(self._weigh_risks)

    @staticmethod
    def of(game: Game) -> "Evaluator":
        """The evaluator with the fitted weights for this kind of table."""
        return _fitted(game.rules, game.board, table_of(game))

    def chances(self, game: Game, place: int) -> Chances:
        """Each side's chance at a place in the ranking: one that is taken, or the best free one."""
        if place < len(game.ranking):
            return {side: CERTAIN * (side == game.ranking[place]) for side in game.sides}
        odds = {s: _ODDS_SCALE // max(need, 1) ** POWER for s, need in self.needs(game).items()}
        total = sum(odds.values())
        found = {side: CERTAIN * share // total for side, share in odds.items()}
        for side in game.ranking:
            found[side] = 0
        return found

    def needs(self, game: Game) -> dict[int, int]:
        """The need of each side in the race. It is linear in the weights, as the fit requires."""
        pieces, turn, weights = game.pieces, game.turn, self._weights
        queue = []
        occupied = 0
        for colour in (*range(turn, len(pieces)), *range(turn)):
            if (own := pieces[colour]) and (side := game.side(colour)) not in game.ranking:
                standing = self._standing(colour, own, colour == turn)
                occupied |= standing.occupied
                queue.append((side, standing))

        needs: dict[int, int] = {}
        delay = len(queue) * weights["colours in the race"]
        for side, (_, need, risks) in queue:
            for places, cost in risks:
                need += (occupied & places).bit_count() * cost
            needs[side] = needs.get(side, 0) + need + delay
            delay += weights["turns to wait"]
        if game.attempt:
            needs[game.side(turn)] += (game.attempt - 1) * weights["tries used"]
        return needs

    def _weigh_colour(self, colour: int, own: tuple[int, ...], to_roll: bool) -> _Standing:
        risks = [risk for piece in alone(own) for risk in self._risks(colour, piece, to_roll)]
        return _Standing(bits(colour, own), self._own_need(own), risks)

    def _weigh_pieces(self, own: tuple[int, ...]) -> int:
        found = (pair for kind in self._features for pair in kind(self._rules, self._board, own))
        return sum(self._weights[name] * amount for name, amount in found if amount)

    def _weigh_risks(self, colour: int, progress: int, to_roll: bool) -> list[tuple[int, int]]:
        """The places that threaten a piece, and what each rival there adds to the need.

        A rival costs more the further the piece has come, and less if the piece rolls first.
        """
        when = "to roll" if to_roll else "waiting"
        weights = self._weights
        found = hunters(self._rules, self._board, colour, progress)
        return [
            (places, weights[f"{kind}, {when}"] + progress * weights[f"{kind}, {when}, per field"])
            for kind, places in zip(Hunters._fields, found, strict=True)
            if places
        ]


def table_of(game: Game) -> str:
    """The kind of table, which picks the weights. It changes as sides come home or retire."""
    if has_partners(game.rules):
        return "pairs"
    racing = len(game.racing)
    return "two" if racing <= 2 else "four" if racing <= 4 else "six"


def family_of(rules: Rules) -> str:
    """For rules that are not `is_basic`: the family of similar rules whose weights they use."""
    if rules.board == "ludo":
        return "mobile" if rules.stars else "ludo"
    return "house" if rules.pieces == PIECES else "quick"


def _column(rules: Rules, table: str) -> str:
    return table if rules.is_basic else f"{family_of(rules)} {table}"


@lru_cache(maxsize=8)
def _fitted(rules: Rules, board: Board, table: str) -> Evaluator:
    rows: Mapping[str, tuple[int, ...]] = WEIGHTS if rules.is_basic else FURTHER_WEIGHTS
    column = (TABLES if rules.is_basic else FURTHER_TABLES).index(_column(rules, table))
    return Evaluator(rules, board, {name: row[column] for name, row in rows.items()})

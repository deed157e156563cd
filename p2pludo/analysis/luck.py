"""Was it luck? Splits the course of a game into what the dice did and what the players did.

A roll's worth is the chance of winning after its best move. Luck is that worth less the average
worth of the faces that could have come. A choice's cost is that worth less the chance after the
move played. All are in millionths of a win, and stop counting once the game has a winner.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from heapq import nlargest
from itertools import groupby
from typing import NamedTuple

from p2pludo.analysis.dice import Dice, count_dice
from p2pludo.bots.evaluation import CERTAIN, Chances, chances
from p2pludo.bots.levels import foresee, ranked
from p2pludo.progress import Progress, unwatched
from p2pludo.rules import Game, Move
from p2pludo.rules.bag import FACES
from p2pludo.rules.course import PlayedRoll

HIGHLIGHTS = 5
"""How many turning points, and how many worst moves, are named at most."""
NEGLIGIBLE = CERTAIN // 1000
"""A move that costs less than this is not named as a mistake."""
CLEAR = CERTAIN // 100
"""A mistake that costs this much is worth a look, even if it is not among the worst."""


class Highlight(NamedTuple):
    """A roll that mattered."""

    roll: PlayedRoll  # with its step, side, position, die and move
    better: Move | None  # None if there was nothing better to do
    cost: int  # to the side that rolled
    affected: int  # the side whose chance changed most
    before: int  # that side's chance before the roll
    after: int  # and after the move


class Account(NamedTuple):
    """How the game went for one side."""

    side: int
    chances: tuple[int, ...]  # before each of `Analysis.steps`, and then at the end
    luck: int  # from its own rolls
    luck_from_others: int  # from the rolls of all other sides
    cost: int
    choices: int  # how often it had more than one move
    dice: Dice
    at_stake: int = 0  # what its choices would have cost if each had been the worst
    turns: int = 0  # of its colour that had the most; turns missed while away do not count
    best_choices: int = 0  # how many of its `choices` were no mistake


class Analysis(NamedTuple):
    steps: tuple[int, ...]
    accounts: tuple[Account, ...]  # in the order of the sides
    turning_points: tuple[Highlight, ...]  # the greatest change first
    worst_moves: tuple[Highlight, ...]  # of people and not of bots, the most costly first


class _Verdict(NamedTuple):
    highlight: Highlight
    luck: Chances
    chose: bool
    at_stake: int


def analyze(course: Sequence[PlayedRoll], end: Game, progress: Progress = unwatched) -> Analysis:
    """Analyse the rolls that led to `end`, finished or not. There may be gaps between the rolls."""
    history, verdicts = [], []
    for roll in course:
        history.append(chances(roll.game))
        if not roll.game.ranking:
            verdicts.append(_assess(roll))
        progress(len(history) / len(course))
    history.append(chances(end))
    highlights = [verdict.highlight for verdict in verdicts]
    sides = sorted({*end.sides, *end.retired})
    return Analysis(
        steps=tuple(roll.step for roll in course),
        accounts=tuple(_account(side, course, history, verdicts) for side in sides),
        turning_points=turning_points(highlights),
        worst_moves=tuple(mistakes(highlights)[:HIGHLIGHTS]),
    )


def weigh(course: Sequence[PlayedRoll]) -> list[Highlight]:
    """A highlight for each roll until someone has won.

    This is much quicker than `analyze`, which tries every face of each roll to measure luck.
    """
    return [_highlight(roll) for roll in course if not roll.game.ranking]


def turning_points(highlights: Iterable[Highlight]) -> tuple[Highlight, ...]:
    return tuple(nlargest(HIGHLIGHTS, highlights, key=lambda m: abs(m.after - m.before)))


def mistakes(highlights: Iterable[Highlight]) -> list[Highlight]:
    """People's mistakes, the most costly first. A bot's are left out, as they teach nobody."""
    by_people = (each for each in highlights if each.better and not each.roll.by_bot)
    return sorted(by_people, key=lambda each: -each.cost)


def _account(
    side: int, course: Sequence[PlayedRoll], history: list[Chances], verdicts: list[_Verdict]
) -> Account:
    own = [verdict for verdict in verdicts if verdict.highlight.roll.side == side]
    luck = sum(verdict.luck[side] for verdict in own)
    rollers = (verdict.highlight.roll.game.turn for verdict in verdicts)
    turns = Counter(colour for colour, _rolls in groupby(rollers))
    return Account(
        side=side,
        chances=tuple(found.get(side, 0) for found in history),
        luck=luck,
        luck_from_others=sum(verdict.luck.get(side, 0) for verdict in verdicts) - luck,
        cost=sum(verdict.highlight.cost for verdict in own),
        choices=sum(verdict.chose for verdict in own),
        dice=count_dice([roll for roll in course if roll.side == side]),
        at_stake=sum(verdict.at_stake for verdict in own),
        turns=max((turns[verdict.highlight.roll.game.turn] for verdict in own), default=0),
        best_choices=sum(verdict.chose and not verdict.highlight.better for verdict in own),
    )


def _assess(roll: PlayedRoll) -> _Verdict:
    game, faces = roll.game, roll.faces or FACES
    best = {die: best_move_for(game, die) for die in {*faces, roll.die}}
    worth, highlight = best[roll.die][1], _highlight(roll)
    luck = {s: worth[s] - sum(best[die][1][s] for die in faces) // len(faces) for s in worth}
    rolled = game.roll(roll.die)
    chose = len(rolled.moves) > 1 and not roll.outcome().moves
    worst = min(each[roll.side] for each in (ranked(rolled).values() if chose else [worth]))
    return _Verdict(highlight, luck, chose, at_stake=max(worth[roll.side] - worst, highlight.cost))


def _highlight(roll: PlayedRoll) -> Highlight:
    game, outcome = roll.game, roll.outcome()
    moves, best_move, cost = game.roll(roll.die).moves, None, 0
    is_decided = not outcome.moves  # an unfinished log may end between a roll and its move
    if is_decided and any(move != roll.move for move in moves):
        best_move, worth = best_move_for(game, roll.die)
        if roll.move != best_move:
            cost = max(worth[roll.side] - foresee(game, outcome)[roll.side], 0)
    before, after = chances(game), chances(outcome)
    side = max(before, key=lambda s: abs(after[s] - before[s]))
    better = best_move if cost >= NEGLIGIBLE else None
    return Highlight(roll, better, cost, side, before[side], after[side])


def best_move_for(game: Game, die: int) -> tuple[Move | None, Chances]:
    """The best move for this die, if it allows any, and everyone's chances after it."""
    rolled = game.roll(die)
    return next(iter(ranked(rolled).items())) if rolled.moves else (None, foresee(game, rolled))

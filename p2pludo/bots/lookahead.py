"""The `hard` level: rate each move by what the next roll, and the best reply to it, would do."""

from p2pludo.bots.evaluation import Chances, Evaluator
from p2pludo.rules import Game, Move
from p2pludo.rules.bag import FACES


def hard(game: Game) -> Move:
    return next(iter(ranked(game)))


def ranked(game: Game) -> dict[Move, Chances]:
    """Everyone's chances at the best free place after each move, the mover's best move first."""
    side = game.side(game.turn)
    found = {move: foresee(game, game.play(move)) for move in game.moves}
    order = sorted(found, key=lambda move: (found[move][side], move), reverse=True)
    return {move: found[move] for move in order}


def foresee(before: Game, after: Game) -> Chances:
    """The chances in `after` at the best place that was free `before`, looking one roll ahead."""
    evaluator, place = Evaluator.of(before), len(before.ranking)
    if place < len(after.ranking):
        return evaluator.chances(after, place)
    roller = after.side(after.turn)
    outcomes = []
    for die in FACES:
        rolled = after.roll(die)
        replies = [evaluator.chances(rolled.play(move), place) for move in rolled.moves]
        if replies:
            outcomes.append(max(replies, key=lambda chances: chances[roller]))
        else:
            outcomes.append(evaluator.chances(rolled, place))
    return {side: sum(each[side] for each in outcomes) // len(FACES) for side in outcomes[0]}

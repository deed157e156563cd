"""The three bots. `easy` and `normal` follow rules of thumb, and `hard` looks one roll ahead."""

from p2pludo.bots.danger import is_covered, is_threatened, shifted, threats
from p2pludo.bots.evaluation import Chances, Evaluator
from p2pludo.rules import YARD, Game, Move
from p2pludo.rules.bag import FACES


def easy(game: Game) -> Move:
    """Never miss a capture; otherwise move whichever piece comes to hand."""
    moves = [move for move in game.moves if game.victim(move)] or game.moves
    whim = sum(move.source for move in moves) + game.die + game.turn
    return moves[whim % len(moves)]


def normal(game: Game) -> Move:
    """Play the move that the rules of thumb in `_appeal` rank highest."""
    return max(game.moves, key=lambda move: _appeal(game, move))


def _appeal(game: Game, move: Move) -> tuple[int, ...]:
    """A sort key for a move: one entry for each rule of thumb, the most urgent first."""
    source, target = move
    goal, victim, after = game.board.goal, game.victim(move), shifted(game, move)
    dangers = list(threats(after, target))
    return (
        victim[1] if victim else YARD,  # capture the piece that has come furthest
        source == YARD,
        source < goal <= target,
        source >= goal and not game.rules.goal_jump,  # or it would bar the goal to the others
        not dangers and is_threatened(game, source),
        all(danger.source != YARD for danger in dangers),  # keep off a start that is in use
        not (dangers and is_covered(game, source)),
        is_covered(after, target),
        source < goal,  # the leader is the furthest piece that is not yet safe
        source,
    )


def hard(game: Game) -> Move:
    """Rate each move by what the next roll, and the best reply to it, would do."""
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

"""The two levels that play by habit, without evaluating positions."""

from p2pludo.bots.danger import is_covered, is_threatened, shifted, threats
from p2pludo.rules import YARD, Game, Move


def easy(game: Game) -> Move:
    """Never miss a capture; otherwise move whichever piece comes to hand."""
    moves = [move for move in game.moves if game.victim(move)] or game.moves
    whim = sum(move.source for move in moves) + game.die + game.turn
    return moves[whim % len(moves)]


def normal(game: Game) -> Move:
    """Follow the usual advice."""
    return max(game.moves, key=lambda move: _appeal(game, move))


def _appeal(game: Game, move: Move) -> tuple[int, ...]:
    """The usual advice, the most urgent first."""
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

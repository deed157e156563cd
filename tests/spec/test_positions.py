"""The second verifier and the program play one roll alike, from crowded positions.

Games seldom reach a barrier on a star or a full lane. Positions that are set up do so at once.
"""

import random

import pytest

from p2pludo import rules as program
from tests.spec.any_rules import any_options
from tests.spec.crowds import crowded_game
from tests.spec.ludo import FACES


def pieces_of(game):
    """As the program lists them."""
    pieces = game.position.pieces
    return tuple(
        tuple(sorted(pieces[colour])) if colour in pieces else None
        for colour in range(game.board.colours)
    )


def assert_alike(ours, theirs, where):
    assert (pieces_of(ours), ours.over) == (theirs.pieces, theirs.over), where
    assert ours.ranking == list(theirs.ranking), where
    assert ours.over or ours.turn == theirs.turn, where


def assert_same_outcomes(ours, theirs, where):
    """Of each move, and of a pass."""
    assert_alike(ours, theirs, where)
    moves = {(move.source, move.target): move for move in ours.moves()} if ours.die else {}
    assert sorted(moves) == sorted((move.source, move.target) for move in theirs.moves), where
    for move in theirs.moves:
        moved = ours.fork()
        moved.move(moves[move.source, move.target])
        assert_alike(moved, theirs.play(move), f"{where}, {move}")
    if moves:
        ours.pass_turn()
        assert_alike(ours, theirs.pass_turn(), f"{where}, a pass")


@pytest.mark.parametrize(
    "seeds", [range(500), pytest.param(range(500, 3000), marks=pytest.mark.slow)], ids=str
)
def test_each_die_allows_the_same_moves_with_the_same_outcomes(seeds):
    for seed in seeds:
        rng = random.Random(seed)
        options = any_options(rng)
        ours = crowded_game(rng, options)
        theirs = program.Game.at(program.Rules(**options), pieces_of(ours), ours.turn)
        for die in FACES:
            rolled = ours.fork()
            rolled.roll(die)
            assert_same_outcomes(rolled, theirs.roll(die), f"seed {seed}, die {die}")

import itertools

import pytest

from p2pludo import Game, Move, Rules
from p2pludo.rules import Reason
from p2pludo.rules.board import BOARDS

# The rules | red's pieces | a blue piece, in red's progress | the die | the legal moves
CASES = """
official                           | -1 -1 -1 0  |    | 6 | 0>6
official                           | -1 -1 -1 6  |    | 6 | -1>0
official                           | -1 -1 -1 6  | 0  | 6 | -1>0
official                           | -1 -1 0 9   |    | 2 | 0>2
official                           | -1 -1 0 3   |    | 3 | 3>6
official                           | -1 -1 0 6   |    | 6 | 6>12
official                           | 0 5 20 43   |    | 2 | 0>2 5>7 20>22
official                           | -1 -1 -1 39 |    | 4 | 39>43
official                           | -1 -1 -1 39 |    | 5 |
official                           | -1 -1 -1 40 |    | 2 | 40>42
official                           | 39 41 42 43 |    | 6 |
official                           | -1 -1 39 40 |    | 2 | 39>41 40>42
official goal_jump=off             | -1 -1 39 40 |    | 2 | 40>42
official                           | -1 -1 4 20  | 7  | 3 | 4>7 20>23
official capture=penalty           | -1 -1 4 20  | 7  | 3 | 4>7 20>23
official capture=must              | -1 -1 4 20  | 7  | 3 | 4>7
casual                             | -1 -1 -1 5  |    | 6 | -1>0 5>11
casual                             | -1 -1 0 9   |    | 2 | 0>2 9>11
casual must_enter=on               | -1 -1 0 9   |    | 6 | 0>6 9>15
casual must_enter=on capture=must  | -1 -1 -1 5  | 11 | 6 | 5>11
casual capture=must                | -1 -1 -1 5  | 0  | 6 | -1>0
casual safe_starts=on              | -1 -1 -1 7  | 10 | 3 |
casual safe_starts=on              | -1 -1 -1 5  | 0  | 6 | 5>11
"""


def position(rules, own, other=""):
    preset, *changes = rules.split()
    blue = (int(other) - 10) % 40 if other.strip() else -1
    return Game.at(
        Rules.preset(preset, **dict(change.split("=") for change in changes)),
        [map(int, own.split()), (-1, -1, -1, blue), None, None],
        turn=0,
    )


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_legal_moves(case):
    rules, own, other, die, moves = case.split("|")
    game = position(rules, own, other).roll(int(die))
    assert [f"{source}>{target}" for source, target in game.moves] == moves.split()


@pytest.mark.parametrize(
    ("rules", "own", "other", "die", "piece", "reason"),
    [
        ("official", "-1 -1 -1 5", "", 3, -1, Reason.NEEDS_SIX),
        ("official", "-1 -1 -1 39", "", 5, 39, Reason.TOO_HIGH),
        ("official", "-1 -1 0 3", "", 3, 0, Reason.OWN_PIECE),
        ("official", "-1 -1 0 9", "", 2, 9, Reason.CLEAR_START),
        ("official", "-1 -1 -1 6", "", 6, 6, Reason.MUST_ENTER),
        ("official goal_jump=off", "-1 -1 39 40", "", 2, 39, Reason.NO_JUMPING),
        ("official capture=must", "-1 -1 4 20", "7", 3, 20, Reason.MUST_CAPTURE),
        ("casual safe_starts=on", "-1 -1 -1 7", "10", 3, 7, Reason.SAFE_START),
        ("casual safe_starts=on", "-1 -1 -1 17", "20", 3, 17, Reason.SAFE_START),
    ],
)
def test_a_piece_that_may_not_move_has_a_reason(rules, own, other, die, piece, reason):
    assert position(rules, own, other).held_back(die)[piece] == reason


@pytest.mark.parametrize("board", BOARDS.values())
def test_every_colour_captures_every_other_where_the_lap_closes(board):
    captures = 0
    for hunter, prey in itertools.permutations(range(board.colours), 2):
        # Across red's start, where field numbers wrap, and across the prey's own start.
        for field in (1, board.field(prey, 1)):
            target = (field - hunter * board.spacing) % board.lap
            if target < 3:
                continue  # the hunter turns into its goal before that field
            pieces = [None] * board.colours
            pieces[hunter] = (-1, -1, -1, target - 3)
            pieces[prey] = (-1, -1, -1, (field - prey * board.spacing) % board.lap)
            game = Game.at(Rules(), pieces, hunter).roll(3).play(Move(target - 3, target))
            assert game.pieces[prey] == (-1, -1, -1, -1)
            captures += 1
    assert captures == (board.colours - 1) * (2 * board.colours - 1)


def test_a_piece_in_the_goal_is_out_of_reach():
    game = Game.at(Rules(), [(-1, -1, -1, 8), (-1, -1, -1, 41), None, None], 0).roll(3)
    assert game.victim(Move(8, 11)) is None

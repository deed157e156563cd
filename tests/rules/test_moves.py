import itertools

import pytest

from p2pludo import Game, Move, Rules
from p2pludo.rules import Board, Reason, notation
from p2pludo.rules.board import BOARDS

# The rules | red's pieces | blue's on the track, in red's progress | the die | the legal moves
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

# The same, with an x on each capture.
FURTHER_CASES = """
official stacks=safe                       | -1 -1 -1 0  |     | 6 | 0>6
official stacks=safe                       | -1 -1 4 7   |     | 3 | 4>7 7>10
official stacks=safe                       | -1 -1 4 20  | 7 7 | 3 | 20>23
official stacks=safe                       | -1 -1 4 20  | 6 6 | 3 | 4>7 20>23
official stacks=barrier                    | -1 -1 4 20  | 6 6 | 3 | 20>23
official stacks=barrier                    | -1 4 6 6    |     | 3 | 4>7 6>9
casual stacks=safe                         | -1 -1 -1 5  | 0 0 | 6 | 5>11
official stacks=safe                       | -1 -1 39 41 |     | 2 | 41>43
official stars=on                          | -1 -1 -1 7  | 10  | 3 | 7>10
official backward_capture=on               | -1 -1 -1 9  | 6   | 3 | 9>6x 9>12
official backward_capture=on               | -1 -1 -1 2  | 39  | 3 | 2>5
official backward_capture=on capture=must  | -1 -1 9 20  | 6   | 3 | 9>6x
official pieces=2                          | 39 42       |     | 1 | 39>40 42>43
ludo                                       | -1 -1 -1 48 |     | 2 | 48>50
ludo                                       | -1 -1 -1 48 | 51  | 3 | 48>51
ludo                                       | 50 53 56 56 |     | 6 | 50>56
ludo                                       | 50 53 56 56 |     | 3 | 50>53 53>56
ludo                                       | -1 -1 -1 5  | 8 8 | 4 |
ludo stars=on                              | -1 -1 -1 5  | 8 8 | 4 | 5>9
mobile                                     | -1 -1 -1 5  | 8   | 3 | 5>8
mobile                                     | -1 -1 -1 5  | 9 9 | 4 |
mobile                                     | -1 -1 -1 5  | 0   | 6 | -1>0 5>11
ludo                                       | -1 -1 -1 5  | 0 0 | 6 | 5>11
ludo                                       | -1 -1 -1 48 | 50  | 2 | 48>50x
ludo                                       | -1 -1 -1 49 | 51 51 | 4 | 49>53
ludo                                       | -1 -1 -1 49 | 50 50 | 4 |
ludo stacks=off                            | 50 53 56 56 |     | 3 | 53>56
ludo goal_jump=off                         | 50 53 56 56 |     | 6 |
ludo goal_jump=off                         | 50 53 56 56 |     | 3 | 50>53 53>56
ludo backward_capture=on                   | -1 -1 -1 52 | 50  | 2 | 52>54
official stacks=barrier                    | -1 -1 0 9   | 3 3 | 6 | -1>0
official stars=on                          | -1 -1 7 10  |     | 3 | 7>10 10>13
casual stars=on safe_starts=on             | -1 -1 -1 7  | 10  | 3 | 7>10
casual stacks=safe safe_starts=on          | -1 -1 7 10  |     | 3 | 7>10 10>13
casual stacks=safe safe_starts=on          | -1 -1 -1 7  | 10  | 3 |
official backward_capture=on               | -1 -1 -1 3  | 0   | 3 | 3>0x 3>6
official backward_capture=on               | -1 -1 -1 9  | 3   | 6 | -1>0
official backward_capture=on stacks=barrier | -1 -1 -1 9 | 6 7 7 | 3 | 9>12
"""


def position(rules, own, other=""):
    preset, *changes = rules.split()
    rules = Rules.preset(preset, **dict(change.split("=") for change in changes))
    board = Board.seating(4, rules)
    blue = [(int(field) - board.spacing) % board.lap for field in other.split()]
    blue += [-1] * (rules.pieces - len(blue))
    return Game.at(rules, [map(int, own.split()), blue, None, None], turn=0)


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_legal_moves(case):
    rules, own, other, die, moves = case.split("|")
    game = position(rules, own, other).roll(int(die))
    assert [f"{source}>{target}" for source, target in game.moves] == moves.split()


@pytest.mark.parametrize("case", FURTHER_CASES.strip().splitlines())
def test_legal_moves_and_captures_under_the_further_options(case):
    rules, own, other, die, moves = case.split("|")
    game = position(rules, own, other).roll(int(die))
    found = [f"{move.source}>{move.target}" + "x" * bool(game.victim(move)) for move in game.moves]
    assert found == moves.split()


@pytest.mark.parametrize(
    ("rules", "own", "other", "die", "move", "reason"),
    [
        ("official stacks=safe", "-1 -1 4 20", "7 7", 3, (4, 7), Reason.STACK),
        ("ludo", "-1 -1 -1 5", "0 0", 6, (-1, 0), Reason.STACK),
        ("ludo", "-1 -1 -1 5", "8 8", 4, (5, 9), Reason.BARRIER),
        ("ludo", "-1 -1 -1 55", "", 2, (55, 57), Reason.TOO_HIGH),
        ("official stacks=safe", "-1 -1 -1 0", "", 6, (-1, 0), Reason.CLEAR_START),
        ("mobile backward_capture=on", "-1 -1 -1 11", "8", 3, (11, 8), Reason.SHELTER),
        ("casual backward_capture=on", "-1 -1 -1 2", "38", 4, (2, -2), Reason.BEHIND_START),
        (
            "casual backward_capture=on capture=must",
            "-1 -1 -1 9",
            "6",
            3,
            (9, 12),
            Reason.MUST_CAPTURE,
        ),
        ("official backward_capture=on", "-1 -1 -1 9", "3", 6, (9, 3), Reason.MUST_ENTER),
    ],
)
def test_a_move_that_is_forbidden_has_a_reason(rules, own, other, die, move, reason):
    assert position(rules, own, other).forbidden(die)[move] == reason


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
    forbidden = position(rules, own, other).forbidden(die).items()
    assert [why for move, why in forbidden if move.target > move.source == piece] == [reason]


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


@pytest.mark.parametrize("board", ["classic", "ludo"])
def test_a_backward_capture_across_the_point_where_the_lap_closes(board):
    rules = Rules.preset("casual", board=board, backward_capture=True)
    lap, spacing = (40, 10) if board == "classic" else (52, 13)
    source, prey = lap - spacing + 1, lap - 2  # just past red's start, and just before its goal
    game = Game.at(rules, [(-1, -1, -1, prey), (-1, -1, -1, source), None, None], 1).roll(3)
    after = game.play(Move(source, source - 3))
    assert after.pieces[:2] == ((-1, -1, -1, -1), (-1, -1, -1, source - 3))


@pytest.mark.parametrize(
    ("position", "blocks"),
    [
        ("ludo y,y,5,5/y,y,y,y/-/-", True),
        ("ludo y,y,a,a/y,y,y,y/-/-", False),
        ("ludo y,y,y,13/y,y,y,y/-/-", False),
        ("casual,stacks=safe y,y,5,5/y,y,y,y/-/-", False),
        ("casual,stacks=safe y,y,10,10/y,y,y,y/-/-", True),
        ("casual,stacks=safe y,y,10,10/1,2,3,4/-/-", False),
        ("casual,safe_starts=on y,y,y,10/y,y,y,y/-/-", True),
        ("casual,safe_starts=on y,y,y,5/y,y,y,y/y,y,y,30/-", False),
        ("casual,teams=on y,y,y,20/y,y,y,y/y,y,y,y/y,y,y,y", False),
        ("mobile y,y,13,13/y,y,y,y/-/-", False),
    ],
)
def test_who_could_stop_a_rival_for_good_by_standing_still(position, blocks):
    assert notation.read(f"{position} red").view_of(0).blocks() == blocks

"""Both verifiers agree on changes that fall within a row of sixes, or before a backward capture."""

import pytest

from tests.older_tables import undisturbed_die
from tests.spec.board import YARD
from tests.spec.older.lockstep import Lockstep, set_up

# The dice depend on every byte of a charter, so these tests search for a game and fix none.
SEEDS = range(256)


def before_a_six(sixes):
    """A game whose open roll will give a six that has a move, after that many in a row."""

    def gets_there(lockstep):
        game = lockstep.game
        return lockstep.play_until(
            lambda: (
                game.sixes == sixes
                and lockstep.table.open_roll
                and game.position.moves(game.turn, 6)
                and undisturbed_die(lockstep.signers) == 6
            )
        )

    games = (Lockstep({"three_sixes": True}, range(3), seed) for seed in SEEDS)
    return next(filter(gets_there, games))


def drop_out_and_roll_again(lockstep):
    """The roller is set away, returns, and makes the roll that gives the held die."""
    table, game = lockstep.table, lockstep.game
    seat = game.seat
    lockstep.append(lockstep.change(away=table.owners[seat]))
    lockstep.append(lockstep.change())
    assert table.held[seat].die == 6
    lockstep.play_until(lambda: game.seat == seat)
    lockstep.play()


def test_a_held_third_six_is_not_played(assert_same_result):
    lockstep = before_a_six(sixes=2)
    seat = lockstep.game.seat
    drop_out_and_roll_again(lockstep)
    assert lockstep.game.seat != seat
    assert_same_result(lockstep)


@pytest.mark.parametrize("is_showing", [False, True])
def test_a_held_second_six_is_played_and_counts_as_the_second(is_showing, assert_same_result):
    lockstep = before_a_six(sixes=1)
    if is_showing:
        lockstep.play()
    drop_out_and_roll_again(lockstep)
    lockstep.play_until(lambda: not lockstep.game.die)
    assert lockstep.game.sixes == lockstep.signers.state.game.sixes == 2
    assert_same_result(lockstep)


# By a five or a six Ann would run past the goal, and can only go back to capture one of Bob's.
NEAR_THE_GOAL = ((39, 43), (23, 24), (YARD, YARD), None)


def before_a_backward_capture(die):
    def ann_begins_with_that_die(lockstep):
        return lockstep.game.seat == 0 and undisturbed_die(lockstep.signers) == die

    options = {"backward_capture": True, "pieces": 2}
    return set_up(NEAR_THE_GOAL, options, range(3), ann_begins_with_that_die)


@pytest.mark.parametrize(("die", "next_to_roll"), [(5, 2), (6, 0)])
def test_a_die_has_no_move_once_its_only_victim_has_left(die, next_to_roll, assert_same_result):
    with before_a_backward_capture(die) as lockstep:
        lockstep.play()
        assert lockstep.log.due.moves == [[40, 40 - die]]
        lockstep.append(lockstep.change(resigning=[1]))
        assert lockstep.table.open_roll.colour == next_to_roll
        lockstep.play()
        assert_same_result(lockstep)


@pytest.mark.parametrize("die", [5, 6])
def test_a_lapsed_roll_is_not_held_for_a_roller_who_is_set_away(die, assert_same_result):
    with before_a_backward_capture(die) as lockstep:
        lockstep.play()
        lockstep.append(lockstep.change(away=lockstep.table.owners[0], resigning=[1]))
        assert lockstep.game.seat == 2
        lockstep.append(lockstep.change())
        lockstep.play_until(lambda: lockstep.game.seat == 0)
        assert not lockstep.table.held and not lockstep.signers.state.arrears.held
        lockstep.play()
        assert_same_result(lockstep)

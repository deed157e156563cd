"""Both verifiers agree on what becomes of a side when a partner gives up or drops out.

Ann and Cy are partners at a table of four, and so are Bob and Di.
"""

import pytest

from tests import older_tables
from tests.spec.board import YARD, Board, Rules
from tests.spec.older.lockstep import BOT, KEYS, Lockstep, set_up

ANN, BOB, CY, DI = range(4)
TEAMS = {"teams": True, "pieces": 2, "three_tries": True}


def under_way(holders=(ANN, BOB, CY, DI)):
    lockstep = Lockstep(TEAMS, holders)
    lockstep.play_until(lambda: lockstep.log.due.moves)
    return lockstep


def places(lockstep):
    result = lockstep.log.result()
    return list(zip(result.ranking, result.partners, strict=True))


def test_a_bot_plays_to_the_end_for_a_partner_who_resigns(assert_same_result):
    lockstep = under_way()
    lockstep.append(lockstep.change(resigning=[CY]))
    assert lockstep.table.owners[CY] is BOT
    lockstep.play_until(lambda: False)
    assert sorted(places(lockstep)) == [("Ann", "Cy"), ("Bob", "Di")]
    assert_same_result(lockstep)


@pytest.mark.parametrize(
    ("holders", "change"),
    [
        ((ANN, BOB, CY, DI), {"resigning": [CY], "away": KEYS[ANN]}),
        ((ANN, BOB, CY, DI), {"leaving": [KEYS[CY]]}),
        ((ANN, BOB, ANN, CY), {"resigning": [CY]}),
    ],
    ids=["the partner is away", "by an exit", "one player has both seats"],
)
def test_a_bot_takes_the_seat_while_the_partner_is_a_member(holders, change, assert_same_result):
    lockstep = under_way(holders)
    if "away" in change:
        lockstep.append(lockstep.change(away=change["away"]))
    lockstep.append(lockstep.change(**change))
    assert lockstep.table.owners[CY] is BOT
    assert lockstep.game.racing == [ANN, BOB, CY, DI]
    assert_same_result(lockstep)


@pytest.mark.parametrize(
    ("holders", "change"),
    [
        ((ANN, BOB, CY, DI), {"resigning": [CY, ANN]}),
        ((ANN, BOB, CY, DI), {"resigning": [CY], "leaving": [KEYS[ANN]]}),
        ((ANN, BOB, ANN, CY), {"leaving": [KEYS[ANN]]}),
        ((ANN, BOB, BOT, CY), {"resigning": [ANN]}),
    ],
    ids=["both resign", "one resigns and one exits", "one exits from both", "the partner is a bot"],
)
def test_a_side_leaves_with_its_last_person(holders, change, assert_same_result):
    lockstep = under_way(holders)
    lockstep.append(lockstep.change(**change))
    assert places(lockstep) == [("Bob", "Di"), ("Ann", "Cy")]
    assert_same_result(lockstep)


def test_the_first_of_three_sides_to_go_is_last(assert_same_result):
    lockstep = under_way(range(6))
    lockstep.append(lockstep.change(resigning=[4, 1]))
    lockstep.append(lockstep.change(resigning=[0, 3]))
    assert places(lockstep) == [("Cy", "Flo"), ("Ann", "Di"), ("Bob", "Ed")]
    assert_same_result(lockstep)


def with_cy_at_home(holders=(ANN, BOB, CY, DI)):
    def cy_gets_home(lockstep):
        lockstep.play()
        if lockstep.log.due.moves:
            lockstep.play()
        return CY not in lockstep.game.racing

    goal = Board(Rules(), len(holders)).arrival
    pieces = [(YARD, 0)] * len(holders)
    pieces[CY] = (goal - 1, goal + 3)
    return set_up(tuple(pieces), TEAMS, holders, cy_gets_home)


def test_a_partner_who_is_home_cannot_resign_and_keeps_the_side_in(assert_same_result):
    with with_cy_at_home() as lockstep:
        lockstep.append(lockstep.change(resigning=[CY, ANN]))
        assert (lockstep.table.owners[CY], lockstep.table.owners[ANN]) == (KEYS[CY], BOT)
        assert_same_result(lockstep)


@pytest.mark.parametrize("at_once", [True, False])
def test_no_bot_plays_on_for_a_partner_who_exits_from_home(at_once, assert_same_result):
    with with_cy_at_home() as lockstep:
        lockstep.append(lockstep.change(leaving=[KEYS[CY]], resigning=[ANN] if at_once else []))
        if not at_once:
            assert not lockstep.game.over
            lockstep.append(lockstep.change(resigning=[ANN]))
        assert places(lockstep) == [("Bob", "Di"), ("Ann", "Cy")]
        assert_same_result(lockstep)


def drop_out_of_a_roll(lockstep, key, seat):
    """That player is set away before revealing for this seat's next roll, and returns at once."""
    lockstep.play_until(lambda: lockstep.game.seat == seat and lockstep.table.open_roll)
    lockstep.append(lockstep.change(away=key))
    lockstep.append(lockstep.change())


def charge_a_turn(lockstep, key, seat):
    """The second of these rolls is spoiled."""
    drop_out_of_a_roll(lockstep, key, seat)
    lockstep.play()
    drop_out_of_a_roll(lockstep, key, seat)


def next_turns(lockstep, count):
    seats = []
    for _ in range(count):
        seats.append(lockstep.game.seat)
        lockstep.play_until(lambda: lockstep.game.seat != seats[-1])
    return seats


@pytest.mark.parametrize(
    "holders", [(ANN, BOB, CY, DI), (ANN, BOB, ANN, CY)], ids=["two players", "one with both seats"]
)
def test_the_partner_sits_out_one_turn_for_a_seat_that_is_home(holders, assert_same_result):
    with with_cy_at_home(holders) as lockstep:
        charge_a_turn(lockstep, KEYS[holders[CY]], BOB)
        assert next_turns(lockstep, 4) == [DI, BOB, DI, ANN]
        assert_same_result(lockstep)


def test_partners_who_spoil_one_roll_together_cost_their_seat_one_turn(assert_same_result):
    others, flo = [0, 1, 3, 4], 5  # At a table of six Cy's partner is Flo.
    with with_cy_at_home(range(6)) as lockstep:
        for _ in range(2):
            lockstep.play_until(lambda: lockstep.game.seat == DI and lockstep.table.open_roll)
            lockstep.append(older_tables.change(lockstep.signers, others))
            lockstep.append(lockstep.change())
            lockstep.play()
        assert next_turns(lockstep, 9).count(flo) == 1
        assert_same_result(lockstep)


@pytest.mark.parametrize("resigns_first", [True, False])
def test_a_bot_sits_out_for_the_player_whose_seat_it_took(resigns_first, assert_same_result):
    lockstep = under_way()
    if resigns_first:
        lockstep.append(lockstep.change(resigning=[CY]))
    charge_a_turn(lockstep, KEYS[CY], DI)
    if not resigns_first:
        lockstep.append(lockstep.change(resigning=[CY]))
    assert next_turns(lockstep, 6) == [ANN, BOB, DI, ANN, BOB, CY]
    assert_same_result(lockstep)


def test_a_skip_for_a_held_roll_pays_no_turn_that_the_bot_owes(assert_same_result):
    lockstep = under_way()
    lockstep.append(lockstep.change(resigning=[CY]))
    drop_out_of_a_roll(lockstep, KEYS[CY], CY)
    assert next_turns(lockstep, 7) == [DI, ANN, BOB, DI, ANN, BOB, CY]
    assert_same_result(lockstep)

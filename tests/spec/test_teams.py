"""Both verifiers agree on what becomes of a side when a partner gives up.

Ann and Cy are partners at a table of four, and so are Bob and Di.
"""

import pytest

from tests.spec.lockstep import BOT, KEYS, Lockstep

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


def with_one_at_home():
    """A game, the seat that is home first, and its partner's."""
    lockstep = under_way()
    lockstep.play_until(lambda: len(lockstep.game.racing) == 3)
    (home,) = {ANN, BOB, CY, DI} - set(lockstep.game.racing)
    return lockstep, home, (home + 2) % 4


def test_a_partner_who_is_home_cannot_resign_and_keeps_the_side_in(assert_same_result):
    lockstep, home, partner = with_one_at_home()
    lockstep.append(lockstep.change(resigning=[home, partner]))
    assert (lockstep.table.owners[home], lockstep.table.owners[partner]) == (KEYS[home], BOT)
    assert_same_result(lockstep)


@pytest.mark.parametrize("at_once", [True, False])
def test_a_partner_who_exits_from_home_counts_only_in_that_change(at_once, assert_same_result):
    lockstep, home, partner = with_one_at_home()
    lockstep.append(lockstep.change(leaving=[KEYS[home]], resigning=[partner] if at_once else []))
    assert not lockstep.game.over
    if not at_once:
        lockstep.append(lockstep.change(resigning=[partner]))
        assert lockstep.game.ranking[-1] == min(home, partner)
    assert_same_result(lockstep)

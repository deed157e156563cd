"""The measurement works: python -m tests.greedy has the figures."""

import pytest

from p2pludo.protocol.log import change_steps, proofs
from p2pludo.protocol.log.seating import Seating
from p2pludo.protocol.log.state import State
from tests.greedy.cases import CASES, Case


def most_second_dice(case, means="dropping out"):
    _wins, tries, second_dice = zip(*(case.play(means, seed) for seed in range(6)), strict=True)
    assert sum(tries)
    return max(second_dice)


@pytest.mark.parametrize("case", CASES, ids=str)
def test_dropping_out_gives_a_minority_no_second_die_and_a_majority_one_each(case):
    assert most_second_dice(case) == (0 if case.is_minority else case.cheats)


def test_a_proof_gives_one():
    assert most_second_dice(Case(3), "a proof") == 1


@pytest.mark.parametrize(
    ("case", "where", "guard", "without"),
    [
        (Case(3), proofs, "goes_back_on", lambda *statements: False),
        (Case(3), Seating, "remembers_enough", lambda *arguments: True),
        (Case(4, cheats=2), change_steps, "may_vacate_seats", lambda *arguments: True),
        (Case(3, cheats=2), State, "next_to_deal", lambda state, dealt: list(state.draw.owing)),
        (Case(3, cheats=2), change_steps, "recorded", lambda state, change: []),
    ],
    ids=lambda part: part if isinstance(part, str) else "",
)
def test_the_cheats_find_what_a_missing_guard_lets_through(
    case, where, guard, without, monkeypatch
):
    monkeypatch.setattr(where, guard, without)
    assert most_second_dice(case) > (0 if case.is_minority else case.cheats)

"""All times here are the mock clock's."""

import pytest
import trio
from trio.testing import wait_all_tasks_blocked

from p2pludo.net.link.admission import (
    EXCHANGES_AT_ONCE,
    EXCHANGES_PER_SECOND,
    MAX_VISITS,
    PENALTY,
    VISIT_SECONDS,
    Admission,
)

PLAYER, STRANGER = "192.0.2.1", "192.0.2.66"


@pytest.fixture
def admission():
    return Admission()


async def call(admission, host, is_wrong=False):
    """How long it waited for its key exchange. None if it never got one."""
    start = trio.current_time()
    with admission.visit(host) as visit:
        visit.has_greeted = True
        await visit.wait_for_turn()
        if is_wrong:
            visit.gave_wrong_code()
        return trio.current_time() - start
    return None


async def guess(admission, host, guesses):
    for _ in range(1000):
        if await call(admission, host, is_wrong=True) is not None:
            guesses.append(trio.current_time())
        await trio.sleep(0.05)


async def idle(admission, host, waiting):
    with admission.visit(host) as visit:
        waiting.add(visit)
        await trio.sleep_forever()
    waiting.remove(visit)


async def test_a_typo_costs_nothing_and_more_mistakes_cost_a_second_for_a_minute(
    admission, autojump_clock
):
    waits = [await call(admission, PLAYER, is_wrong=True) for _ in range(5)]
    assert waits == [0, 0, 0, PENALTY, PENALTY]
    assert await call(admission, STRANGER) == 0
    await trio.sleep(60)
    assert await call(admission, PLAYER) == 0


async def test_guesses_from_any_number_of_addresses_are_ten_a_second(
    admission, autojump_clock, nursery
):
    guesses = []
    for number in range(60):
        nursery.start_soon(guess, admission, f"192.0.2.{number}", guesses)
    await trio.sleep(30)
    assert 290 <= len(guesses) <= 30 * EXCHANGES_PER_SECOND + EXCHANGES_AT_ONCE + 1


@pytest.mark.parametrize(
    ("guesser", "guessers", "longest"),
    [("192.0.2.66", 100, 0.5), ("2001:db8::{:x}", 100, 0.5), (PLAYER, 60, 8)],
)
async def test_guessers_do_not_lock_a_player_out(
    admission, autojump_clock, nursery, guesser, guessers, longest
):
    for number in range(guessers):
        nursery.start_soon(guess, admission, guesser.format(number), [])
    await trio.sleep(3)
    assert await call(admission, PLAYER) <= longest


async def test_idle_callers_make_room_for_each_other_and_not_at_a_players_cost(
    admission, autojump_clock, nursery
):
    waiting = set()
    with admission.visit(PLAYER) as visit:
        visit.has_greeted = True
        for _ in range(500):
            nursery.start_soon(idle, admission, PLAYER, waiting)
        await wait_all_tasks_blocked()
    assert not visit.scope.cancel_called
    assert len(waiting) == MAX_VISITS - 1
    await trio.sleep(VISIT_SECONDS + 0.1)
    assert not waiting

"""All times here are the mock clock's."""

import pytest
import trio
from trio.testing import wait_all_tasks_blocked

from p2pludo.net import gate as limits
from p2pludo.net.gate import Gate

PLAYER, STRANGER = "192.0.2.1", "192.0.2.66"


@pytest.fixture
def gate():
    return Gate()


async def call(gate, host, is_wrong=False):
    """How long it waited for its key exchange. None if it never got one."""
    start = trio.current_time()
    with gate.visit(host) as visit:
        visit.has_greeted = True
        await visit.wait_for_turn()
        if is_wrong:
            visit.gave_wrong_code()
        return trio.current_time() - start
    return None


async def guess(gate, host, guesses):
    for _ in range(1000):
        if await call(gate, host, is_wrong=True) is not None:
            guesses.append(trio.current_time())
        await trio.sleep(0.05)


async def idle(gate, host, waiting):
    with gate.visit(host) as visit:
        waiting.add(visit)
        await trio.sleep_forever()
    waiting.remove(visit)


async def test_a_typo_costs_nothing_and_more_mistakes_cost_a_second_for_a_minute(
    gate, autojump_clock
):
    waits = [await call(gate, PLAYER, is_wrong=True) for _ in range(5)]
    assert waits == [0, 0, 0, limits.PENALTY, limits.PENALTY]
    assert await call(gate, STRANGER) == 0
    await trio.sleep(60)
    assert await call(gate, PLAYER) == 0


async def test_guesses_from_any_number_of_addresses_are_ten_a_second(gate, autojump_clock, nursery):
    guesses = []
    for number in range(60):
        nursery.start_soon(guess, gate, f"192.0.2.{number}", guesses)
    await trio.sleep(30)
    assert 290 <= len(guesses) <= 30 * limits.EXCHANGES_PER_SECOND + limits.EXCHANGES_AT_ONCE + 1


@pytest.mark.parametrize(
    ("guesser", "guessers", "longest"),
    [("192.0.2.66", 100, 0.5), ("2001:db8::{:x}", 100, 0.5), (PLAYER, 60, 8)],
)
async def test_guessers_do_not_lock_a_player_out(
    gate, autojump_clock, nursery, guesser, guessers, longest
):
    for number in range(guessers):
        nursery.start_soon(guess, gate, guesser.format(number), [])
    await trio.sleep(3)
    assert await call(gate, PLAYER) <= longest


async def test_idle_callers_make_room_for_each_other_and_not_at_a_players_cost(
    gate, autojump_clock, nursery
):
    waiting = set()
    with gate.visit(PLAYER) as visit:
        visit.has_greeted = True
        for _ in range(500):
            nursery.start_soon(idle, gate, PLAYER, waiting)
        await wait_all_tasks_blocked()
    assert not visit.scope.cancel_called
    assert len(waiting) == limits.MAX_VISITS - 1
    await trio.sleep(limits.VISIT_SECONDS + 0.1)
    assert not waiting

"""Both verifiers agree that nobody may pass while blocking the way."""

import pytest

from tests.spec.board import YARD
from tests.spec.encoding import InvalidLogError
from tests.spec.older.handmade import ANN, BOB, Writer, signed_charter
from tests.spec.older.lockstep import set_up

BARRIER, SAFE, SAFE_STARTS = {"stacks": "barrier"}, {"stacks": "safe"}, {"safe_starts": True}
WAITING = (YARD, YARD, YARD)
# Red is to move. By her count blue starts at 10, and green at 20.
CASES = {
    "a barrier": (BARRIER, {0: (2, 5, 5)}, False),
    "a safe stack": (SAFE, {0: (2, 5, 5)}, True),
    "a stack in a shelter": (BARRIER | {"stars": True}, {0: (2, 10, 10)}, True),
    "a stack in the lane": (BARRIER | {"board": "ludo"}, {0: (2, 51, 51)}, True),
    "the barrier of a partner": (BARRIER | {"teams": True}, {0: (1, 2, 3), 2: (5, 5, 6)}, True),
    "a safe stack on a start": (SAFE, {0: (2, 10, 10)}, False),
    "one piece on a start": (SAFE, {0: (2, 3, 10)}, True),
    "one piece on a safe start": (SAFE_STARTS, {0: (2, 3, 10)}, False),
    "on a safe start with an empty yard": (SAFE_STARTS, {0: (2, 3, 10), 1: (7, 8, 9)}, True),
    "on a safe start that is a shelter": (SAFE_STARTS | {"stars": True}, {0: (2, 3, 10)}, True),
    "on the safe start of a partner": (SAFE_STARTS | {"teams": True}, {0: (2, 3, 20)}, True),
}


def red_has_a_choice(lockstep):
    if lockstep.game.seat != 0:
        return False
    lockstep.play()
    return len(lockstep.log.due.moves) >= 2


@pytest.mark.parametrize(("options", "out", "may_pass"), CASES.values(), ids=CASES)
def test_who_blocks_the_way(options, out, may_pass):
    pieces = tuple(out.get(colour, WAITING) for colour in range(4))
    with set_up(pieces, options | {"pieces": 3}, [0] * 4, red_has_a_choice, timer=15) as lockstep:
        assert lockstep.log.due.may_pass == lockstep.signers.state.may_pass == may_pass


def test_refuses_a_pass_that_keeps_a_rival_in(judge):
    settings = [[["safe_starts", "on"]], 15, False, True]
    writer = Writer(signed_charter(2, settings, {0: ANN, 1: BOB}))
    game = writer.table.game
    writer.play_until(lambda: game.die and game.position.keeps_in(game.turn, 1 - game.turn))
    with pytest.raises(InvalidLogError, match="illegal"):
        judge(writer.file(writer.decision("pass")))

import pytest

from p2pludo.protocol.table.play.fork_choice import prefers, who_split_off
from p2pludo.protocol.wire.claims import Exit, Pass
from p2pludo.protocol.wire.steps import Signed
from tests.tables import Signers, change


def at_a_decision():
    return Signers(3, timer=15).play(until=lambda state: state.is_choice)


def unwitnessed(table):
    others = list(table.identities)[1:]
    exits = tuple(Exit(key, to_bot=True) for key in others)
    return change(table, [0], exits=exits, unwitnessed=True)


def forked(one, other):
    """Two tables that went on differently from one head, and the steps that they have in common."""
    tables = at_a_decision(), at_a_decision()
    common = tables[0].state.length
    for table, steps in zip(tables, (one, other), strict=True):
        for step in steps:
            table.ledger.append(step(table))
    return *tables, common


def move(table):
    return table.next_step()


def passing(table):
    return Signed((table.sign(table.state.chooser, Pass()),))


def a_change(table):
    return change(table, [0, 1])


@pytest.mark.parametrize(
    ("worse", "better"), [([], [move]), ([move], [a_change])], ids=["length", "epoch"]
)
def test_the_more_advanced_log_wins(worse, better):
    own, other, common = forked(worse, better)
    assert prefers(other.ledger, own.ledger, common)
    assert not prefers(own.ledger, other.ledger, common)


def test_of_two_equal_branches_all_keep_the_same():
    one, other, common = forked([move], [passing])
    assert prefers(one.ledger, other.ledger, common) != prefers(other.ledger, one.ledger, common)


def test_a_finished_log_wins_against_a_higher_epoch():
    own, other, common = forked([a_change], [])
    assert prefers(other.play().ledger, own.ledger, common)


def test_a_settled_step_is_never_dropped():
    own, other, common = forked([move, move], [a_change])
    assert own.state.settled > common and not prefers(other.ledger, own.ledger, common)


def test_an_unwitnessed_change_is_followed_by_its_signers_alone_and_never_dropped():
    own, other, common = forked([unwitnessed], [a_change] * 3)
    assert other.state.epoch > own.state.epoch and not prefers(other.ledger, own.ledger, common)
    ann, bob, _ = own.identities
    steps = own.ledger.entries[common + 1 :]
    assert [who_split_off(key, steps, lambda key: False) for key in (ann, bob)] == [None, ann]
    onlooker = bytes(32)
    assert who_split_off(onlooker, steps, lambda key: False) is None
    assert who_split_off(onlooker, steps, lambda key: key == bob) == ann

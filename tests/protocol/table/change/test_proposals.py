"""Which proposals a peer refuses to endorse, though they are signed as they should be."""

import pytest

from p2pludo.protocol.log.change_steps import proposer
from p2pludo.protocol.room.context import Clock, Context, Preferences
from p2pludo.protocol.table.table import Table
from p2pludo.protocol.wire.claims import Exit, Leave, Pass, Play, Proof
from p2pludo.protocol.wire.messages import Floor
from tests.tables import Signers, change

SIGNERS = Signers(4)
ANN, BOB, CY, DI = SIGNERS.identities
CONFLICT = Proof((SIGNERS.sign(DI, Pass()), SIGNERS.sign(DI, Play(1, 2))))
WITHOUT_DI = {"exits": (Exit(DI, to_bot=False),)}


def objection(proposal, heard=(), signers=SIGNERS):
    """That of Ann, the host, who has heard these statements and sees nothing wrong with anyone."""
    context = Context(signers.identities[ANN], Preferences(("Ann",)), Clock(0), bytes)
    table = Table(context, signers.charter, [Floor(0)])
    for statement in heard:
        table._builder.hear(BOB, statement)
    return table._membership._view_change._proposals.objection(proposal)


def test_a_change_that_alters_nothing_is_endorsed():
    assert objection(change(SIGNERS, [0, 1, 2, 3])[0]) is None


@pytest.mark.parametrize(
    ("staying", "details", "cause"),
    [
        ([1, 2, 3], {}, "leaves this player out"),
        ([0, 1, 2, 3], {"ahead": True}, "drops steps"),
        ([0, 1, 2], {}, "no cause"),
        ([0, 1, 2], WITHOUT_DI, "no cause"),
        ([0, 1, 2, 3], {"host": BOB}, "no cause"),
        ([0, 1, 2], {**WITHOUT_DI, "unwitnessed": True}, "has not agreed"),
    ],
    ids=["not present", "invalid", "sets away", "removes", "new host", "unwitnessed"],
)
def test_a_change_without_cause_is_not(staying, details, cause):
    assert cause in objection(change(SIGNERS, staying, **details)[0])


def test_a_peer_gives_way_to_what_a_majority_has_endorsed():
    proposal, _, *others = change(SIGNERS, [0, 1, 2, 3], host=BOB)
    assert objection(proposal, heard=others[:2]) and not objection(proposal, heard=others)


def test_a_proposal_on_unknown_steps_must_wait_for_them():
    ahead = Signers(4).play(until=lambda state: state.length == 1)
    assert "steps that this peer lacks" in objection(change(ahead, [0, 1, 2, 3])[0])


def test_a_proposal_must_hold_a_conflict_that_this_peer_knows_of():
    heard = CONFLICT.quoted
    assert "known conflict" in objection(change(SIGNERS, [0, 1, 2, 3])[0], heard)
    assert not objection(change(SIGNERS, [0, 1, 2], proofs=(CONFLICT,), **WITHOUT_DI)[0], heard)


def test_only_its_own_proposer_refuses_a_change_that_rests_on_stray_leaves():
    old, leave = Signers(4, version=1), Leave(to_bot=False, kicked=False)
    leaves = tuple(old.sign(key, leave, head=bytes(32)) for key in (CY, DI))
    exits = Exit(CY, to_bot=False), Exit(DI, to_bot=False)

    def to_that_of(author):
        epoch = next(e for e in range(1, 5) if proposer(old.state, e) == author)
        proposal, *_ = change(old, [0, 1], epoch=epoch, leaves=leaves, exits=exits)
        return objection(proposal, signers=old)

    assert "from outside the log" in to_that_of(ANN) and to_that_of(BOB) is None

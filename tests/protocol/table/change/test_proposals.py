"""Which proposals a peer refuses to endorse, though they are signed as they should be."""

import pytest

from p2pludo.protocol.room.context import Clock, Context, Preferences
from p2pludo.protocol.table.table import Table
from p2pludo.protocol.wire.claims import Exit, Proof
from tests.tables import Signers, change

SIGNERS = Signers(4)
ANN, BOB, CY, DI = SIGNERS.identities
CONFLICT = Proof((SIGNERS.deal(DI), SIGNERS.deal(DI, commitment=SIGNERS.commitment(DI, 9, 9))))
WITHOUT_DI = {"exits": (Exit(DI, to_bot=False),)}


def objection(proposal, heard=()):
    """That of Ann, the host, who has heard these statements and sees nothing wrong with anyone."""
    context = Context(SIGNERS.identities[ANN], Preferences(("Ann",)), Clock(0), bytes)
    table = Table(context, SIGNERS.charter, [], is_new=True, spectators_motions=tuple)
    for statement in heard:
        table._builder.hear(BOB, statement)
    return table._membership._view_change._proposals.objection(proposal)


def test_a_change_that_alters_nothing_is_endorsed():
    assert objection(change(SIGNERS, [0, 1, 2, 3]).statements[0]) is None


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
    assert cause in objection(change(SIGNERS, staying, **details).statements[0])


def test_a_peer_gives_way_to_what_a_majority_has_endorsed():
    proposal, _, *others = change(SIGNERS, [0, 1, 2, 3], host=BOB).statements
    assert objection(proposal, heard=others[:2]) and not objection(proposal, heard=others)


def test_a_proposal_on_unknown_steps_must_wait_for_them():
    ahead = Signers(4).play(until=lambda state: state.length == 1)
    assert "steps that this peer lacks" in objection(change(ahead, [0, 1, 2, 3]).statements[0])


def test_a_proposal_must_hold_a_conflict_that_this_peer_knows_of():
    heard = CONFLICT.quoted
    assert "known conflict" in objection(change(SIGNERS, [0, 1, 2, 3]).statements[0], heard)
    assert not objection(
        change(SIGNERS, [0, 1, 2], proofs=(CONFLICT,), **WITHOUT_DI).statements[0], heard
    )

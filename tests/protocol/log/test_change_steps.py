"""What anyone can check of a table change, from the log alone."""

import pytest

from p2pludo.protocol.wire.claims import Exit, Pass, Proof
from p2pludo.protocol.wire.errors import Illegal
from tests.tables import Signers, change, leaving


@pytest.mark.parametrize(
    ("players", "staying", "leavers", "valid"),
    [
        (3, [0, 1], [], True),
        (4, [0, 1], [], False),
        (2, [0], [], False),
        (2, [0], [1], True),
        (3, [0], [2], False),  # the leaver's word does not set the second player away
        (4, [0, 1], [2, 3], True),
        (4, [0, 1], [3], False),
    ],
)
def test_who_is_a_majority(players, staying, leavers, valid):
    signers = Signers(players)
    step = change(signers, staying, **leaving(signers, *leavers))
    if valid:
        signers.ledger.append(step)
        assert len(signers.state.seating.present) == len(staying)
    else:
        with pytest.raises(Illegal, match="no majority"):
            signers.ledger.append(step)


def test_leavers_do_not_leave_a_minority_playing():
    """Else one would play on here, while the two who are away could outvote it elsewhere."""
    signers = Signers(5)
    signers.ledger.append(change(signers, [0, 1, 2]))
    with pytest.raises(Illegal, match="no majority"):
        signers.ledger.append(change(signers, [0], **leaving(signers, 1, 2)))


def test_a_leave_from_a_later_epoch_is_no_consent():
    signers = Signers(2)
    with pytest.raises(Illegal, match="no majority"):
        signers.ledger.append(change(signers, [0], **leaving(signers, 1, epoch=1)))


def test_the_total_is_lowered_only_by_a_later_roll():
    signers = Signers(5)
    exits = leaving(signers, 3, 4)["exits"]
    signers.ledger.append(change(signers, [0, 1, 2], exits=exits))
    with pytest.raises(Illegal, match="no majority"):
        signers.ledger.append(change(signers, [0, 1]))
    signers.ledger.append(signers.next_step())
    signers.ledger.append(change(signers, [0, 1]))
    assert len(signers.state.seating.counted) == 3


@pytest.mark.parametrize(
    ("details", "cause"),
    [
        ({"unsigned": [1]}, "not signed by everyone"),
        ({"ahead": True}, "drops steps"),
        ({"host": bytes(32)}, "not at the table"),
        ({"unwitnessed": True}, "no majority"),
    ],
)
def test_an_unsound_change_is_refused(details, cause):
    signers = Signers(3)
    with pytest.raises(Illegal, match=cause):
        signers.ledger.append(change(signers, [0, 1], **details))


def test_honest_statements_are_no_proof():
    signers = Signers(3).play(until=lambda state: state.game.moves)
    (move,) = signers.next_step()
    stale = signers.sign(move.author, Pass(), head=bytes(32))
    others = [n for n, key in enumerate(signers.identities) if key != move.author]
    exits = (Exit(move.author, to_bot=False),)
    for quoted in [(move,), (stale,), (move, stale), (move, move)]:
        with pytest.raises(Illegal, match="proof of cheating does not hold"):
            signers.ledger.append(change(signers, others, exits=exits, proofs=(Proof(quoted),)))
    proof = Proof((move, signers.sign(move.author, Pass())))
    signers.ledger.append(change(signers, others, exits=exits, proofs=(proof,)))
    assert signers.state.cheats == (move.author,)

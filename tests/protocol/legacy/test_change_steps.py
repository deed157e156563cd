"""What anyone can check of a table change, from the log alone."""

from dataclasses import replace

import pytest

from p2pludo import bots
from p2pludo.protocol.legacy.claims import Exit, Handover2, Pass, Play2, Proof, Seal
from p2pludo.protocol.wire.errors import Illegal
from tests.older_tables import Signers, change, leaving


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
        ({"epoch": 0}, "not its proposer's"),
        ({"epoch": 1, "by": 0}, "not its proposer's"),
        ({"epoch": 2}, "not at the table"),  # its proposer is the one who is set away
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


def handover(signers, number, epoch, log_epoch=0, length=0, head=bytes(32)):
    claim = Handover2(log_epoch, length, (), bytes(32), ())
    return signers.sign(list(signers.identities)[number], claim, epoch=epoch, head=head)


def removing(signers, *proofs):
    """The change in which the others remove the culprit of these proofs."""
    culprit = proofs[0].culprit
    others = [n for n, key in enumerate(signers.identities) if key != culprit]
    return {"staying": others, "exits": (Exit(culprit, to_bot=False),), "proofs": proofs}


def two_passes(signers, number=2):
    """A conflict: two decisions for one head."""
    key = list(signers.identities)[number]
    return Proof((signers.sign(key, Pass()), signers.sign(key, Play2(1, 2))))


def test_those_who_stay_are_in_order_and_do_not_exit_too():
    signers = Signers(3)
    for step in (change(signers, [1, 0]), change(signers, [0, 1], **leaving(signers, 1))):
        with pytest.raises(Illegal, match="not at the table"):
            signers.ledger.append(step)


def test_a_handover_counts_only_for_its_own_epoch():
    signers = Signers(3)
    old = change(signers, [0, 1], epoch=1)[0].claim.handovers
    with pytest.raises(Illegal, match="drops steps"):
        signers.ledger.append(change(signers, [0, 1], epoch=4, handovers=old))


def test_the_log_must_have_reached_the_epoch_of_each_log_handed_over():
    signers = Signers(3)
    head = signers.state.head
    ahead = handover(signers, 0, 4, log_epoch=1, head=head), handover(signers, 1, 4, head=head)
    with pytest.raises(Illegal, match="drops steps that Ann holds"):
        signers.ledger.append(change(signers, [0, 1], epoch=4, handovers=ahead))

    signers.ledger.append(change(signers, [0, 1, 2], epoch=1))
    left_behind = handover(signers, 0, 4, length=9), handover(signers, 1, 4, length=9)
    signers.ledger.append(change(signers, [0, 1], epoch=4, handovers=left_behind))


def test_after_a_fork_only_the_lengths_of_the_logs_are_compared():
    signers = Signers(3).play(until=lambda state: state.length == 2)

    def on_another_branch(length):
        handovers = tuple(handover(signers, n, 1, length=length) for n in (0, 1))
        return change(signers, handovers=handovers, **removing(signers, two_passes(signers)))

    with pytest.raises(Illegal, match="drops steps"):
        signers.ledger.append(on_another_branch(length=3))
    signers.ledger.append(on_another_branch(length=2))


def test_a_cheat_is_named_once_and_must_exit_as_must_a_leaver():
    signers = Signers(3)
    proof = two_passes(signers)
    for details, cause in [
        (removing(signers, proof, proof), "does not hold"),
        ({"staying": [0, 1], "proofs": (proof,)}, "keeps a player"),
        ({"staying": [0, 1], "leaves": leaving(signers, 2)["leaves"]}, "keeps a player"),
    ]:
        with pytest.raises(Illegal, match=cause):
            signers.ledger.append(change(signers, **details))


def test_two_seals_are_no_conflict():
    signers = Signers(3)
    cy = list(signers.identities)[2]
    seals = signers.sign(cy, Seal()), signers.sign(cy, Seal(), epoch=1)
    with pytest.raises(Illegal, match="does not hold"):
        signers.ledger.append(change(signers, **removing(signers, Proof(seals))))


def test_one_illegal_statement_is_a_proof():
    signers = Signers(3)
    share = signers.next_step()[0]
    lie = signers.sign(share.author, replace(share.claim, value=bytes(32)))
    signers.ledger.append(change(signers, **removing(signers, Proof((lie,)))))
    assert signers.state.cheats == (lie.author,)


def test_only_a_proof_against_a_move_of_unknown_bots_is_taken_on_trust():
    def is_taken(version, until):
        signers = Signers(2, bot="normal", bots=version).play(until=until)
        honest = Proof(signers.next_step()[:1])
        try:
            signers.ledger.append(change(signers, **removing(signers, honest)))
        except Illegal:
            return False
        return True

    known, unknown = 1, bots.VERSION + 1
    assert is_taken(unknown, lambda state: state.seat.bot and state.game.moves)
    assert not is_taken(known, lambda state: state.seat.bot and state.game.moves)
    assert not is_taken(unknown, lambda state: state.seat.key and state.game.moves)
    assert not is_taken(unknown, lambda state: state.seat.bot and state.roll)


def test_two_statements_must_conflict_whatever_the_bots():
    signers = Signers(2, bot="normal", bots=bots.VERSION + 1)
    signers.play(until=lambda state: state.seat.bot and state.game.moves)
    move = signers.next_step()[0]
    with pytest.raises(Illegal, match="does not hold"):
        signers.ledger.append(change(signers, **removing(signers, Proof((move, move)))))

"""What anyone can check of a table change, from the log alone."""

from dataclasses import replace

import pytest

from p2pludo.protocol.log import proofs
from p2pludo.protocol.wire.charter import Commitment
from p2pludo.protocol.wire.claims import (
    Confirmation,
    Exit,
    Handover,
    Leave,
    Pass,
    Play,
    Proof,
    Resignation,
    Seal,
)
from p2pludo.protocol.wire.errors import Illegal
from p2pludo.rules import Rules
from tests.tables import Signers, change, leaving, until_draw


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


def test_the_total_is_lowered_only_by_later_deals():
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
    (move,) = signers.next_step().statements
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
    claim = Handover(log_epoch, length, (), signers.commitment(signers.keys[number], epoch, 0))
    return signers.sign(list(signers.identities)[number], claim, epoch=epoch, head=head)


def removing(signers, *proofs):
    """The change in which the others remove the culprit of these proofs."""
    culprit = proofs[0].culprit
    others = [n for n, key in enumerate(signers.identities) if key != culprit]
    return {"staying": others, "exits": (Exit(culprit, to_bot=False),), "proofs": proofs}


def two_passes(signers, number=2):
    """A conflict: two decisions for one head."""
    key = list(signers.identities)[number]
    return Proof((signers.sign(key, Pass()), signers.sign(key, Play(1, 2))))


def test_those_who_stay_are_in_order_and_do_not_exit_too():
    signers = Signers(3)
    for step in (change(signers, [1, 0]), change(signers, [0, 1], **leaving(signers, 1))):
        with pytest.raises(Illegal, match="not at the table"):
            signers.ledger.append(step)


def test_a_handover_counts_only_for_its_own_epoch():
    signers = Signers(3)
    old = change(signers, [0, 1], epoch=1).statements[0].claim.handovers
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


@pytest.mark.parametrize("fault", [None, "value", "box_secret", "length", "too early", "away"])
def test_a_false_or_untimely_reveal_or_confirmation_is_a_proof(fault):
    signers = until_draw(Signers(3), dealt=fault != "too early")
    if fault == "away":
        signers.ledger.append(change(signers, [0, 1]))
    cy, length = signers.keys[2], signers.state.length
    lies = {fault: bytes(32)} if fault in ("value", "box_secret") else {}
    claims = replace(signers.secrets(cy), **lies), Confirmation(length + (fault == "length"))
    holds = [
        proofs.holds(signers.ledger.at, signers.state, Proof((signers.sign(cy, c),)))
        for c in claims
    ]
    assert holds == [fault not in (None, "length"), fault is not None and not lies]


@pytest.mark.parametrize(
    ("author", "epoch", "log", "forgot", "is_conflict"),
    [
        (2, 3, (2, 9), False, True),
        (2, 3, (1, 99), False, True),
        (2, 3, (2, 10), False, False),
        (2, 4, (3, 1), False, False),
        (2, 2, (1, 9), False, False),  # it was signed before the epoch of the confirmation
        (2, 3, (2, 9), True, False),
        (1, 3, (2, 9), False, False),
    ],
)
def test_a_handover_may_not_go_back_on_a_confirmation(author, epoch, log, forgot, is_conflict):
    signers = Signers(3)
    confirmation = signers.sign(signers.keys[2], Confirmation(10), epoch=2)
    claim = Handover(*log, (), signers.commitment(signers.keys[2], 0, 0), forgot)
    handed = signers.sign(signers.keys[author], claim, epoch=epoch)
    assert (
        proofs.conflict(confirmation, handed)
        == proofs.conflict(handed, confirmation)
        == is_conflict
    )
    assert not proofs.conflict(
        confirmation, signers.sign(signers.keys[2], Confirmation(9), epoch=2)
    )


def test_a_handover_goes_back_on_nothing_but_a_confirmation():
    signers = Signers(3)
    assert not proofs.conflict(handover(signers, 2, epoch=1), signers.deal(signers.keys[2]))


def test_two_deals_for_one_head_are_a_conflict():
    signers = Signers(3)
    cy = signers.keys[2]
    deal, other = signers.deal(cy), signers.deal(cy, commitment=signers.commitment(cy, 9, 9))
    assert proofs.conflict(deal, other)
    assert not proofs.conflict(deal, signers.sign(cy, other.claim, epoch=1))


def test_a_handover_must_give_the_true_length_of_its_head_and_a_sound_box_key():
    signers = Signers(3).play(until=lambda state: state.length == 2)
    ann = handover(signers, 0, 1, length=2, head=signers.state.head)
    weak = replace(ann.claim, commitment=Commitment(bytes(32), bytes(32)))
    for bob, cause in [
        (handover(signers, 1, 1, length=2, head=signers.state.id), "drops steps that Bob holds"),
        (signers.sign(signers.keys[1], weak, epoch=1), "small order"),
    ]:
        with pytest.raises(Illegal, match=cause):
            signers.ledger.append(change(signers, [0, 1], handovers=(ann, bob)))


@pytest.mark.parametrize(
    ("players", "staying", "forgot", "leavers", "valid"),
    [
        (2, [0, 1], [0], [], True),
        (2, [0, 1], [0, 1], [], True),
        (3, [0, 1], [0], [], False),  # the third may have played on with the first
        (3, [0, 1], [0], [2], True),
        (3, [0, 1, 2], [0, 1], [], True),
        (4, [0, 1, 2], [0], [], True),
        (4, [0, 1, 2], [0, 1], [], False),
        (5, [0, 1, 2], [0], [], False),
        (5, [0, 1, 2, 3], [0], [], True),
    ],
)
def test_enough_must_remember_for_those_who_forgot(players, staying, forgot, leavers, valid):
    signers = Signers(players)
    step = change(signers, staying, forgot=forgot, **leaving(signers, *leavers))
    if valid:
        signers.ledger.append(step)
    else:
        with pytest.raises(Illegal, match="remember"):
            signers.ledger.append(step)


def test_a_leave_is_no_consent_where_the_log_lacks_its_head():
    signers = Signers(2)
    leave = signers.sign(signers.keys[1], Leave(False, False), head=bytes(32))
    with pytest.raises(Illegal, match="no majority"):
        signers.ledger.append(
            change(signers, [0], exits=(Exit(leave.author, False),), leaves=(leave,))
        )


@pytest.mark.parametrize("players", [2, 3])
def test_only_one_of_two_can_seal_alone_and_stay_witnessed(players):
    signers = Signers(players, Rules.preset("quick")).play(lambda state: state.game.over)
    exits = tuple(Exit(key, False) for key in signers.keys[1:])
    signers.ledger.append(change(signers, [0], exits=exits, unwitnessed=True))
    assert signers.play().state.unwitnessed == (players > 2)
    assert signers.ledger.unsealed() == tuple(signers.keys[1:])


def test_those_who_remember_must_be_half_of_the_counted():
    """Three of the five members may have settled a head, which would have made them five."""
    signers = Signers(6)
    signers.ledger.append(change(signers, [0, 1, 2, 5]))
    signers.ledger.append(change(signers, [0, 1, 2], **leaving(signers, 5)))
    with pytest.raises(Illegal, match="remember"):
        signers.ledger.append(change(signers, [1, 2, 3, 4], forgot=[1, 2]))
    signers.ledger.append(change(signers, [1, 2, 3, 4], forgot=[1]))


def test_a_resignation_is_for_a_seat_that_its_author_still_races_with():
    signers = Signers(3)
    own, anothers = (signers.sign(signers.keys[2], Resignation(n, to_bot=True)) for n in (2, 0))
    signers.ledger.append(change(signers, [0, 1, 2], resignations=(own,)))
    for void in own, anothers:
        with pytest.raises(Illegal, match="for no seat"):
            signers.ledger.append(change(signers, [0, 1, 2], resignations=(void,)))


@pytest.mark.parametrize("players", [2, 3])
def test_a_handover_proves_nothing_in_a_game_of_two(players):
    signers = Signers(players)
    quoted = signers.sign(signers.keys[1], Confirmation(1)), handover(signers, 1, epoch=1)
    assert proofs.holds(signers.ledger.at, signers.state, Proof(quoted)) == (players > 2)

"""Both verifiers agree on which proofs hold. Cy is the one accused."""

import pytest

from tests.spec.board import YARD
from tests.spec.handmade import (
    ANN,
    BOB,
    BY_KEY,
    CY,
    ELSEWHERE,
    PLAYERS,
    Writer,
    is_dealt,
    proof,
    start_at,
    step,
)

ALL = [ANN, BOB, CY]


def undealt():
    return Writer(ALL)


def dealt():
    return undealt().play_until(is_dealt)


def dealt_with_cy_away():
    writer = dealt()
    return writer.add(writer.change([ANN, BOB]))


def dealt_before_cy_returned():
    writer = undealt()
    writer.add(writer.change([ANN, BOB])).play_until(is_dealt)
    return writer.add(writer.change(ALL))


def choosing(timer=0):
    start = start_at([(YARD, 1), (YARD, 1), (3, 7), ()], turn=2, die=2)
    return Writer(ALL, {"pieces": 2}, start=start, timer=timer)


def timed():
    return choosing(timer=15)


def after_choosing():
    writer = choosing()
    return writer.add(writer.change(ALL)).play_until(is_dealt)


def at_first(writer, *claim, epoch=0):
    return writer.say(CY, *claim, epoch=epoch, head=writer.log.charter.game)


def other_deal(writer, **where):
    return writer.deal(CY, commitment=CY.commit(9, 9), **where)


def endorsement(writer, number, player=CY, **where):
    return writer.say(player, "endorsement", bytes([number]) * 32, **where)


def going_back(writer, epoch=6, log_epoch=5, log_length=9, **fields):
    """A confirmation for epoch 5 and length 10, and a handover."""
    handover = writer.handover(CY, epoch, log_epoch=log_epoch, log_length=log_length, **fields)
    return [writer.say(CY, "confirmation", 10, epoch=5, head=ELSEWHERE), handover]


def reveal(writer, value=None, box_secret=None):
    right_value, right_box_secret = writer.secrets(CY)
    return writer.say(CY, "reveal", value or right_value, box_secret or right_box_secret)


def accusing_cy(writer, *statements, box_secrets=()):
    present = [player for player in writer.present if player is not CY]
    return writer.change(present, exits=[CY], proofs=[proof(*statements, box_secrets=box_secrets)])


PROOFS = {
    "two deals": (undealt, lambda w: [w.deal(CY), other_deal(w)]),
    "two deals elsewhere": (
        undealt,
        lambda w: [w.deal(CY, epoch=7, head=ELSEWHERE), other_deal(w, epoch=7, head=ELSEWHERE)],
    ),
    "two moves": (choosing, lambda w: [w.say(CY, *w.move(min)), w.say(CY, *w.move(max))]),
    "a move and a pass": (timed, lambda w: [w.say(CY, *w.move()), w.say(CY, "pass")]),
    "two endorsements": (undealt, lambda w: [endorsement(w, 1), endorsement(w, 2, head=ELSEWHERE)]),
    "a shorter log": (undealt, going_back),
    "the handover first": (undealt, lambda w: going_back(w)[::-1]),
    "a longer log of an earlier epoch": (undealt, lambda w: going_back(w, 6, 4, 99)),
    "a deal without a box": (undealt, lambda w: [w.deal(CY, boxes=[])]),
    "an unsound box key": (undealt, lambda w: [w.deal(CY, commitment=[bytes(32)] * 2)]),
    "a deal in a dealt draw": (dealt, lambda w: [w.deal(CY)]),
    "a deal at a choice": (choosing, lambda w: [w.say(CY, "deal", [ELSEWHERE], CY.commit())]),
    "an early confirmation": (undealt, lambda w: [w.say(CY, "confirmation", 0)]),
    "a confirmation at a choice": (choosing, lambda w: [w.say(CY, "confirmation", 0)]),
    "a wrong length": (dealt, lambda w: [w.say(CY, "confirmation", 2)]),
    "a confirmation while away": (dealt_with_cy_away, lambda w: [w.say(CY, "confirmation", 2)]),
    "an early reveal": (undealt, lambda w: [reveal(w)]),
    "a false value": (dealt, lambda w: [reveal(w, value=ELSEWHERE)]),
    "a false box secret": (dealt, lambda w: [reveal(w, box_secret=ELSEWHERE)]),
    "a reveal while away": (dealt_with_cy_away, lambda w: [reveal(w)]),
    "an illegal move": (choosing, lambda w: [w.say(CY, "move", 4, 7)]),
    "an untimed pass": (choosing, lambda w: [w.say(CY, "pass")]),
    "an illegal move, long ago": (after_choosing, lambda w: [at_first(w, "move", 4, 7)]),
}
NO_PROOFS = {
    "one deal twice": (undealt, lambda w: [w.deal(CY)] * 2),
    "deals of two players": (undealt, lambda w: [w.deal(CY), w.deal(BOB)]),
    "deals of two epochs": (undealt, lambda w: [w.deal(CY), other_deal(w, epoch=1)]),
    "deals for two heads": (undealt, lambda w: [w.deal(CY), other_deal(w, head=ELSEWHERE)]),
    "a deal and a pass": (undealt, lambda w: [w.deal(CY), w.say(CY, "pass")]),
    "passes for two heads": (
        timed,
        lambda w: [w.say(CY, "pass", head=h) for h in (None, ELSEWHERE)],
    ),
    "endorsements of two epochs": (undealt, lambda w: [endorsement(w, n, epoch=n) for n in (1, 2)]),
    "two confirmations": (dealt, lambda w: [w.say(CY, "confirmation", n) for n in (1, 2)]),
    "two reveals": (dealt, lambda w: [reveal(w), reveal(w, value=ELSEWHERE)]),
    "two handovers": (undealt, lambda w: [w.handover(CY, 1, log_length=n) for n in (0, 1)]),
    "a handover that forgot": (undealt, lambda w: going_back(w, forgot=True)),
    "a handover for that epoch": (undealt, lambda w: going_back(w, epoch=5, log_epoch=4)),
    "the same log": (undealt, lambda w: going_back(w, log_length=10)),
    "a shorter log of a later epoch": (undealt, lambda w: going_back(w, 7, 6, 1)),
    "a legal deal": (undealt, lambda w: [w.deal(CY)]),
    "a legal confirmation": (dealt, lambda w: [w.say(CY, "confirmation", 1)]),
    "a legal reveal": (dealt, lambda w: [reveal(w)]),
    "no dealer confirms": (dealt_before_cy_returned, lambda w: [w.say(CY, "confirmation", 3)]),
    "no dealer reveals": (dealt_before_cy_returned, lambda w: [reveal(w)]),
    "a legal move": (choosing, lambda w: [w.say(CY, *w.move())]),
    "a timed pass": (timed, lambda w: [w.say(CY, "pass")]),
    "a legal move, long ago": (after_choosing, lambda w: [at_first(w, "move", 4, 6)]),
    "a stale epoch": (after_choosing, lambda w: [at_first(w, "move", 4, 7, epoch=1)]),
    "an unknown head": (undealt, lambda w: [w.say(CY, "pass", head=ELSEWHERE)]),
    "one endorsement": (undealt, lambda w: [endorsement(w, 1)]),
    "one handover": (undealt, lambda w: [w.handover(CY, 0)]),
}


@pytest.mark.parametrize(("begin", "quote"), PROOFS.values(), ids=PROOFS)
def test_a_proof_holds(begin, quote, judge):
    writer = begin()
    assert judge(writer.file(accusing_cy(writer, *quote(writer)))).cheats == ["Cy"]


@pytest.mark.parametrize(("begin", "quote"), NO_PROOFS.values(), ids=NO_PROOFS)
def test_a_proof_does_not_hold(begin, quote, assert_refused):
    writer = begin()
    assert_refused(writer, accusing_cy(writer, *quote(writer)), "proves nothing")


@pytest.mark.parametrize(
    ("quote", "complaint"),
    [
        (lambda w: [], "malformed"),
        (lambda w: [endorsement(w, n) for n in range(3)], "malformed"),
        (lambda w: [w.say(CY, "move", 4)], "malformed"),
        (lambda w: [w.say(CY, "seal")], "out of place"),
        (lambda w: [w.say(CY, "pass", game=ELSEWHERE)], "another game"),
        (lambda w: [[w.say(CY, "pass")[0], bytes(64)]], "false signature"),
        (lambda w: going_back(w, deals=[[w.deal(CY)[0], bytes(64)]]), "false signature"),
    ],
    ids=["none", "three", "no target", "a seal", "another game", "forged", "a forged deal within"],
)
def test_refuses_a_proof_that_quotes_what_it_may_not(quote, complaint, assert_refused):
    writer = undealt()
    assert_refused(writer, accusing_cy(writer, *quote(writer)), complaint)


def secrets_of_group(writer, index=0):
    return [[key, writer.secrets(BY_KEY[key])[1]] for key in writer.draw.groups(CY.key)[index]]


def deal_with_a_false_box(writer, index=0, **fields):
    boxes = writer.boxes(CY)
    boxes[index] = ELSEWHERE
    return writer.deal(CY, boxes=boxes, **fields)


@pytest.mark.parametrize(("members", "index"), [(3, 0), (4, 0), (5, 1), (5, 3), (6, 1), (6, 4)])
def test_a_false_box_in_the_log_is_a_proof(members, index, judge_ahead):
    writer = Writer(PLAYERS[:members])
    deals, box_secrets = writer.deals(), secrets_of_group(writer, index)
    deals[2] = deal_with_a_false_box(writer, index)
    writer.add(step(*deals))
    writer.add(accusing_cy(writer, deals[2], box_secrets=box_secrets))
    assert judge_ahead(writer).cheats == ["Cy"]


@pytest.mark.parametrize(("members", "index"), [(3, 0), (4, 0), (5, 1), (5, 2), (6, 1), (6, 3)])
def test_a_true_box_is_no_proof(members, index, assert_refused):
    writer = Writer(PLAYERS[:members])
    # Where there are several boxes, the last one is false. Its group is not the one that is listed.
    deal = deal_with_a_false_box(writer, -1) if members > 4 else writer.deal(CY)
    change = accusing_cy(writer, deal, box_secrets=secrets_of_group(writer, index))
    assert_refused(writer, change, "proves nothing")


@pytest.mark.parametrize("is_false", [False, True])
def test_an_away_member_has_the_box_key_of_its_first_recorded_deal(is_false, assert_refused, judge):
    writer = Writer(PLAYERS[:4])
    present, di = ALL, PLAYERS[3]
    deals = [writer.deal(di), writer.deal(di, commitment=di.commit(9, 9))]
    resignations = [writer.resignation(ANN, 0)]  # It abandons the draw.
    writer.add(writer.change(present, handing={ANN: {"deals": deals}}, resignations=resignations))
    assert writer.draw.commitments[di.key] == di.commit(0, 1)
    deal = deal_with_a_false_box(writer) if is_false else writer.deal(CY)
    change = accusing_cy(writer, deal, box_secrets=secrets_of_group(writer))
    if is_false:
        assert judge(writer.file(change)).cheats == ["Cy"]
    else:
        assert_refused(writer, change, "proves nothing")


BAD_OPENINGS = {
    "no secrets": (lambda w: [deal_with_a_false_box(w)], lambda s: []),
    "too few secrets": (lambda w: [deal_with_a_false_box(w)], lambda s: s[:1]),
    "secrets out of order": (lambda w: [deal_with_a_false_box(w)], lambda s: s[::-1]),
    "a false secret": (lambda w: [w.deal(CY)], lambda s: [s[0], [BOB.key, ELSEWHERE]]),
    "a stale deal": (lambda w: [deal_with_a_false_box(w, epoch=1)], list),
    "an illegal deal": (lambda w: [deal_with_a_false_box(w, commitment=[bytes(32)] * 2)], list),
    "an illegal pass": (lambda w: [w.say(CY, "pass")], list),
    "a conflict": (lambda w: [w.deal(CY), other_deal(w)], list),
}


@pytest.mark.parametrize(("quote", "spoil"), BAD_OPENINGS.values(), ids=BAD_OPENINGS)
def test_box_secrets_must_open_a_legal_deal(quote, spoil, assert_refused):
    writer = undealt()
    change = accusing_cy(writer, *quote(writer), box_secrets=spoil(secrets_of_group(writer)))
    assert_refused(writer, change, "proves nothing")


def test_box_secrets_prove_nothing_against_a_legal_confirmation(assert_refused):
    writer = dealt()
    confirmation = writer.say(CY, "confirmation", 1)
    change = accusing_cy(writer, confirmation, box_secrets=secrets_of_group(writer))
    assert_refused(writer, change, "proves nothing")


def test_a_handover_proves_nothing_in_a_game_of_two(assert_refused):
    writer = Writer([ANN, CY])
    assert_refused(writer, accusing_cy(writer, *going_back(writer)), "proves nothing")

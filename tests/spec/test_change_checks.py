"""Both verifiers make each check of What a verifier checks, and no more than these."""

import pytest

from tests.spec.handmade import (
    ANN,
    BOB,
    CY,
    DI,
    ED,
    ELSEWHERE,
    FLO,
    PLAYERS,
    Writer,
    forged,
    is_dealt,
    is_undealt,
    proof,
    step,
)
from tests.spec.signing import hash_of

ALL, TWO = [ANN, BOB, CY], [ANN, BOB]
FORGOT = {"forgot": True}


def trio():
    """Its log is in epoch 1, and has steps in both epochs."""
    writer = Writer(ALL).play_until(is_undealt)
    return writer.add(writer.change(ALL)).play_until(is_dealt).play_until(is_undealt)


def head_at(writer, length):
    return {"head": list(writer.log.history)[length], "log_length": length}


def anns(writer, **handover):
    return writer.change(ALL, handing={ANN: handover})


def with_cys_endorsement(writer, make):
    _, (proposal, *endorsements) = writer.change(ALL, epoch=2)
    return step(proposal, *endorsements[:-1], make(hash_of(proposal)))


def reordered(change, *order):
    return step(*(change[1][index] for index in order))


def rivals(writer, player):
    return proof(*(writer.say(player, "endorsement", bytes([n]) * 32) for n in (1, 2)))


def illegal(writer, player):
    return proof(writer.say(player, "pass"))


def without_cy(writer, **fields):
    return writer.change(TWO, exits=[CY], **fields)


def ann_alone(writer, exits=(BOB, CY), **where):
    leaves = [writer.leave(BOB), writer.leave(CY, **where)][: len(exits)]
    return writer.change([ANN], exits=exits, leaves=leaves)


def resigning(writer, player, *colours, to_bot=False):
    resignations = [writer.resignation(player, colour, to_bot) for colour in colours]
    return writer.change(writer.present, resignations=resignations)


NOT_CONTINUED = "does not continue"
REFUSED = {
    "an endorsement is missing": (lambda w: reordered(w.change(ALL), 0, 1, 2), "not endorsed"),
    "endorsements out of order": (lambda w: reordered(w.change(ALL), 0, 2, 1, 3), "not endorsed"),
    "the proposal comes second": (lambda w: reordered(w.change(ALL), 1, 0, 2, 3), "another epoch"),
    "another proposal endorsed": (
        lambda w: with_cys_endorsement(w, lambda _: w.say(CY, "endorsement", ELSEWHERE, epoch=2)),
        "not an endorsement",
    ),
    "endorsed for another epoch": (
        lambda w: with_cys_endorsement(w, lambda p: w.say(CY, "endorsement", p, epoch=3)),
        "not an endorsement",
    ),
    "endorsed at another head": (
        lambda w: with_cys_endorsement(
            w, lambda p: w.say(CY, "endorsement", p, epoch=2, head=ELSEWHERE)
        ),
        "another head",
    ),
    "a number for a motion": (lambda w: w.change(ALL, motion=0), "malformed"),
    "a quoted deal is forged": (lambda w: anns(w, deals=[forged(w.deal(BOB))]), "false signature"),
    "a quoted deal is of another game": (
        lambda w: anns(w, deals=[w.deal(BOB, game=ELSEWHERE)]),
        "another game",
    ),
    "a pass for a deal": (lambda w: anns(w, deals=[w.say(BOB, "pass")]), "out of place"),
    "a pass for a leave": (lambda w: without_cy(w, leaves=[w.say(CY, "pass")]), "out of place"),
    "a forged leave": (lambda w: without_cy(w, leaves=[forged(w.leave(CY))]), "false signature"),
    "a leave for a resignation": (lambda w: w.change(ALL, resignations=[w.leave(CY)]), "of place"),
    "a stranger resigns": (lambda w: w.change(ALL, resignations=[w.resignation(DI, 0)]), "strange"),
    "1: the same epoch": (lambda w: w.change(ALL, epoch=1), "does not rise"),
    "1: another proposer": (lambda w: w.change(ALL, epoch=2, by=ANN), "wrong proposer"),
    "1: an absent proposer": (lambda w: w.change(TWO, epoch=2), "will not be present"),
    "2: a handover's epoch": (lambda w: anns(w, epoch=5), "for another epoch"),
    "2: an unsound box key": (lambda w: anns(w, commitment=[bytes(32)] * 2), "unsound"),
    "2: handovers out of order": (lambda w: w.change([BOB, ANN]), "bad handovers"),
    "2: a handover twice": (lambda w: w.change([ANN, ANN]), "bad handovers"),
    "2: present and out": (lambda w: w.change(ALL, exits=[CY]), "bad handovers"),
    "2: an exit twice": (lambda w: w.change(TWO, exits=[CY, CY]), "two exits"),
    "2: a stranger exits": (lambda w: w.change(ALL, exits=[DI]), "exit of no member"),
    "2: the host exits": (lambda w: without_cy(w, host=CY.key), "host is no member"),
    "2: a stranger is host": (lambda w: w.change(ALL, host=DI.key), "host is no member"),
    "3: a later epoch": (lambda w: anns(w, log_epoch=2), NOT_CONTINUED),
    "3: an unknown head": (lambda w: anns(w, head=ELSEWHERE), NOT_CONTINUED),
    "3: a head of another epoch": (lambda w: anns(w, **head_at(w, 0)), NOT_CONTINUED),
    "3: too low a length": (lambda w: anns(w, log_length=w.log.length - 1), NOT_CONTINUED),
    "3: too high a length": (lambda w: anns(w, log_length=w.log.length + 1), NOT_CONTINUED),
    "3: a longer log, with a conflict": (
        lambda w: without_cy(
            w, proofs=[rivals(w, CY)], handing={ANN: {"log_length": w.log.length + 1}}
        ),
        NOT_CONTINUED,
    ),
    "3: an unknown head, with another proof": (
        lambda w: without_cy(w, proofs=[illegal(w, CY)], handing={ANN: {"head": ELSEWHERE}}),
        NOT_CONTINUED,
    ),
    "4: two proofs": (lambda w: without_cy(w, proofs=[rivals(w, CY), illegal(w, CY)]), "two proof"),
    "4: a cheat stays": (lambda w: w.change(TWO, proofs=[illegal(w, CY)]), "cheat stays"),
    "4: a leaver stays": (lambda w: w.change(TWO, leaves=[w.leave(CY)]), "leaver stays"),
    "4: another's seat is resigned": (lambda w: resigning(w, CY, 0), "not its author's"),
    "4: no seat is resigned": (lambda w: resigning(w, CY, 9), "not its author's"),
    "4: a bad second resignation": (lambda w: resigning(w, CY, 2, 0), "not its author's"),
    "5: one of three": (lambda w: w.change([ANN]), "no quorum"),
    "5: no consent": (lambda w: w.change([ANN], exits=[BOB, CY]), "no quorum"),
    "5: a leave from a later epoch": (lambda w: ann_alone(w, epoch=2), "no quorum"),
    "5: a leave from another head": (lambda w: ann_alone(w, head=ELSEWHERE), "no quorum"),
    "5: unwitnessed, with one away": (
        lambda w: w.change([ANN], exits=[BOB], unwitnessed=True),
        "leaves someone away",
    ),
    "6: one of two forgot": (lambda w: w.change(TWO, handing={ANN: FORGOT}), "too few remember"),
    "6: an exit without consent": (lambda w: without_cy(w, handing={ANN: FORGOT}), "few remember"),
}
ACCEPTED = {
    "nothing changes": lambda w: w.change(ALL),
    "1: a far epoch": lambda w: w.change(ALL, epoch=2**53 - 1),
    "2: an away host": lambda w: w.change(TWO, host=CY.key),
    "3: an earlier epoch": lambda w: anns(w, log_epoch=0, log_length=999, head=ELSEWHERE),
    "3: an earlier head": lambda w: anns(w, **head_at(w, w.log.length - 1)),
    "3: an unknown head, with a conflict": lambda w: without_cy(
        w, proofs=[rivals(w, CY)], handing={ANN: {"head": ELSEWHERE}}
    ),
    "4: a leave twice": lambda w: without_cy(w, leaves=[w.leave(CY)] * 2),
    "4: a resignation": lambda w: resigning(w, CY, 2),
    "4: a resignation twice": lambda w: resigning(w, CY, 2, 2),
    "4: a resignation by one who exits": lambda w: without_cy(
        w, resignations=[w.resignation(CY, 2)]
    ),
    "5: a majority, with a stray leave": lambda w: without_cy(
        w, leaves=[w.leave(CY, epoch=9, head=ELSEWHERE)]
    ),
    "5: by leaves": ann_alone,
    "5: by an old leave": lambda w: ann_alone(w, epoch=0, head=w.log.charter.game),
    "5: by proofs": lambda w: w.change(
        [ANN], exits=[CY, BOB], proofs=[rivals(w, CY), illegal(w, BOB)]
    ),
    "5: unwitnessed": lambda w: w.change([ANN], exits=[BOB, CY], to_bot=True, unwitnessed=True),
    "6: one of three forgot": lambda w: anns(w, **FORGOT),
    "6: all forgot": lambda w: w.change(ALL, handing=dict.fromkeys(ALL, FORGOT)),
    "6: the third leaves": lambda w: without_cy(w, leaves=[w.leave(CY)], handing={ANN: FORGOT}),
    "6: unwitnessed": lambda w: without_cy(w, unwitnessed=True, handing={ANN: FORGOT}),
}


@pytest.mark.parametrize(("forge", "complaint"), REFUSED.values(), ids=REFUSED)
def test_refuses_a_change(forge, complaint, assert_refused):
    writer = trio()
    assert_refused(writer, forge(writer), complaint)


@pytest.mark.parametrize("make", ACCEPTED.values(), ids=ACCEPTED)
def test_accepts_a_change(make, judge_ahead):
    writer = trio()
    judge_ahead(writer.add(make(writer)))


def test_a_player_who_has_left_can_neither_return_nor_exit_again(assert_refused):
    writer = trio()
    writer.add(without_cy(writer))
    assert_refused(writer, writer.change(ALL), "bad handovers")
    assert_refused(writer, without_cy(writer), "exit of no member")


@pytest.mark.parametrize(
    ("to_bot", "complaint"), [(False, "out of the race"), (True, "not its author's")]
)
def test_a_seat_cannot_be_resigned_again_in_a_later_change(to_bot, complaint, assert_refused):
    writer = trio()
    writer.add(resigning(writer, CY, 2, to_bot=to_bot))
    assert_refused(writer, resigning(writer, CY, 2), complaint)


def test_nobody_resigns_once_the_game_is_over(assert_refused):
    writer = Writer(TWO)
    writer.add(resigning(writer, BOB, 1))
    assert_refused(writer, resigning(writer, ANN, 0), "out of the race")


def test_a_second_colour_is_no_seat_to_resign(assert_refused):
    writer = Writer(TWO, {"two_colours": True})
    assert_refused(writer, resigning(writer, ANN, 2), "not its author's")


def leaving(writer, present, leavers, **fields):
    leaves = list(map(writer.leave, leavers))
    return writer.change(present, exits=leavers, leaves=leaves, to_bot=True, **fields)


def test_a_quorum_by_consent_sets_nobody_away(assert_refused):
    writer = Writer([ANN, BOB, CY, DI])
    assert_refused(writer, leaving(writer, TWO, [DI]), "no quorum")


def test_a_quorum_by_consent_is_more_than_half_of_those_who_remain(assert_refused):
    writer = trio()
    writer.add(writer.change(TWO))
    assert_refused(writer, leaving(writer, [ANN], [BOB]), "no quorum")


def after_di_left():
    writer = Writer([ANN, BOB, CY, DI])
    return writer.add(leaving(writer, ALL, [DI]))


def test_a_player_who_has_left_counts_until_a_head_is_settled(assert_refused, judge):
    writer = after_di_left()
    assert_refused(writer, writer.change(TWO), "no quorum")
    writer.play_until(is_dealt)
    judge(writer.file(writer.change(TWO)))


@pytest.mark.parametrize("recorded", [[ANN], ALL], ids=str)
def test_deals_that_a_change_records_settle_no_head(recorded, assert_refused):
    writer = after_di_left()
    writer.add(anns(writer, deals=list(map(writer.deal, recorded)))).play_until(is_dealt)
    assert_refused(writer, writer.change(TWO), "no quorum")


def test_deals_settle_no_head_if_someone_present_is_no_dealer(assert_refused):
    writer = Writer([ANN, BOB, CY, DI, ED, FLO])
    writer.add(leaving(writer, [ANN, BOB, CY, DI], [FLO]))
    writer.add(writer.change([ANN, BOB, CY, DI, ED])).play_until(is_dealt)
    assert_refused(writer, writer.change(ALL), "no quorum")


def test_only_the_remaining_count_after_an_unwitnessed_change(judge):
    writer = Writer([ANN, BOB, CY, DI])
    writer.add(writer.change(ALL, exits=[DI], unwitnessed=True))
    assert judge(writer.file(writer.change(TWO))).unwitnessed


@pytest.mark.parametrize(("others", "unwitnessed"), [([BOB], False), ([BOB, CY], True)])
def test_only_one_of_two_may_seal_alone_and_stay_witnessed(others, unwitnessed, judge):
    writer = Writer([ANN, *others])
    resignations = [writer.resignation(p, colour) for colour, p in enumerate(others, 1)]
    writer.add(writer.change([ANN, *others], resignations=resignations))
    writer.add(writer.change([ANN], exits=others, unwitnessed=True))
    assert judge(writer.file(writer.end())).unwitnessed == unwitnessed


def test_one_of_two_who_ends_the_game_alone_is_unwitnessed(judge):
    writer = Writer(TWO)
    assert judge(writer.file(writer.change([ANN], exits=[BOB], unwitnessed=True))).unwitnessed


def test_the_last_player_finishes_a_log_without_a_majority(judge):
    writer = trio()
    writer.add(ann_alone(writer))
    result = judge(writer.file(writer.end()))
    assert (result.finished, result.unwitnessed) == (True, False)


def test_check_6_is_only_for_a_change_with_a_marked_handover(assert_refused, judge):
    writer = Writer([ANN, BOB, CY, DI, ED])
    writer.add(writer.change([ANN, BOB, CY, DI]))
    judge(writer.file(leaving(writer, TWO, [CY, DI])))
    assert_refused(writer, leaving(writer, TWO, [CY, DI], handing={ANN: FORGOT}), "few remember")


def test_unmarked_handovers_from_just_half_are_enough(judge):
    writer = Writer([ANN, BOB, CY, DI])
    judge(writer.file(writer.change(ALL, handing={ANN: FORGOT})))


def test_check_6_takes_half_of_the_counted(assert_refused, judge):
    writer = Writer(PLAYERS)
    writer.add(leaving(writer, [ANN, BOB, CY, DI, ED], [FLO]))
    present = [BOB, CY, DI, ED]
    judge(writer.file(writer.change(present, handing={BOB: FORGOT})))
    two_forgot = writer.change(present, handing={BOB: FORGOT, CY: FORGOT})
    assert_refused(writer, two_forgot, "too few remember")


def test_check_6_counts_a_player_who_has_left_until_a_head_is_settled(assert_refused, judge):
    # Two unmarked handovers are half of the four members, but not of the five who are counted.
    writer = Writer([ANN, BOB, CY, DI, ED])
    writer.add(leaving(writer, [ANN, BOB, CY, DI], [ED]))
    assert_refused(writer, writer.change(ALL, handing={ANN: FORGOT}), "too few remember")
    writer.play_until(is_dealt)
    judge(writer.file(writer.change(ALL, handing={ANN: FORGOT})))


@pytest.mark.parametrize(
    ("forge", "complaint"),
    [
        (without_cy, "an exit while"),
        (lambda w: leaving(w, TWO, [CY]), "an exit while"),
        (lambda w: w.change(ALL, resignations=[w.resignation(CY, 2)]), "a resignation while"),
    ],
    ids=["a kick", "a leave", "a resignation"],
)
def test_nobody_gives_up_while_the_draw_is_dealt(forge, complaint, assert_refused):
    writer = trio().play_until(is_dealt)
    assert_refused(writer, forge(writer), complaint)


@pytest.mark.parametrize(
    "make",
    [
        lambda w: without_cy(
            w, proofs=[illegal(w, CY)], resignations=[w.resignation(BOB, 1, True)]
        ),
        lambda w: without_cy(w, unwitnessed=True),
        lambda w: leaving(w, [ANN], [BOB, CY]),
    ],
    ids=["a proof", "unwitnessed", "one member is left"],
)
def test_an_exempt_change_abandons_a_dealt_draw(make, judge_ahead):
    writer = trio().play_until(is_dealt)
    number = writer.draw.number
    writer.add(make(writer))
    assert (writer.draw.number, writer.draw.is_dealt) == (number + 1, False)
    judge_ahead(writer)

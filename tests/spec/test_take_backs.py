"""Both verifiers agree on take-backs, and on the consent that every motion needs."""

import pytest

from tests.spec.board import YARD
from tests.spec.handmade import (
    ANN,
    BOB,
    CY,
    ELSEWHERE,
    ZOE,
    Writer,
    chooses,
    forged,
    is_dealt,
    start_at,
    step,
)
from tests.spec.ludo import FACES
from tests.spec.signing import hash_of

ALL, TWO = [ANN, BOB, CY], [ANN, BOB]
SEATS = [*ALL, "Botho"]


def table(options=None, red=(3, 7), die=2, sixes=0, timer=0, **fields):
    """Ann has a die showing, and every move of a person is a choice."""
    start = start_at([red, (1, 5), (1, 5), (1, 5)], die=die, sixes=sixes, **fields)
    return Writer(
        SEATS, {"pieces": 2, **(options or {})}, start=start, auto_move=False, timer=timer
    )


def after_a_choice(writer, player=ANN, choose=max):
    writer.play_until(chooses(player))
    return writer.add(writer.next_step(choose))


def position_of(writer):
    game = writer.game.fork()
    return game.position.pieces, game.bags, game.turn, game.die, game.sixes, game.ranking


def anns(writer, **fields):
    return writer.carrying(writer.take_back(ANN), **fields)


def with_bobs_yes_to(writer, *hashes):
    return anns(writer, handing={BOB: {"agreed": hashes}})


def with_bobs_handover(writer, make):
    motion = writer.take_back(ANN)
    yes = {"epoch": writer.next_epoch(ALL), "agreed": [hash_of(motion)]}
    handovers = [writer.handover(ANN, **yes), make(yes), writer.handover(CY, **yes)]
    return writer.carrying(motion, handovers=handovers)


def with_a_yes_written_in(writer):
    """Bob's signature is on a handover that agrees to nothing."""

    def make(yes):
        return [writer.handover(BOB, **yes)[0], writer.handover(BOB, yes["epoch"])[1]]

    return with_bobs_handover(writer, make)


def another_nonce(writer):
    return writer.say(ANN, "take-back", ELSEWHERE, head=writer.log.charter.game)


NO_YES, NOT_TOPMOST = "without everyone's yes", "topmost standing choice"
REFUSED = {
    "Bob agrees to nothing": (with_bobs_yes_to, NO_YES),
    "Bob agrees to another": (lambda w: with_bobs_yes_to(w, hash_of(another_nonce(w))), NO_YES),
    "its author does not agree": (lambda w: anns(w, handing={ANN: {"agreed": []}}), NO_YES),
    "Cy is set away": (lambda w: anns(w, present=TWO), NO_YES),
    "a yes is written in": (with_a_yes_written_in, "false signature"),
    "Ann says yes for Bob": (
        lambda w: with_bobs_handover(w, lambda yes: w.handover(ANN, **yes)),
        "not endorsed",
    ),
    "a yes for another epoch": (lambda w: anns(w, handing={BOB: {"epoch": 9}}), "another epoch"),
    "seven hashes": (lambda w: with_bobs_yes_to(w, *[hash_of(w.take_back(ANN))] * 7), "malformed"),
    "Cy exits": (lambda w: anns(w, present=TWO, exits=[CY], leaves=[w.leave(CY)]), "an exit"),
    "Cy resigns": (lambda w: anns(w, resignations=[w.resignation(CY, 2)]), "a resignation"),
    "unwitnessed": (lambda w: anns(w, unwitnessed=True), "unwitnessed"),
    "a forged motion": (lambda w: w.carrying(forged(w.take_back(ANN))), "false signature"),
    "of another game": (lambda w: w.carrying(w.take_back(ANN, game=ELSEWHERE)), "another game"),
    "a pass for a motion": (lambda w: w.carrying(w.say(ANN, "pass")), "out of place"),
    "a motion for a leave": (lambda w: w.change(ALL, leaves=[w.sit(ZOE, 3)]), "out of place"),
    "a motion for a step": (lambda w: step(w.take_back(ANN, w.log.head)), "neither deals"),
    "by a stranger": (lambda w: w.carrying(w.take_back(ZOE, w.log.charter.game)), "stranger"),
    "of another's choice": (
        lambda w: w.carrying(w.take_back(BOB, w.log.charter.game)),
        NOT_TOPMOST,
    ),
    "the head after the choice": (lambda w: w.carrying(w.take_back(ANN, w.log.head)), NOT_TOPMOST),
    "an unknown head": (lambda w: w.carrying(w.take_back(ANN, ELSEWHERE)), NOT_TOPMOST),
}
ACCEPTED = {
    "a plain one": anns,
    "any epoch": lambda w: w.carrying(w.take_back(ANN, epoch=2**53 - 1)),
    "six hashes": lambda w: with_bobs_yes_to(w, *[ELSEWHERE] * 5, hash_of(w.take_back(ANN))),
    "a new host": lambda w: anns(w, host=CY.key),
    "all forgot": lambda w: anns(w, handing={player: {"forgot": True} for player in ALL}),
    "all deals are quoted": lambda w: anns(w, handing={BOB: {"deals": w.deals()}}),
}


@pytest.mark.parametrize(("forge", "complaint"), REFUSED.values(), ids=REFUSED)
def test_refuses_a_take_back(forge, complaint, assert_refused):
    writer = after_a_choice(table())
    assert_refused(writer, forge(writer), complaint)


@pytest.mark.parametrize("make", ACCEPTED.values(), ids=ACCEPTED)
def test_accepts_a_take_back_of_the_die_that_a_start_shows(make, judge_ahead):
    writer = after_a_choice(table())
    writer.add(make(writer))
    assert position_of(writer) == position_of(table()) and not writer.draw
    judge_ahead(writer)


def test_a_yes_without_a_motion_does_nothing(judge_ahead):
    writer = after_a_choice(table())
    yes = {"agreed": [hash_of(writer.take_back(ANN))]}
    writer.add(writer.change(ALL, handing=dict.fromkeys(ALL, yes)))
    assert writer.draw.number == 1
    judge_ahead(writer)


def test_a_member_who_is_away_must_return_for_it(assert_refused, judge_ahead):
    writer = after_a_choice(table())
    writer.add(writer.change(TWO))
    assert_refused(writer, anns(writer, present=TWO), NO_YES)
    judge_ahead(writer.add(anns(writer)))


def test_it_waits_while_the_draw_is_dealt(assert_refused, judge_ahead):
    writer = after_a_choice(table()).play_until(is_dealt)
    assert_refused(writer, anns(writer), "while the draw is dealt")
    writer.add(writer.run())
    judge_ahead(writer.add(anns(writer)))


@pytest.mark.parametrize("dice", ["uniform", "balanced"])
def test_choices_are_taken_back_one_by_one_across_those_of_others(
    dice, assert_refused, judge_ahead
):
    writer, positions = table({"dice": dice}), []
    while len(positions) < 4 or writer.decider is not CY:
        if writer.decider is ANN:
            positions.append(position_of(writer))
        writer.add(writer.next_step())
    rolls = writer.table.rolls
    too_deep = writer.take_back(ANN, writer.log.charter.game)
    assert_refused(writer, writer.carrying(too_deep), NOT_TOPMOST)
    while positions:
        writer.carry(writer.take_back(ANN))
        assert position_of(writer) == positions.pop() and writer.table.rolls == rolls
    assert_refused(writer, anns(writer), NOT_TOPMOST)
    assert list(judge_ahead(writer).dice) == list(range(2, writer.table.rolls + 1))


def test_a_bag_that_was_refilled_holds_its_last_face_again(judge_ahead):
    writer = after_a_choice(table({"dice": "balanced"}, bags=[[4], [3], FACES, FACES]))
    writer.play_until(lambda w: len(w.game.bags[1]) > 1 and w.decider)
    while writer.log.choices:
        writer.add(anns(writer))
    assert writer.game.bags[1] == [3]
    judge_ahead(writer)


def test_a_motion_works_once_though_the_same_move_is_made_again(assert_refused, judge_ahead):
    writer = after_a_choice(table())
    motion = writer.take_back(ANN)
    after_a_choice(writer.carry(motion))
    assert_refused(writer, writer.carrying(motion), NOT_TOPMOST)
    judge_ahead(after_a_choice(writer.add(anns(writer)), choose=min))


def test_the_choices_above_it_leave_the_stack(assert_refused):
    writer = after_a_choice(after_a_choice(table()), BOB)
    bobs = writer.take_back(BOB)
    writer.add(anns(writer))
    assert_refused(writer, writer.carrying(bobs), NOT_TOPMOST)


def test_a_pass_is_no_standing_choice_but_is_undone_with_one(assert_refused, judge_ahead):
    writer = after_a_choice(table(timer=15)).play_until(chooses(BOB))
    bobs = writer.take_back(BOB, writer.log.head)
    writer.add(step(writer.say(BOB, "pass")))
    assert_refused(writer, writer.carrying(bobs), NOT_TOPMOST)
    judge_ahead(writer.add(anns(writer)))


def test_a_stand_in_is_no_standing_choice_but_is_undone_with_one(assert_refused, judge_ahead):
    writer = after_a_choice(table()).play_until(chooses(CY))
    writer.add(writer.change(TWO))
    cys = writer.take_back(CY, writer.log.head)
    writer.add(writer.stand_in())
    assert_refused(writer, writer.carrying(cys), NOT_TOPMOST)
    judge_ahead(writer.add(anns(writer)))


@pytest.mark.parametrize(
    "make",
    [
        lambda w: w.change(TWO, exits=[CY], to_bot=True),
        lambda w: w.change(ALL, resignations=[w.resignation(CY, 2, to_bot=True)]),
        lambda w: w.carrying(w.sit(ZOE, 3)),
        lambda w: w.carrying(w.sit(BOB, 3, "Bobby")),
    ],
    ids=["an exit", "a resignation", "a stranger sits", "a member sits"],
)
def test_a_change_of_seats_empties_the_stack(make, assert_refused):
    writer = after_a_choice(table())
    motion = writer.take_back(ANN)
    writer.add(make(writer))
    assert_refused(writer, writer.carrying(motion), NOT_TOPMOST)


def test_an_unwitnessed_change_without_exits_keeps_the_stack(judge_ahead):
    writer = after_a_choice(table())
    writer.add(writer.change(ALL, unwitnessed=True))
    assert judge_ahead(writer.add(anns(writer))).unwitnessed


def test_a_place_is_taken_back_with_the_move_that_won_it(judge):
    writer = after_a_choice(table(red=(39, 43)))
    assert judge(writer.file()).ranking == ["Ann"]
    assert judge(writer.file(anns(writer))).ranking == []


def test_the_move_that_ends_the_game_stands(assert_refused):
    writer = after_a_choice(table({"play_on": False}, red=(39, 43)))
    assert_refused(writer, anns(writer), "after the end")


@pytest.mark.parametrize(
    "begin",
    [
        lambda: table(red=(3, 9)),
        lambda: table({"capture": "penalty"}, red=(9, 20)),
        lambda: table({"three_sixes": True}, red=(YARD, 3), die=6, sixes=1),
    ],
    ids=["a capture", "a penalty", "a second six"],
)
def test_all_that_a_move_did_is_undone(begin, judge_ahead):
    writer = after_a_choice(begin())
    assert position_of(writer.add(anns(writer))) == position_of(begin())
    judge_ahead(writer)


def test_a_player_with_two_colours_takes_back_the_later_choice(judge_ahead):
    start = start_at([(1, 5)] * 4, die=2)
    writer = Writer(TWO, {"pieces": 2, "two_colours": True}, start=start)
    after_a_choice(after_a_choice(writer))
    assert writer.add(anns(writer)).game.turn == 2
    assert writer.add(anns(writer)).game.turn == 0
    judge_ahead(writer)

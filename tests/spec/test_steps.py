"""Both verifiers refuse each forged step of play, and each forged end."""

import pytest

from tests.spec.board import YARD
from tests.spec.handmade import (
    ANN,
    BOB,
    CY,
    DI,
    ELSEWHERE,
    Writer,
    is_dealt,
    is_over,
    start_at,
    step,
)
from tests.spec.verifier import verify

UNSOUND = [bytes(32), bytes(32)]  # a commitment


def undealt():
    return Writer([ANN, BOB, CY, "Botho"])


def showing_a_two(red=(3, 7), seats=(ANN, BOB, CY), options=(), **terms):
    """Red is to move."""
    start = start_at([red, (YARD, 1), (YARD, 1), ()], die=2)
    return Writer(seats, {"pieces": 2, **dict(options)}, start=start, **terms)


def with_anns(writer, deal):
    return step(deal, *writer.deals()[1:])


BAD_DEALS = {
    "one is missing": (lambda w: step(*w.deals()[:-1]), "deals that the draw lacks"),
    "out of order": (lambda w: step(*w.deals()[::-1]), "deals that the draw lacks"),
    "one twice": (lambda w: step(w.deal(ANN), *w.deals()), "deals that the draw lacks"),
    "none": (lambda w: step(), "malformed"),
    "no box": (lambda w: with_anns(w, w.deal(ANN, boxes=[])), "illegal"),
    "two boxes": (lambda w: with_anns(w, w.deal(ANN, boxes=w.boxes(ANN) * 2)), "illegal"),
    "an unsound box key": (lambda w: with_anns(w, w.deal(ANN, commitment=UNSOUND)), "illegal"),
    "another epoch": (lambda w: with_anns(w, w.deal(ANN, epoch=1)), "another epoch"),
    "another head": (lambda w: with_anns(w, w.deal(ANN, head=ELSEWHERE)), "another head"),
    "another game": (lambda w: with_anns(w, w.deal(ANN, game=ELSEWHERE)), "another game"),
    "a stranger's": (lambda w: step(*w.deals(), w.say(DI, "deal", [], DI.commit())), "stranger"),
    "forged": (lambda w: with_anns(w, [w.deal(ANN)[0], w.deal(BOB)[1]]), "false signature"),
    "with a pass": (lambda w: step(*w.deals(), w.say(ANN, "pass")), "neither"),
    "a move instead": (lambda w: step(w.say(ANN, "move", 1, 2)), "illegal"),
    "a share instead": (lambda w: step(w.say(ANN, "share", ELSEWHERE, ELSEWHERE, [])), "malformed"),
    "a chat instead": (lambda w: step(w.say(ANN, "chat", 1, "Hello")), "malformed"),
    "a run instead": (lambda w: w.run(), "without a dealt draw"),
    "a stand-in instead": (lambda w: ["stand-in", w.log.head, ["move", 1, 2]], "no stand-in"),
}


@pytest.mark.parametrize(("forge", "complaint"), BAD_DEALS.values(), ids=BAD_DEALS)
def test_refuses_bad_deals(forge, complaint, assert_refused):
    writer = undealt()
    assert_refused(writer, forge(writer), complaint)


def test_refuses_the_deal_of_a_player_who_came_after_the_draw_opened(assert_refused):
    writer = undealt()
    writer.add(writer.change([ANN, BOB]))
    writer.add(writer.change([ANN, BOB, CY]))
    assert_refused(writer, step(*writer.deals(), writer.deal(CY)), "illegal")


def run_with(writer, head=None, values=list, moves=list):
    _, right_head, right_values, right_moves = writer.run()
    return ["run", head or right_head, values(right_values), moves(right_moves)]


BAD_RUNS = {
    "another head": (lambda w: run_with(w, head=ELSEWHERE), "another head"),
    "a value too few": (lambda w: run_with(w, values=lambda v: v[:-1]), "one value for each"),
    "a value too many": (lambda w: run_with(w, values=lambda v: v + v[:1]), "one value for each"),
    "values out of order": (lambda w: run_with(w, values=lambda v: v[::-1]), "false value"),
    "a move too few": (lambda w: run_with(w, moves=lambda m: m[:-1]), "lacks a move"),
    "a move too many": (lambda w: run_with(w, moves=lambda m: m + m[:1]), "too many"),
    "an illegal move": (lambda w: run_with(w, moves=lambda m: [["move", 1, 9], *m[1:]]), "illegal"),
    "deals again": (lambda w: step(*map(w.deal, w.present)), "illegal"),
    "a confirmation": (lambda w: step(w.say(ANN, "confirmation", w.log.length)), "neither"),
    "reveals": (lambda w: step(*(w.say(p, "reveal", *w.secrets(p)) for p in w.present)), "neither"),
}


@pytest.mark.parametrize(("forge", "complaint"), BAD_RUNS.values(), ids=BAD_RUNS)
def test_refuses_a_bad_run(forge, complaint, assert_refused):
    writer = undealt().play_until(lambda w: is_dealt(w) and w.run()[3])
    assert_refused(writer, forge(writer), complaint)


def test_refuses_a_value_that_was_not_committed_to(assert_refused):
    # With no bot at the table, no list of moves gives the forgery away.
    writer = Writer([ANN, BOB]).play_until(is_dealt)
    assert_refused(writer, run_with(writer, values=lambda v: [ELSEWHERE, v[1]]), "false value")


BAD_DECISIONS = {
    "another player's": (lambda w: step(w.say(BOB, "move", 4, 6)), "illegal"),
    "no piece there": (lambda w: step(w.say(ANN, "move", 5, 7)), "illegal"),
    "a wrong target": (lambda w: step(w.say(ANN, "move", 4, 7)), "illegal"),
    "no target": (lambda w: step(w.say(ANN, "move", 4)), "malformed"),
    "two": (lambda w: step(w.say(ANN, "move", 4, 6), w.say(ANN, "move", 8, 10)), "neither"),
    "another epoch": (lambda w: step(w.say(ANN, "move", 4, 6, epoch=1)), "another epoch"),
    "a pass with the timer off": (lambda w: step(w.say(ANN, "pass")), "illegal"),
    "a stand-in for someone present": (lambda w: w.stand_in(), "no stand-in"),
    "a deal": (lambda w: step(w.say(ANN, "deal", [ELSEWHERE], ANN.commit())), "illegal"),
    "a run": (lambda w: ["run", w.log.head, [], []], "without a dealt draw"),
    "a seal": (lambda w: step(w.say(ANN, "seal")), "neither"),
    "an end": (lambda w: w.end(), "before the game is over"),
}


@pytest.mark.parametrize(("forge", "complaint"), BAD_DECISIONS.values(), ids=BAD_DECISIONS)
def test_refuses_a_bad_decision(forge, complaint, assert_refused):
    writer = showing_a_two()
    assert_refused(writer, forge(writer), complaint)


@pytest.mark.parametrize("terms", [{}, {"red": (YARD, 7), "auto_move": False}], ids=str)
def test_accepts_a_pass_where_a_timer_ran(terms, judge_ahead):
    writer = showing_a_two(timer=15, **terms)
    judge_ahead(writer.add(step(writer.say(ANN, "pass"))))


def test_a_pass_takes_the_penalty_for_a_missed_capture(judge_ahead):
    writer = showing_a_two((3, 9), options={"capture": "penalty"}, timer=15)
    writer.add(step(writer.say(ANN, "pass")))
    assert sorted(writer.game.position.pieces[0]) == [YARD, 3]
    judge_ahead(writer)


def test_refuses_another_players_pass(assert_refused):
    writer = showing_a_two(timer=15)
    assert_refused(writer, step(writer.say(BOB, "pass")), "illegal")


def test_refuses_a_pass_that_keeps_a_barrier(assert_refused):
    writer = showing_a_two((3, 3), options={"stacks": "barrier"}, timer=15, auto_move=False)
    assert_refused(writer, step(writer.say(ANN, "pass")), "illegal")


NO_CHOICES = {
    "one piece": {"red": (YARD, 7)},
    "one stack": {"red": (7, 7), "options": {"stacks": "safe"}},
    "a bot": {"seats": ("Botho", BOB, CY)},
}


@pytest.mark.parametrize("terms", NO_CHOICES.values(), ids=NO_CHOICES)
def test_a_move_that_is_no_choice_is_a_stand_in(terms, assert_refused, judge_ahead):
    writer = showing_a_two(timer=15, **terms)
    for claim in writer.move(), ["pass"]:
        assert_refused(writer, step(writer.say(writer.present[0], *claim)), "illegal")
    judge_ahead(writer.add(writer.stand_in()))


def test_only_a_stand_in_makes_the_choice_of_an_away_player(assert_refused, judge_ahead):
    writer = showing_a_two()
    writer.add(writer.change([BOB, CY]))
    assert_refused(writer, step(writer.say(ANN, *writer.move())), "illegal")
    assert_refused(writer, ["stand-in", ELSEWHERE, writer.move()], "another head")
    assert_refused(writer, ["stand-in", writer.log.head, ["move", 4, 7]], "illegal")
    judge_ahead(writer.add(writer.stand_in()))


def with_only_ann_racing(red):
    """She is away, and bots have the seats of those who are present."""
    writer = showing_a_two(red)
    resignations = [writer.resignation(BOB, 1, to_bot=True), writer.resignation(CY, 2, to_bot=True)]
    return writer.add(writer.change([BOB, CY], resignations=resignations))


def test_no_stand_in_chooses_while_no_present_player_races(assert_refused):
    writer = with_only_ann_racing((3, 7))
    assert_refused(writer, writer.stand_in(), "no stand-in")


def test_a_stand_in_makes_an_only_move_though_no_present_player_races(judge_ahead):
    writer = with_only_ann_racing((YARD, 7))
    judge_ahead(writer.add(writer.stand_in()))


@pytest.mark.parametrize("red", [ANN, "Botho"])
def test_only_a_verifier_that_has_the_bots_holds_a_stand_in_to_them(red, programs_verdict):
    writer = showing_a_two(seats=(red, BOB, CY), bots=1)
    writer.add(writer.change([BOB, CY]))
    logs = [writer.file(writer.stand_in(choose)) for choose in (min, max)]
    assert [verify(log).positions for log in logs] == [2, 2]
    assert sorted(programs_verdict(log)["valid"] for log in logs) == [False, True]


def over():
    start = start_at([(39, 43), (39, 43), (39, 43), ()])
    return Writer([ANN, BOB, CY], {"pieces": 2}, start=start).play_until(is_over)


@pytest.mark.parametrize("sealers", [[ANN, BOB, CY], [ANN, CY]], ids=str)
def test_all_or_a_majority_finish_a_log(sealers, judge):
    writer = over()
    assert judge(writer.file(writer.end(sealers))).finished


BAD_ENDS = {
    "no seal": (lambda w: w.end([]), "too few"),
    "one of three": (lambda w: w.end([BOB]), "too few"),
    "one twice": (lambda w: w.end([BOB, BOB]), "bad sealers"),
    "out of order": (lambda w: w.end([CY, ANN]), "bad sealers"),
    "another epoch": (lambda w: w.end(epoch=1), "stale"),
    "another head": (lambda w: w.end(head=w.log.charter.game), "stale"),
    "passes": (lambda w: ["end", [w.say(p, "pass") for p in w.present]], "out of place"),
    "more deals": (lambda w: step(w.say(ANN, "deal", [ELSEWHERE], ANN.commit())), "illegal"),
}


@pytest.mark.parametrize(("forge", "complaint"), BAD_ENDS.values(), ids=BAD_ENDS)
def test_refuses_a_bad_end(forge, complaint, assert_refused):
    writer = over()
    assert_refused(writer, forge(writer), complaint)


def test_a_change_after_the_end_keeps_the_deciding_head(assert_refused, judge):
    writer = over()
    decided = writer.log.result()
    writer.add(writer.change([ANN, BOB], exits=[CY]))
    assert_refused(writer, writer.end([ANN, CY]), "bad sealers")
    result = judge(writer.file(writer.end()))
    assert (result.head, result.ranking) == (decided.head, decided.ranking)

"""Both verifiers agree on what a change does to the open draw, to the seats and to the turn."""

import itertools

import pytest

from tests.spec.board import YARD
from tests.spec.handmade import (
    ANN,
    BOB,
    BY_KEY,
    CY,
    DI,
    ELSEWHERE,
    Writer,
    is_dealt,
    start_at,
    step,
)

ALL, TWO = [ANN, BOB, CY], [ANN, BOB]


def quoting(writer, present, *deals, **fields):
    return writer.change(present, handing={present[0]: {"deals": deals}}, **fields)


def draw_of(writer):
    """The open draw's number, and whose deals it lacks."""
    return writer.draw.number, [BY_KEY[key] for key in writer.draw.owing]


UNDEALT = {
    "no deal, all stay": (lambda w: w.change(ALL), 1, ALL),
    "no deal, one goes": (lambda w: w.change(TWO), 2, TWO),
    "one deal, all stay": (lambda w: quoting(w, ALL, w.deal(BOB)), 1, [ANN, CY]),
    "its dealer goes": (lambda w: quoting(w, TWO, w.deal(CY)), 1, TWO),
    "another goes": (lambda w: quoting(w, TWO, w.deal(BOB)), 2, TWO),
    "all deals": (lambda w: quoting(w, TWO, *w.deals()[::-1]), 1, []),
    "another head": (lambda w: quoting(w, TWO, w.deal(CY, head=ELSEWHERE)), 2, TWO),
    "another epoch": (lambda w: quoting(w, TWO, w.deal(CY, epoch=1)), 2, TWO),
    "an illegal deal": (lambda w: quoting(w, TWO, w.deal(CY, boxes=[])), 2, TWO),
    "then a legal one": (lambda w: quoting(w, TWO, w.deal(CY, boxes=[]), w.deal(CY)), 1, TWO),
    "all deals and an exit": (lambda w: quoting(w, TWO, *w.deals(), exits=[CY]), 2, TWO),
    "a resignation": (lambda w: w.change(ALL, resignations=[w.resignation(CY, 2)]), 2, ALL),
}


@pytest.mark.parametrize(("make", "number", "owing"), UNDEALT.values(), ids=UNDEALT)
def test_a_draw_goes_on_or_is_abandoned(make, number, owing, judge_ahead):
    writer = Writer(ALL)
    assert draw_of(writer.add(make(writer))) == (number, owing)
    judge_ahead(writer)


@pytest.mark.parametrize("fields", [{}, {"unwitnessed": True}], ids=str)
def test_a_dealt_draw_outlasts_changes(fields, judge):
    writer = Writer(ALL).play_until(is_dealt)
    undisturbed = judge(writer.file(writer.run())).dice
    writer.add(writer.change(TWO))
    writer.add(writer.change([BOB, CY]))
    writer.add(writer.change(ALL, **fields))
    assert judge(writer.file(writer.run())).dice == undisturbed


def test_a_recorded_deal_stays_and_is_not_dealt_again(assert_refused, judge_ahead):
    writer = Writer(ALL)
    writer.add(quoting(writer, ALL, writer.deal(CY)))
    writer.add(writer.change(TWO))
    assert_refused(writer, step(*writer.deals(), writer.deal(CY)), "illegal")
    assert draw_of(writer) == (1, TWO)
    judge_ahead(writer)


def test_a_handover_outranks_the_commitment_in_a_recorded_deal(judge_ahead):
    writer = Writer(ALL)
    writer.add(quoting(writer, ALL, *writer.deals(), epoch=1))
    assert writer.table.standing[BOB.key] == BOB.commit(1)
    judge_ahead(writer)


def red_and_blue_on_the_track(red, blue, die, **options):
    start = start_at([red, blue, (YARD, 1), ()], die=die)
    return Writer(ALL, {"pieces": 2, **options}, start=start)


@pytest.mark.parametrize(("die", "next_to_roll"), [(5, 2), (6, 0)])
def test_a_die_has_no_move_once_its_only_victim_has_left(die, next_to_roll, judge_ahead):
    writer = red_and_blue_on_the_track((39, 43), (23, 24), die, backward_capture=True)
    writer.add(writer.change(ALL, resignations=[writer.resignation(BOB, 1)]))
    assert writer.draw and writer.game.turn == next_to_roll
    judge_ahead(writer)


@pytest.mark.parametrize(("leaving", "moves"), [([BOB, CY], []), ([CY, BOB], [(19, 22)])], ids=str)
def test_a_die_is_judged_after_each_seat_that_leaves(leaving, moves, judge_ahead):
    # Red can only capture blue backward. Without blue she has no move until green's barrier goes.
    start = start_at([(YARD, 18), (YARD, 5), (0, 0), (YARD, 1)], die=3)
    options = {"pieces": 2, "backward_capture": True, "stacks": "barrier"}
    writer = Writer([*ALL, DI], options, start=start)
    resignations = [writer.resignation(player, ALL.index(player)) for player in leaving]
    writer.add(writer.change(writer.present, resignations=resignations))
    assert writer.log.now.moves == moves
    judge_ahead(writer)


def test_a_choice_can_become_an_only_move(judge_ahead):
    writer = red_and_blue_on_the_track((YARD, 15), (YARD, 3), 2, backward_capture=True)
    assert writer.decider is ANN
    writer.add(writer.change(ALL, resignations=[writer.resignation(BOB, 1)]))
    judge_ahead(writer.add(writer.stand_in()))


@pytest.mark.parametrize(("to_bot", "turn", "die"), [(False, 1, None), (True, 0, 6)])
def test_a_move_that_is_due_goes_with_its_seat(to_bot, turn, die, judge_ahead):
    writer = red_and_blue_on_the_track((3, 7), (YARD, 1), 6)
    leaves = [writer.say(ANN, "leave", not to_bot, False)]
    writer.add(writer.change([BOB, CY], exits=[ANN], to_bot=to_bot, leaves=leaves))
    assert (writer.game.turn, writer.game.die) == (turn, die)
    judge_ahead(writer)


def test_no_move_is_due_once_a_change_has_ended_the_game(assert_refused):
    writer = red_and_blue_on_the_track((YARD, 7), (YARD, 1), 2)
    move = writer.move()
    resignations = [writer.resignation(BOB, 1), writer.resignation(CY, 2)]
    writer.add(writer.change(ALL, resignations=resignations))
    assert_refused(writer, ["stand-in", writer.log.head, move], "no stand-in")


def test_a_quoted_deal_is_ignored_while_no_draw_is_open(judge_ahead):
    writer = red_and_blue_on_the_track((3, 7), (YARD, 1), 2)
    deal = writer.say(CY, "deal", [ELSEWHERE], CY.commit(9, 9))
    judge_ahead(writer.add(quoting(writer, TWO, deal)))


def test_the_resigned_go_before_the_exits_and_the_last_seat_stays(judge):
    writer = Writer([ANN, BOB, CY, CY, DI])
    resignations = [writer.resignation(DI, 4)]
    exits = [CY, ANN, DI]
    change = writer.change([BOB], exits=exits, resignations=resignations, unwitnessed=True)
    assert judge(writer.file(change)).ranking == ["Bob", "Ann", "Cy 3", "Cy", "Di"]


def test_none_leaves_once_the_game_is_over(judge):
    writer = Writer(TWO)
    resignations = [writer.resignation(BOB, 1), writer.resignation(ANN, 0)]
    assert judge(writer.file(writer.change(TWO, resignations=resignations))).ranking[0] == "Ann"


@pytest.mark.parametrize(
    ("seats", "resigning", "exits", "is_over"),
    [
        ([*ALL, DI], [2], [], False),
        ([*ALL, DI], [], [CY], False),
        ([ANN, BOB, ANN, DI], [2], [], False),
        ([*ALL, DI], [2, 0], [], True),
        ([*ALL, DI], [2], [ANN], True),
        ([ANN, BOB, ANN, DI], [], [ANN], True),
        ([ANN, BOB, "Botho", DI], [0], [], True),
    ],
    ids=str,
)
def test_a_side_leaves_with_its_last_person(seats, resigning, exits, is_over, judge_ahead):
    writer = Writer(seats, {"teams": True})
    present = [player for player in writer.present if player not in exits]
    resignations = [writer.resignation(seats[colour], colour) for colour in resigning]
    writer.add(writer.change(present, exits=exits, resignations=resignations))
    assert writer.game.over == is_over
    judge_ahead(writer)


def test_a_partner_who_is_home_cannot_resign_and_keeps_the_side_in(assert_refused, judge_ahead):
    start = start_at([(YARD, 0), (YARD, 0), (42, 43), (YARD, 0)])
    writer = Writer([*ALL, DI], {"teams": True, "pieces": 2}, start=start)
    by_cy = writer.change(writer.present, resignations=[writer.resignation(CY, 2)])
    assert_refused(writer, by_cy, "out of the race")
    writer.add(writer.change(writer.present, resignations=[writer.resignation(ANN, 0)]))
    assert (writer.table.owners[2], writer.table.owners[0]) == (CY.key, None)
    judge_ahead(writer)


def in_a_long_roll_off():
    """Ann holds six seats, and sixteen rolls have not decided who begins."""
    # Few charters give that. The search would find one from any number, but does at once from this.
    writers = (Writer([ANN] * 6, bots=bots) for bots in itertools.count(2696))
    return next(w for w in writers if w.play_until(lambda w: w.table.rolls).game.roll_off)


@pytest.mark.parametrize("leaving", [slice(0, 1), slice(1, None), slice(None)], ids=str)
def test_a_seat_that_leaves_drops_out_of_the_roll_off(leaving, judge_ahead):
    writer = in_a_long_roll_off()
    resignations = [writer.resignation(ANN, seat) for seat in list(writer.game.roll_off)[leaving]]
    judge_ahead(writer.add(writer.change([ANN], resignations=resignations)))

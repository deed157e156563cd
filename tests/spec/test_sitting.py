"""Both verifiers agree on who may take a bot's seat, and on the table that follows."""

import msgpack
import pytest

from tests.spec.board import YARD
from tests.spec.encoding import digest
from tests.spec.handmade import (
    ANN,
    BOB,
    CY,
    DI,
    ED,
    ELSEWHERE,
    YAN,
    ZOE,
    Writer,
    chooses,
    forged,
    is_dealt,
    is_over,
    proof,
    start_at,
    step,
)

ALL, TWO = [ANN, BOB, CY], [ANN, BOB]
FORGOT = {"forgot": True}
OUT, HOME = (1, 5), (42, 43)


def table():
    """The roll-off has not begun. Bots have colours 1 and 3."""
    return Writer([ANN, "Botho", BOB, "Botilda"])


def with_zoe():
    writer = table()
    return writer.carry(writer.sit(ZOE, 1))


def settled(writer):
    writer.play_until(is_dealt)
    return writer.add(writer.run())


def without(writer, player, **fields):
    present = [other for other in writer.present if other is not player]
    return writer.change(present, exits=[player], to_bot=True, **fields)


def giving_to_a_bot(writer, player, colour, **where):
    resignation = writer.resignation(player, colour, to_bot=True, **where)
    return writer.change(writer.members, resignations=[resignation])


def zoes(writer, colour=1, name=None, **fields):
    return writer.carrying(writer.sit(ZOE, colour, name, **fields))


def by_a_weak_key(writer):
    """The key is the neutral point, for which this signature fits every message."""
    key, game = (1).to_bytes(32, "little"), writer.log.charter.game
    claim = ["sit", "Zoe", 1, bytes(32), [digest("commitment", key, ELSEWHERE), ZOE.commit()[1]]]
    return writer.carrying([msgpack.packb([game, 0, game, key, claim]), key + bytes(32)])


REFUSED = {
    "Bob does not agree": (
        lambda w: w.carrying(w.sit(ZOE, 1), handing={BOB: {"agreed": []}}),
        "yes",
    ),
    "forged": (lambda w: w.carrying(forged(w.sit(ZOE, 1))), "false signature"),
    "of another game": (lambda w: zoes(w, game=ELSEWHERE), "another game"),
    "a weak key": (by_a_weak_key, "weak key"),
    "an unsound box key": (lambda w: zoes(w, commitment=[bytes(32)] * 2), "unsound"),
    "a member's unsound box key": (
        lambda w: w.carrying(w.sit(ANN, 1, "Annie", [bytes(32)] * 2)),
        "unsound",
    ),
    "an unknown head": (lambda w: zoes(w, head=ELSEWHERE), "head that the log lacks"),
    "a person's seat": (lambda w: zoes(w, 2), "a person's seat"),
    "the author's own seat": (lambda w: w.carrying(w.sit(ANN, 0)), "a person's seat"),
    "no such colour": (lambda w: zoes(w, 4), "no seat in the race"),
    "no name": (lambda w: zoes(w, name=""), "bad name"),
    "a long name": (lambda w: zoes(w, name="z" * 21), "bad name"),
    "a person's name": (lambda w: zoes(w, name="Bob"), "has that name"),
    "another bot's name": (lambda w: zoes(w, name="Botilda"), "has that name"),
    "a member's own name": (lambda w: w.carrying(w.sit(ANN, 1)), "has that name"),
    "she hands over too": (lambda w: w.carrying(w.sit(ZOE, 1), [*TWO, ZOE]), "stranger"),
    "she is the host at once": (lambda w: w.carrying(w.sit(ZOE, 1), host=ZOE.key), "no member"),
    "unwitnessed": (lambda w: w.carrying(w.sit(ZOE, 1), unwitnessed=True), "unwitnessed"),
}
ACCEPTED = {
    "a stranger": zoes,
    "any epoch": lambda w: zoes(w, epoch=2**53 - 1),
    "the bot's name": lambda w: zoes(w, name="Botho"),
    "a name in other letters": lambda w: zoes(w, name="BOB"),
    "twenty code points": lambda w: zoes(w, name="\N{GAME DIE}" * 20),
    "a name of white space": lambda w: zoes(w, name=" \n"),
    "a member": lambda w: w.carrying(w.sit(ANN, 1, "Annie")),
    "all deals are quoted": lambda w: w.carrying(
        w.sit(ZOE, 3), handing={ANN: {"deals": w.deals()}}
    ),
}


@pytest.mark.parametrize(("forge", "complaint"), REFUSED.values(), ids=REFUSED)
def test_refuses_a_sit(forge, complaint, assert_refused):
    writer = table()
    assert_refused(writer, forge(writer), complaint)


@pytest.mark.parametrize("make", ACCEPTED.values(), ids=ACCEPTED)
def test_accepts_a_sit_before_the_roll_off(make, judge_ahead):
    writer = table()
    writer.add(make(writer))
    assert (writer.draw.number, writer.draw.owing) == (2, writer.table.members)
    judge_ahead(writer)


def test_a_sit_waits_while_the_draw_is_dealt_and_may_name_an_old_head(assert_refused, judge_ahead):
    writer = table()
    motion = writer.sit(ZOE, 1)
    assert_refused(writer.play_until(is_dealt), writer.carrying(motion), "while the draw is dealt")
    judge_ahead(writer.add(writer.run()).carry(motion))


def test_a_sit_in_the_middle_of_the_roll_off(judge_ahead):
    # Few charters leave the roll-off undecided after sixteen rolls. This one does.
    writer = settled(Writer([ANN, "B", "C", "D", "E", "F"], bots=5402))
    assert writer.game.roll_off
    judge_ahead(writer.add(zoes(writer, max(writer.game.roll_off))))


@pytest.mark.parametrize(("blue", "decider"), [(OUT, ZOE), ((YARD, 1), None)], ids=str)
def test_the_bots_die_that_is_showing_becomes_hers(blue, decider, judge_ahead):
    start = start_at([OUT, blue, (), ()], turn=1, die=2)
    writer = Writer([ANN, "Botho"], {"pieces": 2}, start=start)
    assert writer.add(zoes(writer)).decider is decider
    judge_ahead(writer)


def test_a_newcomer_deals_last_proposes_for_her_seat_and_seals(assert_refused, judge):
    start = start_at([(37, 43)] * 3 + [()])
    writer = Writer([ANN, "Botho", BOB], {"pieces": 2}, start=start)
    writer.add(zoes(writer))
    ann, bob, zoe = writer.deals()
    assert_refused(writer, step(ann, bob), "not the deals")
    assert_refused(writer, step(ann, zoe, bob), "not the deals")
    assert_refused(writer, writer.change([ANN, ZOE, BOB]), "bad handovers")
    writer.add(writer.change([*TWO, ZOE], epoch=4, by=ZOE, host=ZOE.key)).play_until(is_over)
    result = judge(writer.file(writer.end([BOB, ZOE])))
    assert result.finished and sorted(result.ranking) == ["Ann", "Bob", "Zoe"]


def test_a_newcomers_first_value_opens_the_commitment_in_her_motion(judge_ahead):
    writer = table()
    writer.add(zoes(writer, commitment=ZOE.commit()))
    assert writer.draw.commitments[ZOE.key] == ZOE.commit()
    judge_ahead(writer)


def test_a_member_keeps_the_commitment_in_their_handover(judge_ahead):
    writer = table()
    writer.carry(writer.sit(ANN, 1, "Annie"))
    assert writer.draw.commitments[ANN.key] == ANN.commit(writer.log.epoch)
    judge_ahead(writer)


@pytest.mark.parametrize("players", [[ANN], TWO, ALL, [*ALL, DI], [*ALL, DI, ED]], ids=len)
def test_the_boxes_grow_with_the_table(players, judge_ahead):
    writer = Writer(["Botho", *players])
    judge_ahead(writer.add(zoes(writer, 0)))


def test_a_newcomer_takes_back_her_own_choice(judge_ahead):
    writer = with_zoe().play_until(chooses(ZOE))
    writer.add(writer.next_step())
    judge_ahead(writer.carry(writer.take_back(ZOE)))


# Proposers


@pytest.mark.parametrize("by", TWO, ids=str)
def test_the_epoch_of_a_bots_seat_has_no_change(by, assert_refused):
    writer = table()
    assert_refused(writer, writer.change(TWO, epoch=1, by=by), "wrong proposer")


def test_proposers_go_by_the_number_of_the_seat_and_not_by_its_colour(assert_refused, judge):
    writer = Writer({0: ANN, 2: ANN, 3: BOB})
    assert_refused(writer, writer.change(TWO, epoch=1, by=BOB), "wrong proposer")
    for epoch, by in enumerate([ANN, BOB, ANN], 1):
        writer.add(writer.change(TWO, epoch=epoch, by=by))
    judge(writer.file())


def test_a_seat_that_goes_to_a_bot_keeps_its_proposer(judge):
    writer = table()
    writer.add(giving_to_a_bot(writer, BOB, 2))
    judge(writer.file(writer.change(TWO, epoch=6, by=BOB)))


# Seats that people have had


def after_cy_left(**fields):
    writer = Writer([ANN, CY, BOB, "Botho"])
    return settled(writer.add(without(writer, CY, **fields)))


@pytest.mark.parametrize(("colour", "name"), [(1, "Cy"), (3, "Cyril")])
def test_a_former_player_has_their_old_place_in_the_order(colour, name, judge_ahead):
    writer = after_cy_left()
    assert writer.carry(writer.sit(CY, colour, name)).members == [ANN, CY, BOB]
    judge_ahead(writer)


def test_a_stranger_takes_a_former_players_seat_and_epochs(assert_refused, judge_ahead):
    writer = after_cy_left()
    settled(writer.add(zoes(writer)))
    writer.add(writer.change(writer.members, epoch=9, by=ZOE))
    assert writer.carry(writer.sit(CY, 3)).members == [ANN, CY, BOB, ZOE]
    assert_refused(writer, writer.change(writer.members, epoch=13, by=CY), "wrong proposer")
    judge_ahead(writer)


def test_the_charter_can_have_more_players_than_six(judge_ahead):
    writer = Writer([*ALL, DI, ED, "Botho"])
    settled(writer.carry(writer.sit(YAN, 5)))
    settled(writer.add(without(writer, YAN)))
    assert len(writer.add(zoes(writer, 5)).log.charter.players) == 7
    judge_ahead(writer)


def test_a_seat_that_a_member_gave_to_a_bot_is_kept_for_them(assert_refused, judge_ahead):
    writer = table()
    writer.add(giving_to_a_bot(writer, BOB, 2))
    assert_refused(writer, zoes(writer, 2), "kept for a member")
    assert_refused(writer, writer.carrying(writer.sit(ANN, 2, "Annie")), "kept for a member")
    judge_ahead(writer.carry(writer.sit(BOB, 2)))


def test_a_sit_is_void_once_its_author_has_taken_a_seat(assert_refused, judge_ahead):
    writer = table()
    first, other = writer.sit(ZOE, 1), writer.sit(ZOE, 3, "Zed")
    seated = writer.carry(first).log.head
    assert_refused(writer, writer.carrying(other), "taken a seat since")
    writer.add(giving_to_a_bot(writer, ZOE, 1))
    assert_refused(writer, writer.carrying(first), "taken a seat since")
    judge_ahead(writer.add(zoes(writer, head=seated)))


@pytest.mark.parametrize(
    "give_up",
    [
        lambda w, epoch: without(w, BOB, leaves=[w.leave(BOB, epoch=epoch)]),
        lambda w, epoch: giving_to_a_bot(w, BOB, 2, epoch=epoch),
    ],
    ids=["a leave", "a resignation"],
)
def test_what_was_given_up_before_the_last_sit_is_void(give_up, assert_refused, judge):
    writer = Writer([ANN, CY, BOB, "Botho"])
    writer.carry(writer.sit(BOB, 3, "Bobby")).add(giving_to_a_bot(writer, BOB, 3))
    epoch = writer.carry(writer.sit(BOB, 3, "Bobby")).log.epoch
    writer.add(writer.change(writer.members))
    assert_refused(writer, give_up(writer, epoch - 1), "before its author took a seat")
    judge(writer.file(give_up(writer, epoch)))


def after_cy_cheated():
    writer = Writer([ANN, CY, BOB, "Botho"])
    return settled(writer.add(without(writer, CY, proofs=[proof(writer.say(CY, "pass"))])))


def test_a_cheat_cannot_sit_again(assert_refused):
    writer = after_cy_cheated()
    assert_refused(writer, writer.carrying(writer.sit(CY, 1)), "by a cheat")


def test_a_cheat_is_still_named_once_another_has_their_seat(judge):
    writer = after_cy_cheated()
    assert judge(writer.file(zoes(writer))).cheats == ["Cy"]


def test_a_newcomer_who_cheats_is_named(judge):
    writer = with_zoe()
    change = without(writer, ZOE, proofs=[proof(writer.say(ZOE, "pass"))])
    assert judge(writer.file(change)).cheats == ["Zoe"]


def test_a_handover_can_be_a_proof_once_a_third_player_has_sat(assert_refused, judge):
    writer = table()
    pair = proof(writer.say(BOB, "confirmation", 9), writer.handover(BOB, 1))
    assert_refused(writer, without(writer, BOB, proofs=[pair]), "proves nothing")
    writer.add(zoes(writer))
    assert judge(writer.file(without(writer, BOB, proofs=[pair]))).cheats == ["Bob"]


# Seats out of the race, and partners


def test_a_bot_that_is_home_has_no_seat_to_give(assert_refused):
    start = start_at([OUT, HOME, OUT, OUT])
    writer = Writer([ANN, "Botho", BOB, CY], {"pieces": 2, "teams": True}, start=start)
    assert_refused(writer, zoes(writer), "no seat in the race")


def test_nobody_takes_a_seat_that_has_left_the_board_nor_its_name(assert_refused):
    writer = Writer([ANN, CY, BOB, "Botho"])
    settled(writer.add(writer.change(TWO, exits=[CY])))
    assert_refused(writer, writer.carrying(writer.sit(CY, 1)), "no seat in the race")
    assert_refused(writer, zoes(writer, 3, "Cy"), "has that name")


def test_nobody_sits_once_the_game_is_over(assert_refused):
    writer = Writer([ANN, "Botho"])
    writer.add(writer.change([ANN], resignations=[writer.resignation(ANN, 0)]))
    assert_refused(writer, zoes(writer), "no seat in the race")


def test_a_newcomer_keeps_her_partners_side_in_and_shares_its_place(judge):
    writer = Writer([ANN, BOB, "Botho", "Botilda"], {"teams": True})
    writer.add(zoes(writer, 2))
    for player, colour in (ANN, 0), (BOB, 1):
        assert not writer.game.over
        writer.add(writer.change(writer.members, resignations=[writer.resignation(player, colour)]))
    result = judge(writer.file(writer.end()))
    assert (result.ranking, result.partners) == (["Ann", "Bob"], ["Zoe", "Botilda"])


def test_a_seat_of_two_colours_is_taken_by_the_lower(assert_refused, judge_ahead):
    writer = Writer([ANN, "Botho"], {"two_colours": True})
    assert_refused(writer, zoes(writer, 3), "no seat in the race")
    writer.add(zoes(writer)).play_until(lambda w: w.decider is ZOE and w.game.turn == 3)
    judge_ahead(writer)


# Majorities


def test_a_majority_must_be_one_without_the_newcomer_too(assert_refused, judge):
    writer = with_zoe()
    assert_refused(writer, writer.change([ANN, ZOE]), "no quorum")
    judge(writer.file(writer.change(TWO)))
    judge(settled(writer).file(writer.change([ANN, ZOE])))


def test_a_majority_must_be_one_with_the_newcomer_too(assert_refused):
    writer = Writer([ANN, "Botho", BOB, CY])
    writer.add(zoes(writer))
    assert_refused(writer, writer.change(TWO), "no quorum")


def test_a_former_player_who_returns_is_a_newcomer(assert_refused):
    writer = after_cy_left()
    writer.carry(writer.sit(CY, 1))
    assert_refused(writer, writer.change([ANN, CY]), "no quorum")


def test_a_member_who_sits_is_no_newcomer(judge):
    writer = Writer([ANN, "Botho", BOB, CY])
    writer.carry(writer.sit(ANN, 1, "Annie"))
    judge(writer.file(writer.change(TWO)))


def test_seals_must_be_a_majority_without_the_newcomer_too(assert_refused, judge):
    start = start_at([(39, 43), OUT, OUT, ()], die=2)
    writer = Writer([ANN, "Botho", BOB], {"pieces": 2, "play_on": False}, start=start)
    writer.add(zoes(writer)).play_until(is_over)
    assert_refused(writer, writer.end([ANN, ZOE]), "too few seals")
    assert judge(writer.file(writer.end(TWO))).finished


def test_a_quorum_by_consent_counts_the_newcomer_like_any_member(judge):
    writer = Writer([ANN, "Botho", BOB, CY])
    writer.add(zoes(writer)).add(writer.change([*TWO, ZOE]))
    judge(writer.file(without(writer, BOB, leaves=[writer.leave(BOB)])))


def test_nobody_is_a_newcomer_after_an_unwitnessed_change(judge):
    writer = with_zoe()
    writer.add(writer.change(writer.members, unwitnessed=True))
    judge(writer.file(writer.change([ANN, ZOE])))


def test_half_must_remember_without_the_newcomer_too(assert_refused, judge):
    writer = Writer([ANN, "Botho", BOB, CY])
    writer.add(zoes(writer))
    present = [*TWO, ZOE]
    assert_refused(writer, writer.change(present, handing={ANN: FORGOT}), "too few remember")
    judge(writer.file(writer.change(present, handing={ZOE: FORGOT})))
    judge(settled(writer).file(writer.change(present, handing={ANN: FORGOT})))


def test_half_must_remember_with_the_newcomer_too(assert_refused):
    writer = Writer([ANN, "Botho", BOB, CY, DI])
    writer.add(zoes(writer))
    change = writer.change(ALL, handing={ANN: FORGOT})
    assert_refused(writer, change, "too few remember")


def test_a_second_stranger_waits_for_a_settled_head_but_no_member_does(assert_refused, judge_ahead):
    writer = with_zoe()
    assert_refused(writer, writer.carrying(writer.sit(YAN, 3)), "second newcomer")
    judge_ahead(with_zoe().carry(writer.sit(ZOE, 3, "Zed")))
    judge_ahead(settled(writer).carry(writer.sit(YAN, 3)))


@pytest.mark.parametrize("player", [CY, ZOE], ids=str)
def test_only_a_member_sits_while_one_who_has_left_is_counted(player, assert_refused, judge_ahead):
    writer = Writer([ANN, CY, BOB])
    writer.add(without(writer, CY))
    assert_refused(writer, writer.carrying(writer.sit(player, 1)), "still counted")
    judge_ahead(writer.carry(writer.sit(ANN, 1, "Annie")))

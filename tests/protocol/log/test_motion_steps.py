"""What anyone can check of a take-back or of a latecomer's seat, from the log alone."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from p2pludo.protocol.log import motion_steps
from p2pludo.protocol.wire.claims import Exit, Leave, Resignation, Sit, TakeBack
from p2pludo.protocol.wire.crypto import Identity
from p2pludo.protocol.wire.errors import Illegal
from tests.tables import Signers, change, drop_out, until_choice, until_draw

ZOE, YAN = (Identity(bytes([n]) * 32, bytes([n + 1]) * 32) for n in (50, 60))


def with_a_bot(players=3):
    signers = until_draw(Signers(players, bot="normal"))
    signers.identities |= {late.key: late for late in (ZOE, YAN)}
    return signers


def sit(signers, key=ZOE.key, seat=-1, name="Zoe", **where):
    colour = signers.state.seating.seats[seat].colour
    claim = Sit(name, colour, signers.nonce, signers.commitment(key, 0, 0))
    return signers.sign(key, claim, **where)


def carry(signers, motion, **details):
    members = signers.state.seating.members
    everyone = [n for n, key in enumerate(signers.keys) if key in members]
    signers.ledger.append(change(signers, everyone, motion=motion, **details))


def after_a_move_of_anns(signers):
    """The state at which that move was due, and her motion to take it back."""
    due = until_choice(signers, "Ann").state
    signers.ledger.append(signers.next_step())
    return due, signers.sign(signers.keys[0], TakeBack(bytes(32)), head=due.head)


def is_in_order(signers, motion, state=None):
    return motion_steps.is_in_order(signers.ledger.at, state or signers.state, motion)


def test_a_take_back_restores_the_position_and_its_die():
    due, motion = after_a_move_of_anns(signers := Signers(3))
    carry(signers, motion)
    assert (signers.state.game, signers.state.number) == (due.game, due.number)


def test_only_ones_own_latest_choice_can_be_taken_back():
    signers = Signers(3)
    assert not is_in_order(signers, signers.sign(signers.keys[0], TakeBack(bytes(32))))
    _due, earlier = after_a_move_of_anns(signers)
    due, latest = after_a_move_of_anns(signers)
    by_bob = signers.sign(signers.keys[1], latest.claim, head=due.head)
    for motion in earlier, by_bob:
        with pytest.raises(Illegal, match="where it may not"):
            carry(signers, motion)


def test_a_majority_is_not_enough():
    _due, motion = after_a_move_of_anns(signers := Signers(3))
    with pytest.raises(Illegal, match="a yes from everyone"):
        signers.ledger.append(change(signers, [0, 1], motion=motion))


def test_a_motion_takes_no_dealt_dice_away():
    signers = until_draw(with_a_bot(), dealt=True)
    with pytest.raises(Illegal, match="have been dealt"):
        carry(signers, sit(signers))


def test_a_motion_has_a_change_to_itself():
    signers = with_a_bot()
    with pytest.raises(Illegal, match="where it may not"):
        carry(signers, sit(signers), unwitnessed=True)


def test_newcomers_come_one_at_a_time():
    signers = with_a_bot(4)
    drop_out(signers, 3, exits=(Exit(signers.keys[3], to_bot=True),))
    until_draw(until_draw(signers, dealt=True))
    carry(signers, sit(signers))
    signers.keys.append(ZOE.key)
    second = sit(signers, YAN.key, seat=3, name="Yan")
    with pytest.raises(Illegal, match="where it may not"):
        carry(signers, second)
    until_draw(until_draw(signers, dealt=True))
    carry(signers, second)
    assert [seat.name for seat in signers.state.seating.seats[3:]] == ["Yan", "Zoe"]


@pytest.mark.parametrize(
    "fault", [{"seat": 0}, {"name": "Ann"}, {"head": bytes(32)}], ids=lambda fault: str(*fault)
)
def test_a_sit_names_a_bots_seat_a_free_name_and_a_head_of_the_log(fault):
    signers = with_a_bot()
    assert is_in_order(signers, sit(signers))
    assert not is_in_order(signers, sit(signers, **fault))


def test_a_newcomers_keys_must_not_be_of_small_order():
    signers = with_a_bot()
    sound = sit(signers)
    weak = replace(sound.claim, commitment=replace(sound.claim.commitment, box_key=bytes(32)))
    for author, claim in (bytes(32), sound.claim), (ZOE.key, weak):
        assert not is_in_order(
            signers, SimpleNamespace(author=author, claim=claim, head=sound.head)
        )


def test_a_sit_serves_once():
    signers = with_a_bot()
    carry(signers, motion := sit(signers))
    drop_out(signers, exits=(Exit(ZOE.key, to_bot=True),))
    assert is_in_order(signers, sit(signers)) and not is_in_order(signers, motion)


def test_what_someone_signed_before_they_sat_down_does_not_unseat_them():
    signers = with_a_bot()
    leave = signers.sign(ZOE.key, Leave(False, False))
    resignation = signers.sign(ZOE.key, Resignation(signers.state.seating.seats[-1].colour, True))
    carry(signers, sit(signers))
    for outdated in [
        {"leaves": (leave,), "exits": (Exit(ZOE.key, to_bot=True),)},
        {"resignations": (resignation,)},
    ]:
        with pytest.raises(Illegal, match="had not yet taken"):
            signers.ledger.append(change(signers, [0, 1, 2], **outdated))


def test_a_seat_is_not_open_to_a_cheat_nor_out_of_the_race_nor_if_a_member_gave_it_up():
    state = with_a_bot().state
    *people, bot = state.seating.seats
    assert motion_steps.open_seats(state, ZOE.key) == [bot]
    was_anns = replace(state.charter, seats=(*people, replace(bot, key=people[0].key, bot=None)))
    for changed in [
        state._replace(cheats=(ZOE.key,)),
        state._replace(game=state.game.retire(bot.colour)),
        state._replace(charter=was_anns),
    ]:
        assert motion_steps.open_seats(changed, ZOE.key) == []


def test_a_seat_that_a_person_has_is_not_open_even_to_them():
    state = Signers(2).state
    assert motion_steps.open_seats(state, state.charter.host) == []

"""What dropping out of a roll costs under version 2. Ann is the bot's keeper."""

from dataclasses import replace

import pytest

from p2pludo.protocol.events import Passed, Rolled
from p2pludo.protocol.legacy.claims import Exit, Pass, Proof, Resignation
from p2pludo.protocol.legacy.events import HoldEnded, RollDisturbed, RollHeld, RollSpoiled, Skipped
from p2pludo.protocol.wire.errors import Illegal
from p2pludo.rules import Game, Rules
from tests.older_tables import (
    NAMES,
    Signers,
    change,
    come_back,
    drop_out,
    undisturbed_die,
    until_roll,
)
from tests.simulation.shortcuts import shortcuts

ANN, BOB, CY = range(3)


def at_bots_roll(count=3, **options):
    return until_roll(Signers(count, bot="easy", **options), "Botho")


def since(signers, length, kind):
    return [event for step, event in signers.ledger.happenings(kind) if step > length]


def skips(signers, length):
    return [(skipped.player, skipped.cause) for skipped in since(signers, length, Skipped)]


def rolls(signers, name):
    """The die of that seat's next roll."""
    until_roll(signers, name).ledger.append(signers.next_step())
    return since(signers, signers.state.length - 1, Rolled)[0].die


@pytest.mark.parametrize("absentee", [ANN, BOB])
@pytest.mark.parametrize("seed", range(4))
def test_a_bot_plays_the_very_die_that_was_held_and_both_lose_a_turn(absentee, seed):
    signers = at_bots_roll(seed=seed, rules=Rules(dice="balanced"))
    die, start, name = undisturbed_die(signers), signers.state, ("Ann", "Bob")[absentee]
    assert RollHeld(start.number, "Botho", (name,)) in drop_out(signers, absentee)
    come_back(signers)
    assert rolls(signers, "Botho") == die
    assert skips(signers, start.length) == [
        ("Botho", "held"),
        (name, None if absentee == ANN else "owed"),
    ]
    assert since(signers, start.length, HoldEnded) == [HoldEnded(start.number, "Botho", True)]
    assert sorted((*signers.state.bags[3].faces, die)) == list(start.bag.faces)
    numbers = [rolled.number for rolled in since(signers, 0, Rolled)]
    assert numbers == sorted(set(numbers)) and start.number not in numbers


@pytest.mark.parametrize("values", [(), (bytes(32),)])
def test_the_absentee_cannot_return_without_the_value(values):
    signers = at_bots_roll()
    drop_out(signers, ANN)
    signers.owed_values = lambda key: values
    with pytest.raises(Illegal, match="Ann keeps back a value"):
        come_back(signers)


def test_after_five_skips_the_bot_rolls_afresh_and_the_absentee_has_lost_as_many_turns():
    signers = at_bots_roll()
    start = signers.state
    drop_out(signers, ANN)
    rolls(signers, "Botho")
    assert skips(signers, start.length) == [("Botho", "held"), ("Ann", None)] * 5
    assert since(signers, start.length, HoldEnded) == [HoldEnded(start.number, "Botho", False)]
    assert not signers.state.arrears.turns


def test_nobody_sits_out_for_anothers_missing_value():
    signers = at_bots_roll(5)
    start = signers.state
    drop_out(signers, BOB, CY)
    signers.ledger.append(change(signers, [0, 1, 3, 4]))
    rolls(signers, "Botho")
    assert skips(signers, start.length).count(("Bob", "owed")) == 1


def test_in_the_roll_off_the_bot_rolls_afresh_and_the_absentee_owes_five_turns():
    signers = Signers(3, bot="easy").play(lambda state: state.seat.bot)
    number = signers.state.number
    assert RollDisturbed(number, "redrawn", ("Botho",)) in drop_out(signers, ANN)
    assert signers.state.roll_off and signers.state.seat.bot
    come_back(signers)
    rolls(signers, "Ann")
    assert skips(signers, 0) == [("Ann", "owed")] * 5


def test_if_no_seat_could_play_the_bot_rolls_afresh_and_the_absentee_owes_five_turns():
    signers = at_bots_roll()
    keys = list(signers.identities)
    given_up = tuple(signers.sign(keys[n], Resignation(n, False)) for n in (BOB, CY))
    signers.ledger.append(change(signers, [0, 1, 2], resignations=given_up))
    start = signers.state
    assert HoldEnded(start.number, "Botho", False) in drop_out(signers, ANN)
    come_back(signers)
    rolls(signers, "Ann")
    assert skips(signers, start.length) == [("Ann", "owed")] * 5


def test_a_bot_does_not_wait_for_a_player_who_has_left():
    signers = at_bots_roll()
    start = signers.state
    drop_out(signers, ANN)
    signers.ledger.append(change(signers, [1, 2], exits=(Exit(start.charter.keys[0], False),)))
    rolls(signers, "Botho")
    assert skips(signers, start.length).count(("Botho", "held")) == 1


def test_a_persons_roll_goes_on_once_then_is_spoiled_and_then_ignores_that_player():
    signers = until_roll(Signers(3), "Ann")
    bob = signers.state.charter.keys[BOB]
    assert RollDisturbed(signers.state.number, "reduced", ("Bob",)) in drop_out(signers, BOB)
    come_back(signers)
    rolls(signers, "Cy")

    start = until_roll(signers, "Ann").state
    assert bob in start.roll.counted
    assert RollSpoiled(start.number, "Ann", ("Bob",)) in drop_out(signers, BOB)
    assert skips(signers, start.length) == [("Ann", "spoiled"), ("Bob", None)]
    come_back(signers)

    rolls(signers, "Ann")
    assert bob in until_roll(signers, "Cy").state.roll.counted
    die = undisturbed_die(until_roll(signers, "Ann"))
    assert bob not in signers.state.roll.counted
    assert not any(isinstance(e, RollDisturbed | RollSpoiled) for e in drop_out(signers, BOB))
    assert rolls(signers, "Ann") == die


def test_who_spoils_a_roll_sits_out_a_turn_though_they_return_at_once():
    signers = Signers(3)
    for _ in range(2):
        rolls(signers, "Cy")
        until_roll(signers, "Ann")
        drop_out(signers, CY)
        come_back(signers)
    rolls(signers, "Ann")
    assert skips(signers, 0) == [("Ann", "spoiled"), ("Cy", "owed")]


def test_nobody_is_ignored_if_the_roller_would_then_roll_alone():
    signers = Signers(3)
    for _ in range(2):
        rolls(signers, "Cy")
        drop_out(until_roll(signers, "Ann"), BOB)
        come_back(signers)
    drop_out(until_roll(signers, "Cy"), CY)
    assert signers.state.seat.name == "Ann" and len(signers.state.roll.counted) == 2


def test_of_two_who_keep_dropping_out_the_worse_is_ignored():
    signers = Signers(3)
    for absentee in (BOB, BOB, CY, CY, CY):
        rolls(signers, "Cy")
        drop_out(until_roll(signers, "Ann"), absentee)
        come_back(signers)
    rolls(signers, "Cy")
    assert until_roll(signers, "Ann").state.roll.ignored == {signers.state.charter.keys[CY]}


def test_two_of_three_can_hold_a_bot_only_twice_each_and_then_do_not_see_its_die():
    signers = Signers(3, bot="easy")
    for absentee in (ANN, ANN, BOB, BOB, BOB, ANN):
        rolls(signers, "Cy")
        if until_roll(signers, "Botho").state.roll.held_die:
            rolls(signers, "Cy")
        drop_out(until_roll(signers, "Botho"), absentee)
        come_back(signers)
    bots_rolls = [held for held in since(signers, 0, RollHeld) if held.player == "Botho"]
    assert len(bots_rolls) == 4 and len(since(signers, 0, RollDisturbed)) == 2
    assert signers.state.seat.bot and signers.state.actor == signers.state.charter.keys[CY]


def test_a_persons_held_die_that_is_dropped_counts_against_whoever_kept_a_value_from_it():
    signers = until_roll(Signers(3), "Ann")
    signers.ledger.append(change(signers, [BOB, CY], shares=signers.next_step()[1:2]))
    signers.ledger.append(change(signers, [ANN, CY]))
    assert not signers.state.arrears.held[0].die
    rolls(signers, "Ann")
    assert signers.state.arrears.misses[signers.state.charter.keys[BOB], 0] == 1


def test_a_roll_that_only_the_roller_would_be_left_in_is_drawn_again():
    signers = Signers(3)
    drop_out(until_roll(signers, "Cy"), CY)
    number = signers.state.number
    signers.ledger.append(change(signers, [ANN, CY]))
    assert RollDisturbed(number, "redrawn", ("Ann",)) in signers.ledger.entries[-1].events


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("is_showing", [False, True])
def test_going_away_is_no_way_to_be_rid_of_a_die(is_showing, seed):
    signers = until_roll(Signers(3, seed=seed), "Bob")
    die, number = undisturbed_die(signers), signers.state.number
    if is_showing:
        signers.ledger.append(signers.next_step())
    events = drop_out(signers, BOB)
    assert RollHeld(number, "Bob", ("Bob",)) in events and Skipped("Bob") in events
    come_back(signers)
    drop_out(until_roll(signers, "Bob"), BOB)  # nor is going away again
    come_back(signers)
    assert rolls(signers, "Bob") == die and not signers.state.arrears.held


def test_nothing_is_held_of_a_roll_that_a_cheat_may_have_seen_on_a_fork():
    signers = until_roll(Signers(5), "Bob")
    share = signers.next_step()[0]
    other = signers.sign(share.author, replace(share.claim, commitment=bytes(32)))
    proof, exit = Proof((share, other)), Exit(share.author, False)
    signers.ledger.append(change(signers, [2, 3, 4], proofs=(proof,), exits=(exit,)))
    assert not signers.state.arrears.held


def test_a_die_that_is_showing_is_not_held_if_its_player_stays_or_resigns():
    signers = Signers(3).play(lambda state: state.game.moves and state.seat.name == "Bob")
    drop_out(signers, CY)
    assert not signers.state.arrears.held
    resignation = signers.sign(signers.state.actor, Resignation(signers.state.seat.colour, True))
    signers.ledger.append(change(signers, [ANN, CY], resignations=(resignation,)))
    assert not signers.state.arrears.held


def test_version_1_holds_nothing():
    signers = at_bots_roll(version=1)
    events = drop_out(signers, ANN)
    assert RollDisturbed(signers.state.number, "reduced", ("Ann",)) in events
    come_back(signers)
    drop_out(until_roll(signers, "Bob"), BOB)
    assert not any(signers.state.arrears)


def test_dropping_out_does_not_turn_a_third_six_into_a_first():
    def is_due(signers):
        return (
            signers.state.roll and signers.state.game.sixes == 2 and undisturbed_die(signers) == 6
        )

    tables = (Signers(3, Rules.preset("ludo"), seed) for seed in range(50))
    played = (s.play(lambda state, s=s: state.game.over or is_due(s)) for s in tables)
    signers = next(filter(is_due, played))
    seat = signers.state.seat
    drop_out(signers, seat.colour)
    come_back(signers)
    until_roll(signers, seat.name)
    signers.ledger.append(signers.next_step())
    assert Passed(seat.name, "no-move", "third-six") in signers.ledger.entries[-1].events
    assert signers.state.seat != seat


def test_a_skip_tells_of_a_barrier_that_an_away_player_has_left():
    def start(opening):
        return Game.at(opening.rules, [(-1, -1, 5, 5), (-1, -1, 5, 6), (-1,) * 4, None], 0)

    with shortcuts(start):
        signers = Signers(3, Rules.preset("ludo"))
    for away, bars in (0, True), (1, False):
        drop_out(signers, away)
        first = signers.state.length
        signers.play(lambda state, first=first: state.length > first + 8)
        skips = (e for entry in signers.ledger.entries[first:] for e in entry.events)
        assert Skipped(NAMES[away], bars=bars) in skips
        come_back(signers)


def test_a_turn_that_lapses_in_a_change_is_not_also_taken_from_the_next_player():
    """Ann's only move is backward onto Bob, who resigns as she goes away."""
    rules = Rules(backward_capture=True)
    pieces = [(39, 41, 42, 43), (25, 26, 27, 28), (-1,) * 4, (-1,) * 4]

    def to_move(state):
        return state.game.moves and state.seat.name == "Ann" and state.game.die > 1

    with shortcuts(lambda opening: Game.at(rules, pieces, 0)):
        tables = (Signers(4, rules, seed=seed) for seed in range(200))
        played = (s.play(lambda state: state.game.moves and not state.roll_off) for s in tables)
        signers = next(s for s in played if to_move(s.state))
    resigned = signers.sign(list(signers.identities)[BOB], Resignation(BOB, to_bot=False))
    signers.ledger.append(change(signers, [1, 2, 3], resignations=(resigned,)))
    assert signers.state.seat.name == "Cy"


def test_nobody_may_pass_while_blocking_the_way():
    def start(opening):
        return Game.at(opening.rules, [(3, 3, 9, 9), None, (-1,) * 4, None], 0)

    with shortcuts(start):
        signers = Signers(2, Rules.preset("ludo"), timer=15).play(lambda state: state.is_choice)
    with pytest.raises(Illegal, match="Ann passed while blocking the way"):
        signers.ledger.append((signers.sign(signers.state.actor, Pass()),))

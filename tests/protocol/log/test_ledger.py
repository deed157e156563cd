from dataclasses import replace

import pytest

from p2pludo.problem import Problem
from p2pludo.protocol.events import Begins, Moved, Rolled
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.wire.charter import Seat, SignedCharter
from p2pludo.protocol.wire.claims import Pass, Play, Resignation, Seal
from p2pludo.protocol.wire.crypto import Identity
from p2pludo.protocol.wire.errors import Illegal
from p2pludo.protocol.wire.messages import Steps
from p2pludo.protocol.wire.statement import Statement
from p2pludo.protocol.wire.steps import Signed
from p2pludo.rules import Rules
from tests.simulation import starts
from tests.simulation.shortcuts import shortcuts
from tests.tables import Signers, change


def refused(signers, step, cause):
    head = signers.state.head
    with pytest.raises(Illegal, match=cause):
        signers.ledger.append(Signed(tuple(step)) if isinstance(step, list) else step)
    assert signers.state.head == head
    signers.ledger.append(signers.next_step())


def at_a_move():
    return Signers().play(until=lambda state: state.game.moves)


def test_a_forged_signature_is_refused():
    signers = at_a_move()
    (move,) = signers.next_step().statements
    other = next(i for key, i in signers.identities.items() if key != move.author)
    forged = replace(move, signature=other.sign("statement", move.body), _authentic=None)
    refused(signers, [forged], "signature is false")


@pytest.mark.parametrize("passing", [False, True])
def test_a_decision_out_of_turn_is_refused(passing):
    signers = at_a_move()
    (move,) = signers.next_step().statements
    other = next(key for key in signers.identities if key != move.author)
    refused(signers, [signers.sign(other, Pass() if passing else move.claim)], "out of turn")


def test_a_move_against_the_rules_is_refused():
    signers = at_a_move()
    refused(signers, [signers.sign(signers.state.chooser, Play(30, 31))], "against the rules")


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ({"game": bytes(32)}, "another game"),
        ({"epoch": 1}, "another epoch"),
        ({"head": bytes(32)}, "does not follow"),
    ],
)
def test_a_statement_from_elsewhere_is_refused(where, cause):
    signers = at_a_move()
    (move,) = signers.next_step().statements
    refused(signers, [signers.sign(move.author, move.claim, **where)], cause)


def test_the_highest_roll_begins_and_ties_roll_again():
    ties = 0
    for seed in range(12):
        ledger = Signers(4, seed=seed).play(until=lambda state: not state.roll_off).ledger
        rolls = [rolled for _, rolled in ledger.happenings(Rolled) if not rolled.game]
        ((position, begins),) = ledger.happenings(Begins)
        contenders = ["Ann", "Bob", "Cy", "Di"]
        while len(contenders) > 1:
            this_round, rolls = rolls[: len(contenders)], rolls[len(contenders) :]
            assert [rolled.player for rolled in this_round] == contenders
            contenders = [r.player for r in this_round if r.die == max(r.die for r in this_round)]
            ties += len(contenders) > 1
        assert not rolls
        assert [begins.player] == [ledger.positions[position].state.seat.name] == contenders
    assert ties


def test_balanced_dice_come_from_each_colours_own_bag():
    ledger = Signers(2, Rules.preset("casual")).play().ledger
    for name in ("Ann", "Bob"):
        rolls = [r.die for _, r in ledger.happenings(Rolled) if r.player == name and r.game]
        bags = {tuple(sorted(rolls[i : i + 12])) for i in range(0, len(rolls) - 11, 12)}
        assert bags == {(1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6)}


def test_the_end_takes_a_majority_and_nothing_follows_it():
    signers = Signers(3, Rules.preset("casual"))
    with pytest.raises(Illegal, match="not for the end"):
        signers.ledger.close(signers.seals())
    step = signers.next_step()
    seals = signers.play(until=lambda state: state.game.over).seals()
    for too_few in (seals[:1], seals[:1] * 2, seals[::-1], ()):
        with pytest.raises(Illegal, match="majority"):
            signers.ledger.close(too_few)
    signers.ledger.close(seals[1:])
    with pytest.raises(Illegal, match="follows the end"):
        signers.ledger.append(step)


def test_a_seal_must_be_genuine_and_for_this_very_end():
    signers = Signers(2, Rules.preset("casual")).play(until=lambda state: state.game.over)
    ann, bob = signers.seals()
    for seal, cause in [
        (replace(bob, signature=ann.signature, _authentic=None), "signature is false"),
        (signers.sign(bob.author, Seal(), head=signers.state.id), "not for the end"),
        (signers.sign(bob.author, Seal(), epoch=1), "not for the end"),
    ]:
        with pytest.raises(Illegal, match=cause):
            signers.ledger.close((ann, seal))
    signers.ledger.close((ann, bob))
    with pytest.raises(Illegal):
        signers.ledger.close((ann, bob))


def test_a_strangers_statement_is_refused_even_where_it_is_only_quoted():
    signers, stranger = Signers(), Identity(bytes(32), bytes(32))
    quoted = Statement.sign(
        stranger, signers.state.id, 0, signers.state.head, Resignation(0, False)
    )
    refused(signers, change(signers, [0, 1], resignations=(quoted,)), "another game")


def test_steps_that_follow_no_head_of_the_log_are_refused():
    other = Signers(seed=1)
    with pytest.raises(Illegal, match="does not follow"):
        Signers().ledger.restore(Steps((other.next_step(),)))


def test_a_charter_needs_every_signature():
    charter = Signers().charter
    for signatures in (charter.signatures[:2], charter.signatures[::-1]):
        with pytest.raises(Illegal, match="missing or false"):
            Ledger(SignedCharter(charter.body, signatures))


@pytest.mark.parametrize(
    "changes",
    [
        {"version": 2},
        {"host": bytes(32)},
        {"players": ()},
        {"seats": (Seat("A", 0, bot="easy"),) * 3},
    ],
)
def test_an_unsound_charter_is_refused(changes):
    with pytest.raises(Illegal):
        Signers(**changes)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda ann, bob, cy: (ann, replace(bob, colour=2), replace(cy, colour=1)),
        lambda ann, bob, cy: (ann, bob, replace(cy, name="Bob")),
        lambda ann, bob, cy: (ann, bob, replace(cy, key=bytes([9]) * 32)),
    ],
    ids=["out of order", "one name twice", "a key that does not sign"],
)
def test_a_charters_seats_must_fit_its_players(spoil):
    with pytest.raises(Illegal, match="do not fit together"):
        Signers(seats=spoil(*Signers().state.charter.seats))


@pytest.mark.parametrize(
    "fields",
    [
        {"colour": 6, "bot": "easy"},
        {"colour": 0},
        {"colour": 0, "bot": "best"},
        {"colour": 0, "bot": "easy", "key": bytes(32)},
    ],
)
def test_a_seat_has_a_colour_and_either_a_key_or_a_known_bot(fields):
    with pytest.raises(Problem, match="a seat needs"):
        Seat("Ann", **fields)


@pytest.mark.parametrize("timer", [0, 15])
def test_a_pass_is_allowed_only_where_a_timer_can_run_out(timer):
    signers = Signers(timer=timer).play(lambda state: state.chooser)
    key = signers.state.chooser
    if not timer:
        refused(signers, [signers.sign(key, Pass())], "no timer running")
        return
    signers.ledger.append(Signed((signers.sign(key, Pass()),)))
    assert signers.play(lambda state: state.chooser == key).state.timed_out == {key}
    signers.ledger.append(signers.next_step())
    assert not signers.state.timed_out


def test_nobody_who_blocks_the_way_may_pass():
    with shortcuts(starts.placed((5, 5, 20, 56), (28, 56, 56, 56))):
        signers = Signers(2, Rules.preset("ludo"), timer=15)
    ann = signers.keys[0]
    assert signers.play(lambda state: state.chooser == ann).state.blocks
    refused(signers, [signers.sign(ann, Pass())], "blocking the way")


def test_a_decision_stands_alone_in_its_step():
    signers = at_a_move()
    refused(signers, list(signers.next_step().statements * 2), "exactly the statements")


def test_positions_count_each_roll_move_and_change():
    signers = Signers(3, Rules.preset("casual"), bot="easy")
    signers.ledger.append(change(signers, [0, 1, 2]))
    ledger = signers.play().ledger
    moves = len(list(ledger.happenings(Moved)))
    assert [each.state.position for each in ledger.positions] == list(range(len(ledger.positions)))
    assert ledger.state.position == 1 + ledger.rolls() + moves > ledger.state.length

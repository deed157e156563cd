from dataclasses import replace

import pytest

from p2pludo.protocol.events import Begins, Rolled
from p2pludo.protocol.legacy.charter import OlderCharter
from p2pludo.protocol.legacy.claims import Pass, Play2, Resignation, Seal, Steps
from p2pludo.protocol.legacy.ledger import OlderLedger
from p2pludo.protocol.wire.charter import Seat
from p2pludo.protocol.wire.crypto import Identity
from p2pludo.protocol.wire.errors import Illegal
from p2pludo.protocol.wire.statement import Statement
from p2pludo.rules import Rules
from tests.older_tables import Signers, change


def refused(signers, step, cause):
    head = signers.state.head
    with pytest.raises(Illegal, match=cause):
        signers.ledger.append(tuple(step))
    assert signers.state.head == head
    signers.ledger.append(signers.next_step())


def at_a_move():
    return Signers().play(until=lambda state: state.game.moves)


def test_a_false_reveal_is_refused():
    signers = Signers()
    first, *rest = signers.next_step()
    lie = signers.sign(first.author, replace(first.claim, value=bytes(32)))
    refused(signers, [lie, *rest], "Bob's share does not open its commitment")


def test_a_forged_signature_is_refused():
    signers = at_a_move()
    (move,) = signers.next_step()
    other = next(i for key, i in signers.identities.items() if key != move.author)
    forged = replace(move, signature=other.sign("statement", move.body), _authentic=None)
    refused(signers, [forged], "signature is false")


@pytest.mark.parametrize("passing", [False, True])
def test_a_decision_out_of_turn_is_refused(passing):
    signers = at_a_move()
    (move,) = signers.next_step()
    other = next(key for key in signers.identities if key != move.author)
    refused(signers, [signers.sign(other, Pass() if passing else move.claim)], "out of turn")


def test_a_move_against_the_rules_is_refused():
    signers = at_a_move()
    refused(signers, [signers.sign(signers.state.actor, Play2(30, 31))], "against the rules")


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
    (move,) = signers.next_step()
    refused(signers, [signers.sign(move.author, move.claim, **where)], cause)


def test_a_roll_needs_every_share_and_the_roller_last():
    signers = Signers()
    refused(signers, signers.next_step()[1:], "exactly the statements")
    refused(signers, signers.next_step()[::-1], "exactly the statements")
    *others, last = signers.next_step()
    refused(signers, [*others, signers.sign(last.author, replace(last.claim, seen=()))], "name all")


def test_the_die_does_not_depend_on_what_the_roller_can_still_choose():
    one, other = Signers(), Signers()
    one.ledger.append(one.next_step())
    *shares, last = other.next_step()
    other.ledger.append(
        (*shares, other.sign(last.author, replace(last.claim, commitment=bytes(32))))
    )
    assert one.state.head != other.state.head
    assert one.ledger.entries[1].events == other.ledger.entries[1].events


def test_the_highest_roll_begins_and_ties_roll_again():
    ties = 0
    for seed in range(12):
        ledger = Signers(4, seed=seed).play(until=lambda state: not state.roll_off).ledger
        rolls = [rolled for _, rolled in ledger.happenings(Rolled)]
        contenders = ["Ann", "Bob", "Cy", "Di"]
        while len(contenders) > 1:
            this_round, rolls = rolls[: len(contenders)], rolls[len(contenders) :]
            assert [rolled.player for rolled in this_round] == contenders
            contenders = [r.player for r in this_round if r.die == max(r.die for r in this_round)]
            ties += len(contenders) > 1
        assert not rolls and ledger.entries[-1].events[-1] == Begins(ledger.state.seat.name)
        assert [ledger.state.seat.name] == contenders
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


def test_only_the_roller_says_which_shares_it_has_seen():
    signers = Signers()
    first, *rest = signers.next_step()
    early = signers.sign(first.author, replace(first.claim, seen=(bytes(32),)))
    refused(signers, [early, *rest], "Bob rolled out of turn")


def test_a_keeper_must_play_the_bots_own_move():
    signers = Signers(2, bot="normal")
    refused(signers, [signers.misplay_bot()], "Ann did not play the bot's own move")


def test_steps_that_follow_no_head_of_the_log_are_refused():
    other = Signers(seed=1)
    with pytest.raises(Illegal, match="does not follow"):
        Signers().ledger.restore(Steps((other.next_step(),)))


def test_a_charter_needs_every_signature():
    charter = Signers().charter
    for signatures in (charter.signatures[:2], charter.signatures[::-1]):
        with pytest.raises(Illegal, match="missing or false"):
            OlderLedger(OlderCharter(charter.body, signatures))


@pytest.mark.parametrize(
    "changes",
    [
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

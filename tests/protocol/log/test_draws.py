"""Deals, boxes and runs, and what a change does to a draw."""

from dataclasses import replace
from itertools import combinations, pairwise

import pytest

from p2pludo import bots
from p2pludo.protocol.events import Away, Moved, Rolled
from p2pludo.protocol.log import proofs
from p2pludo.protocol.log.chronicle import Restart
from p2pludo.protocol.wire.charter import Commitment
from p2pludo.protocol.wire.claims import Confirmation, Exit, Opener, Pass, Play, Proof, Resignation
from p2pludo.protocol.wire.errors import Illegal
from p2pludo.protocol.wire.steps import LONGEST_RUN, Run, Signed, StandIn
from p2pludo.rules import Rules
from tests.tables import (
    Signers,
    change,
    come_back,
    drop_out,
    leaving,
    next_dice,
    until_choice,
    until_draw,
)

ANN, BOB, CY = range(3)


def refused(signers, step, cause):
    with pytest.raises(Illegal, match=cause):
        signers.ledger.append(step)


def openers(signers, group):
    return tuple(Opener(key, signers.secrets(key).box_secret) for key in group)


@pytest.mark.parametrize(("members", "boxes"), [(1, 0), (2, 0), (3, 1), (4, 1), (5, 4), (6, 5)])
def test_any_majority_of_the_others_opens_a_box(members, boxes):
    signers = Signers(members, bot="easy" if members == 1 else None)
    (dealer, *others), draw = signers.keys, signers.state.draw
    deal = signers.deal(dealer)
    assert len(set(deal.claim.boxes)) == len(deal.claim.boxes) == boxes
    for group in combinations(others, members // 2 + 1):
        first, *rest = openers(signers, group)
        assert draw.unbox(deal, [first, *rest]) == signers.secrets(dealer).value
        guessed = replace(first, box_secret=bytes(32))
        assert not draw.is_value_of(dealer, draw.unbox(deal, [guessed, *rest]))


def test_the_step_of_the_deals_has_a_sound_one_of_each_dealer_in_order():
    signers = Signers()
    ann, *others = deals = signers.next_step().statements
    refused(signers, Signed(deals[1:]), "exactly the statements")
    refused(signers, Signed(deals[::-1]), "exactly the statements")
    for fault in {"boxes": ()}, {"commitment": Commitment(bytes(32), bytes(32))}:
        refused(
            signers, Signed((signers.deal(ann.author, **fault), *others)), "Ann's deal is faulty"
        )
    signers.ledger.append(Signed(deals))
    refused(signers, Signed((signers.deal(ann.author),)), "out of turn")


def test_each_deal_of_a_step_is_for_the_head_that_the_step_follows():
    signers = Signers()
    *deals, last = signers.next_step().statements
    elsewhere = signers.sign(last.author, last.claim, head=bytes(32))
    refused(signers, Signed((*deals, elsewhere)), "does not follow")


def test_the_dice_depend_on_nothing_that_a_dealer_can_still_choose():
    one, other = Signers(), Signers()
    *deals, last = other.next_step().statements
    varied = other.deal(last.author, commitment=other.commitment(last.author, 9, 9))
    other.ledger.append(Signed((*deals, varied)))
    one.ledger.append(one.next_step())
    assert one.state.head != other.state.head and next_dice(one) == next_dice(other)


def test_a_run_needs_the_deals_and_each_true_value():
    signers, dealt = Signers(), Signers().play(lambda state: state.dealt)
    run = dealt.next_step()
    refused(signers, replace(run, head=signers.state.head), "has been dealt")
    refused(dealt, replace(run, head=signers.state.head), "does not follow")
    refused(dealt, replace(run, values=run.values[1:]), "has been dealt")
    refused(dealt, replace(run, values=(*run.values[:2], bytes(32))), "Cy's value does not open")


def test_a_run_ends_at_a_choice_at_the_end_or_after_sixteen_rolls():
    ledger = Signers(1, bot="easy").play().ledger
    ends = set()
    for earlier, entry in pairwise(ledger.entries):
        if isinstance(entry.step, Run):
            before, after = earlier.state, entry.state
            within = ledger.positions[before.position + 1 : after.position]
            assert not any(position.state.is_choice for position in within)
            is_full = after.rolls - before.rolls == LONGEST_RUN
            ends.add("choice" if after.is_choice else "end" if after.game.over else is_full)
            assert after.rolls - before.rolls <= LONGEST_RUN
    assert ends == {"choice", "end", True}


def run_with_a_choice_of_the_bot(version):
    """The table before such a run, and the run with another last move than the bot's own."""
    signers = Signers(1, bot="normal", bots=version, seed=1)
    while True:
        before = signers.play(lambda state: state.dealt).state
        signers.ledger.append(run := signers.next_step())
        moves = (moved for n, moved in signers.ledger.happenings(Moved) if n > before.position)
        *_, last = None, *(moved for moved in moves if moved.player == "Botho")
        if last and len(last.game.moves) > 1:
            other = next(move for move in last.game.moves if move != last.move)
            signers.ledger = signers.ledger.branch(before.length)
            return signers, run, replace(run, moves=(*run.moves[:-1], Play.of(other)))


@pytest.mark.parametrize("version", [1, bots.VERSION])
def test_a_run_lists_exactly_the_bots_own_moves(version):
    signers, run, misplayed = run_with_a_choice_of_the_bot(version)
    refused(signers, misplayed, "not the bot's own")
    refused(signers, replace(run, moves=run.moves[:-1]), "exactly the moves")
    refused(signers, replace(run, moves=(*run.moves, run.moves[0])), "exactly the moves")


def test_the_moves_of_other_bots_need_only_be_legal():
    signers, run, misplayed = run_with_a_choice_of_the_bot(bots.VERSION + 1)
    refused(signers, replace(run, moves=(*run.moves[:-1], Play(1, 50))), "against the rules")
    signers.ledger.append(misplayed)


def test_a_bot_stands_in_only_for_a_player_who_is_away():
    signers = until_choice(Signers(), "Bob")
    game = signers.state.game
    own = bots.choose("normal", game)
    refused(signers, StandIn(signers.state.head, Play.of(own)), "may not stand in")
    assert drop_out(signers, BOB) == (Away("Bob", stand_in=True),) and signers.state.game == game
    other = next(move for move in game.moves if move != own)
    refused(signers, StandIn(signers.state.head, Play.of(other)), "not the bot's own")
    refused(signers, Signed((signers.move(own),)), "out of turn")
    signers.ledger.append(StandIn(signers.state.head, Play.of(own)))
    moved = signers.ledger.positions[-1].events[0]
    assert (moved.player, moved.move, moved.stand_in) == ("Bob", own, True)


def test_no_bot_stands_in_once_no_present_person_races():
    signers = Signers(3, bot="easy")
    resigned = tuple(signers.sign(signers.keys[n], Resignation(n, False)) for n in (ANN, CY))
    signers.ledger.append(change(signers, range(3), resignations=resigned))
    assert drop_out(signers, BOB) == (Away("Bob", stand_in=False),)
    refused(signers, until_choice(signers, "Bob").next_step(), "may not stand in")
    come_back(signers)
    assert signers.play().ledger.finished


def test_a_bot_that_takes_a_seat_plays_the_die_that_is_showing():
    signers = until_choice(Signers(), "Bob")
    game, resigned = signers.state.game, signers.sign(signers.keys[BOB], Resignation(1, True))
    signers.ledger.append(change(signers, range(3), resignations=(resigned,)))
    signers.ledger.append(signers.next_step())
    moved = signers.ledger.positions[-1].events[0]
    assert (moved.game, moved.stand_in) == (game, False)


@pytest.mark.parametrize("seed", range(3))
def test_after_the_deals_dropping_out_and_returning_changes_no_die(seed):
    signers = until_draw(Signers(seed=seed, rules=Rules(dice="balanced")), dealt=True)
    dice = next_dice(signers)
    for absentee in ANN, BOB, CY:
        drop_out(signers, absentee)
        assert next_dice(signers) == dice
        come_back(signers)
    assert next_dice(signers) == dice and not signers.ledger.restarts()


@pytest.mark.parametrize("recorded", [[BOB], [ANN, BOB, CY]])
def test_a_recorded_deal_keeps_its_away_dealer_in_the_draw(recorded):
    signers = until_draw(Signers())
    dice, deals = next_dice(signers), [signers.deal(signers.keys[n]) for n in recorded]
    drop_out(signers, BOB, deals=deals)
    assert bool(signers.state.dealt) == (len(recorded) == 3) and next_dice(signers) == dice
    assert signers.play(lambda state: state.dealt).ledger.deals()[deals[0].author] == deals[0]
    assert len(signers.ledger.deals()) == 3 and not signers.ledger.restarts()


def test_a_draw_begins_again_with_fresh_values_if_an_undealt_dealer_is_set_away():
    signers = until_draw(Signers())
    before, bob = signers.state, signers.keys[BOB]
    stale = signers.sign(bob, signers.deal(bob).claim, epoch=7)
    drop_out(signers, BOB, deals=[stale, signers.deal(bob, boxes=())])
    old, new = before.draw, signers.state.draw
    assert (new.number, new.dealers) == (old.number + 1, tuple(signers.keys[::2]))
    assert [old.commitments[key] == new.commitments[key] for key in signers.keys] == [0, 1, 0]
    restart = Restart(signers.state.position, old.number, before.number, (bob,), was_dealt=False)
    assert signers.ledger.restarts() == [restart] and signers.state.set_away == (bob,)


def test_who_returns_during_a_draw_is_no_dealer_in_it():
    signers = Signers()
    drop_out(signers, CY)
    draw = until_draw(signers).state.draw
    come_back(signers)
    assert signers.state.draw == draw
    settled = signers.state.settled
    assert signers.play(lambda state: state.dealt).state.settled == settled  # Cy has not signed
    signers.ledger.append(signers.next_step())
    last = [rolled.number for _, rolled in signers.ledger.happenings(Rolled)][-1]
    assert signers.ledger.rolls_without() == {signers.keys[CY]: list(range(1, last + 1))}


def test_nobody_leaves_or_resigns_while_the_draw_is_dealt():
    signers = until_draw(Signers(), dealt=True)
    resigned = (signers.sign(signers.keys[CY], Resignation(2, True)),)
    kicked = (Exit(signers.keys[CY], False),)
    for staying, details in [
        ([0, 1], leaving(signers, CY)),
        ([0, 1], {"exits": kicked}),
        ([0, 1, 2], {"resignations": resigned}),
    ]:
        refused(signers, change(signers, staying, **details), "dice that have been dealt")


@pytest.mark.parametrize("exemption", ["proof", "unwitnessed", "one member"])
def test_an_exempt_change_begins_a_dealt_draw_again(exemption):
    signers = until_draw(Signers(2 if exemption == "one member" else 3, bot="easy"), dealt=True)
    last, staying = signers.keys[-1], range(len(signers.keys) - 1)
    details = {
        "proof": {"proofs": (Proof((signers.sign(last, Pass()),)),)},
        "unwitnessed": {"unwitnessed": True},
        "one member": leaving(signers, -1),
    }[exemption]
    signers.ledger.append(change(signers, staying, **{"exits": (Exit(last, False),), **details}))
    assert not signers.state.dealt and [r.was_dealt for r in signers.ledger.restarts()] == [True]


def test_a_false_box_is_a_proof_and_nothing_else_about_a_deal_is():
    signers = Signers(5)
    dealer, history = signers.keys[0], signers.ledger.at
    honest, groups = signers.deal(dealer), signers.state.draw.groups(dealer)
    false = signers.deal(dealer, boxes=(bytes(32), *honest.claim.boxes[1:]))
    first, *rest = opening = openers(signers, groups[0])
    assert proofs.holds(history, signers.state, Proof((false,), opening))
    for quoted, given in [
        ([honest], opening),
        ([false], openers(signers, groups[1])),
        ([false], ()),
        ([honest], (replace(first, box_secret=bytes(32)), *rest)),
        ([honest], opening[::-1]),
        ([honest], opening[1:]),
        ([signers.sign(dealer, false.claim, epoch=1)], opening),
        ([signers.sign(dealer, false.claim, head=bytes(32))], opening),
        ([signers.sign(dealer, Pass())], opening),
        ([honest, false], opening),
    ]:
        assert not proofs.holds(history, signers.state, Proof(tuple(quoted), tuple(given)))


def test_a_legal_statement_that_is_no_deal_has_no_box_to_open():
    signers = until_draw(Signers(3), dealt=True)
    ann, *others = signers.keys
    proof = Proof(
        (signers.sign(ann, Confirmation(signers.state.length)),), openers(signers, others)
    )
    assert not proofs.holds(signers.ledger.at, signers.state, proof)

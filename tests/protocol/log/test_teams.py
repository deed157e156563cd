"""Under `teams` a side has two seats. Ann and Cy are partners, and so are Bob and Di."""

import pytest

from p2pludo.protocol.events import Home, Left, Removed
from p2pludo.protocol.wire.claims import Resignation
from p2pludo.rules import Game, Rules
from tests.simulation.shortcuts import shortcuts
from tests.tables import Signers, change, leaving

TEAMS = Rules.preset("quick", teams=True)
EVERYONE = range(4)


def resign(signers, *numbers):
    keys = list(signers.identities)
    signed = tuple(signers.sign(keys[n], Resignation(n, to_bot=False)) for n in numbers)
    present = [n for n, key in enumerate(keys) if key in signers.state.seating.present]
    signers.ledger.append(change(signers, present, resignations=signed))
    return [event for event in signers.ledger.positions[-1].events if isinstance(event, Removed)]


@pytest.fixture
def ann_is_home():
    def start(opening):
        return Game.at(opening.rules, [(42, 43), *opening.pieces[1:]], 1)

    with shortcuts(start):
        yield Signers(4, TEAMS).play(lambda state: not state.roll_off)


def test_all_four_roll_for_who_begins_and_partners_share_their_place():
    signers = Signers(4, TEAMS)
    assert list(signers.state.roll_off) == list(EVERYONE)
    state = signers.play().state
    (winner,), (partner,) = state.ranking, state.partners
    assert (winner, partner) in [("Ann", "Cy"), ("Bob", "Di")]
    assert signers.ledger.positions[-1].events[-2:] == (Home(winner, 1), Home(partner, 1))


def test_a_bot_plays_for_a_partner_who_resigns_and_the_side_goes_with_its_last_person():
    signers = Signers(4, TEAMS).play(lambda state: state.length > 20 and not state.dealt)
    assert resign(signers, 2) == [Removed("Cy", "resigned", to_bot=True)]
    assert signers.state.seating.seat(2).bot == "normal" and signers.state.game.racing == (0, 1)
    signers.play(lambda state: state.length > 40 and not state.dealt)
    assert resign(signers, 0) == [Removed("Ann", "resigned", to_bot=False)]
    assert signers.state.game.colours == (1, 3)
    assert (signers.state.ranking, signers.state.partners) == (("Bob",), ("Di",))


def test_the_partner_of_a_bot_takes_the_side_off_the_board():
    signers = Signers(3, TEAMS, bot="easy")
    assert resign(signers, 1) == [Removed("Bob", "resigned", to_bot=False)]
    assert signers.state.ranking == ("Ann",)


def test_leaving_once_home_retires_nobody(ann_is_home):
    signers = ann_is_home
    signers.ledger.append(change(signers, [1, 2, 3], **leaving(signers, 0)))
    assert Left("Ann") in signers.ledger.positions[-1].events
    assert signers.state.game.colours == tuple(EVERYONE)
    assert signers.play().ledger.finished


@pytest.mark.parametrize("has_left", [False, True])
def test_a_partner_who_is_home_keeps_the_side_in_the_race_while_at_the_table(ann_is_home, has_left):
    signers = ann_is_home
    if has_left:
        signers.ledger.append(change(signers, [1, 2, 3], **leaving(signers, 0)))
    assert resign(signers, 2) == [Removed("Cy", "resigned", to_bot=not has_left)]
    assert signers.state.game.over == has_left


@pytest.mark.parametrize("order", [(0, 2), (2, 0)])
def test_partners_who_leave_in_one_change_leave_no_bot_behind(ann_is_home, order):
    signers = ann_is_home
    signers.ledger.append(change(signers, [1, 3], **leaving(signers, *order)))
    assert Removed("Cy", "resigned", to_bot=False) in signers.ledger.positions[-1].events
    assert signers.state.ranking == ("Bob",)

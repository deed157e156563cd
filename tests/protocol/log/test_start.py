"""A charter may start from a position."""

from dataclasses import replace

import pytest

from p2pludo.problem import Problem
from p2pludo.protocol.events import Begins
from p2pludo.protocol.wire.errors import Illegal
from p2pludo.protocol.wire.start import Origin, Placement, Start
from p2pludo.rules import Bag, Rules, notation
from p2pludo.rules.options import PRESETS
from tests.tables import Signers

ORIGIN = Origin(bytes(32), bytes(32))
MIDWAY = notation.read("official y,y,4,20/y,y,y,37/y,3,a,d/- red die=3")


def start_at(game=MIDWAY, **changes):
    bags = (Bag.full(game.rules).faces,) * len(game.pieces)
    return replace(Start(Placement.of(game), bags, False, "continuation", ORIGIN), **changes)


def placed(**changes):
    return start_at(placement=replace(Placement.of(MIDWAY), **changes))


@pytest.mark.parametrize("preset", PRESETS)
def test_every_position_of_a_game_can_start_another(preset):
    rules = Rules.preset(preset)
    for position in Signers(4, rules).play().ledger.positions:
        state = position.state
        start = start_at(state.game, bags=tuple(bag.faces for bag in state.bags))
        assert start.fits(state.charter.opening()) and start.placement.game(rules) == state.game


def test_a_die_that_is_showing_is_roll_1_and_no_luck():
    ledger = Signers(start=start_at()).play().ledger
    first, second, *_ = ledger.course()
    assert (first.step, first.die, first.faces, second.faces) == (0, 3, (3,), None) and first.move
    assert ledger.derivation(2).draw == 1 and not list(ledger.happenings(Begins))
    with pytest.raises(Problem, match="made in the game that this one starts from"):
        ledger.derivation(1)


def test_a_start_keeps_the_bags_and_can_begin_with_a_roll_off():
    rules = Rules(dice="balanced")
    start = start_at(notation.read("official,dice=balanced y,y,y,5/y,y,y,5/y,y,y,5/- red"))
    start = replace(start, bags=((2,),) * 4, roll_off=True, purpose="unwitnessed")
    ledger = Signers(3, rules, start=start).play().ledger
    assert [roll.die for roll in ledger.course()[:3]] == [2, 2, 2]
    assert list(ledger.happenings(Begins)) and ledger.state.unwitnessed


def test_a_game_that_starts_at_its_end_only_needs_its_seals():
    over = notation.read("official a,b,c,d/y,y,y,3/-/- red retired=green")
    ledger = Signers(start=start_at(over)).play().ledger
    assert ledger.ending.ranking == ("Ann", "Bob", "Cy") and ledger.ending.head == ledger.state.id


@pytest.mark.parametrize(
    "start",
    [
        placed(pieces=(*Placement.of(MIDWAY).pieces[:2], (), ())),
        placed(pieces=(*Placement.of(MIDWAY).pieces, (), ())),
        placed(pieces=((0, 0, 21, 5), *Placement.of(MIDWAY).pieces[1:])),
        placed(pieces=((0, 0, 5, 99), *Placement.of(MIDWAY).pieces[1:])),
        placed(turn=3),
        placed(turn=99),
        placed(die=7),
        placed(attempt=2),
        placed(sixes=1),
        placed(ranking=(1,)),
        placed(retired=(3,)),
        placed(retired=(77,)),
        start_at(bags=()),
        start_at(bags=((6,),) * 4),
        start_at(roll_off=True),
        start_at(origin=None),
    ],
)
def test_a_start_that_could_not_be_is_refused(start):
    with pytest.raises(Illegal, match="starting position"):
        Signers(start=start)


def test_the_places_of_those_who_are_not_home_follow_from_the_position():
    over = notation.read("official a,b,c,d/y,y,y,3/-/- red retired=green")
    winner, second, third = over.ranking
    swapped = replace(Placement.of(over), ranking=(winner, third, second))
    with pytest.raises(Illegal, match="starting position"):
        Signers(start=start_at(over, placement=swapped))


@pytest.mark.parametrize("faces", [(6, 6, 6), (2, 1), (7,)])
def test_a_balanced_bag_holds_only_what_could_be_left(faces):
    game = notation.read("official,dice=balanced y,y,y,5/y,y,y,5/y,y,y,5/- red")
    with pytest.raises(Illegal, match="starting position"):
        Signers(3, game.rules, start=start_at(game, bags=(faces,) * 4))

import pytest

from p2pludo.analysis.hints import Why, advise
from p2pludo.bots import choose
from p2pludo.bots.evaluation import CERTAIN
from p2pludo.rules import Game, Rules, notation
from p2pludo.scripting.matches import Match

EXAMPLES = {
    Why.FINISHES: ("casual 38,b,c,d/-/y,y,y,y/- red die=2", 38),
    Why.CAPTURES: ("casual y,y,4,20/-/y,y,y,27/- red die=3", 4),
    Why.FORFEITS: ("casual,capture=penalty y,y,4,20/-/y,y,y,27/- red die=3", 20),
    Why.ENTERS: ("casual y,y,y,5/-/y,y,y,y/- red die=6", -1),
    Why.REACHES_GOAL: ("casual y,y,5,38/-/y,y,y,y/- red die=3", 38),
    Why.MAKES_ROOM: ("casual y,y,5,a/-/y,y,y,y/- red die=3", 40),
    Why.ESCAPES: ("casual y,y,8,30/-/y,y,y,24/- red die=4", 8),
    Why.ONTO_START: ("casual y,y,17,38/-/y,y,y,y/- red die=3", 17),
    Why.INTO_DANGER: ("casual y,y,9,38/-/y,y,y,30/- red die=3", 9),
    Why.CLEARS_START: ("casual y,y,0,30/-/y,y,y,y/- red die=3", 0),
    Why.CHASES: ("casual y,y,2,30/-/y,y,y,30/- red die=3", 2),
    Why.LEADS: ("casual y,5,30,d/-/y,y,y,y/- red die=3", 30),
    Why.CATCHES_UP: ("casual y,5,30,d/-/y,y,y,y/- red die=3", 5),
    Why.STRIKES_BACK: ("casual,backward_capture=on,capture=must y,y,y,9/-/y,y,y,26/- red die=3", 9),
    Why.ROLLS_AGAIN: ("mobile y,y,2,c/-/y,y,y,y/- red die=3", 53),
    Why.NEARS_CENTRE: ("ludo y,y,2,a/-/y,y,y,y/- red die=3", 51),
    Why.SHELTERS: ("mobile y,y,5,30/-/y,y,y,y/- red die=3", 5),
    Why.BARS: ("ludo y,y,4,7/-/y,y,y,y/- red die=3", 4),
    Why.STACKS: ("mobile y,y,4,7/-/y,y,y,y/- red die=3", 4),
    Why.LEAVES_COVER: ("mobile y,y,34,50/-/y,y,y,6/- red die=3", 34),
    Why.BEHIND_DANGER: ("casual,backward_capture=on y,y,22,38/-/y,y,y,9/- red die=3", 22),
    Why.FREES_PARTNER: ("casual,teams=on y,y,8,31/y,y,y,y/y,y,y,24/y,y,y,y red die=4", 8),
}


@pytest.mark.parametrize("why", Why)
def test_each_reason_is_given_where_it_fits(why):
    position, source = EXAMPLES[why]
    reasons = {advice.move.source: advice.why for advice in advise(notation.read(position))}
    assert reasons[source] == why


def test_all_moves_are_ranked_and_the_first_is_what_hard_plays():
    for roll in Match(Rules(), ("random",) * 4, seed=1).course(0)[::7]:
        if (game := roll.game.roll(roll.die)).moves:
            moves, chances, reasons = zip(*advise(game), strict=True)
            assert tuple(sorted(moves)) == game.moves
            assert list(chances) == sorted(chances, reverse=True)
            assert moves[0] == choose("hard", game)
            assert reasons[0] not in (Why.ONTO_START, Why.INTO_DANGER)


def test_once_someone_has_won_the_chance_is_for_the_next_place():
    (advice,) = advise(notation.read("official 38,b,c,d/a,b,c,d/y,y,y,y/y,y,y,y red die=2"))
    assert advice.chance == CERTAIN


def test_there_is_no_advice_before_the_roll():
    assert advise(Game.new(Rules())) == ()

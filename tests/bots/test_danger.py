import pytest

from p2pludo.bots.danger import is_threatened
from p2pludo.rules import Rules, notation
from p2pludo.scripting.matches import Match


def capturable(game):
    """The pieces of the colour to play that the rules let any rival capture with one roll."""
    rivals = (c for c in game.colours if c != game.turn and not game.is_home(c))
    rolled = (game.begun_by(rival).roll(die) for rival in rivals for die in range(1, 7))
    victims = (each.victim(move) for each in rolled for move in each.moves)
    return {progress for colour, progress in filter(None, victims) if colour == game.turn}


@pytest.mark.parametrize(
    ("options", "players"),
    [
        ({}, 4),
        ({}, 6),
        ({"safe_starts": True}, 5),
        ({"two_colours": True}, 2),
        ({"stacks": "barrier", "backward_capture": True}, 4),
        ({"teams": True, "stacks": "safe", "stars": True}, 6),
        ({"board": "ludo", "stacks": "barrier"}, 4),
        ({"board": "ludo", "stars": True, "backward_capture": True}, 4),
    ],
)
def test_threats_are_the_captures_that_the_rules_allow(options, players):
    match = Match(Rules.preset("casual", **options), ("random",) * players, seed=1)
    threats = 0
    for roll in match.course(0)[::2]:
        game = roll.game
        found = {piece for piece in game.pieces[game.turn] if is_threatened(game, piece)}
        assert found == capturable(game)
        threats += len(found)
    assert threats > 10


@pytest.mark.parametrize(("stacks", "is_in_danger"), [("barrier", False), ("safe", True)])
def test_a_barrier_shields_the_piece_beyond_it(stacks, is_in_danger):
    game = notation.read(f"ludo,stacks={stacks} y,30,30,32/-/y,y,y,2/- red")
    assert is_threatened(game, 32) == is_in_danger

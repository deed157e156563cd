import itertools
import random

from hypothesis import given, settings
from hypothesis import strategies as st

from p2pludo import Game, Rules
from p2pludo.rules import Bag, notation
from p2pludo.rules.options import OPTIONS, values_of

ALL_RULES = [Rules(*values) for values in itertools.product(*map(values_of, OPTIONS))]


def positions(rules, players, seed):
    """A random game in which players now and then pass or retire."""
    rng = random.Random(seed)
    game = Game.new(rules, 2 if rules.two_colours else players)
    yield game
    while not game.over:
        luck = rng.random()
        if luck < 0.0005:
            game = game.retire(rng.choice(game.racing))
        elif luck < 0.01:
            game = game.pass_turn()
        elif game.moves:
            game = game.play(rng.choice(game.moves))
        else:
            game = game.roll(rng.randint(1, 6))
        yield game


def check(game):
    board = game.board
    fields = []
    for colour in game.colours:
        own = game.pieces[colour]
        assert len(own) == 4 and list(own) == sorted(own) and -1 <= own[0] <= own[3] <= board.last
        fields += [board.field(colour, p) if p < board.lap else (colour, p) for p in own if p >= 0]
    assert len(fields) == len(set(fields))
    assert game.moves == tuple(sorted(set(game.moves)))
    assert game.over or not game.is_home(game.turn)


games = st.tuples(st.sampled_from(ALL_RULES), st.integers(2, 6), st.integers(0, 2**32))


@settings(max_examples=60)
@given(games)
def test_games_are_sound_end_and_repeat(setup):
    played = list(itertools.islice(positions(*setup), 100_000))
    for game in played:
        check(game)
    first, last = played[0], played[-1]
    assert last.over
    assert set(last.sides) | set(last.retired) == set(first.sides)
    assert len(set(last.ranking)) == (len(first.sides) if first.rules.play_on else 1)
    assert played == list(positions(*setup))


def test_every_combination_of_options_is_playable():
    for seed, rules in enumerate(ALL_RULES):
        *_, game = itertools.islice(positions(rules, 2 + seed % 5, seed), 100)
        check(game)


@settings(max_examples=25)
@given(games)
def test_the_notation_round_trips(setup):
    played = list(positions(*setup))
    for game in played[::-7]:
        again = notation.read(notation.write(game))
        assert again == game and hash(again) == hash(game)


def test_balanced_dice_keep_their_bound():
    rng, bag, dice = random.Random(1), Bag.full(Rules(dice="balanced")), []
    for _ in range(60_000):
        die, bag = bag.draw(rng.randrange(len(bag.faces)))
        dice.append(die)
    assert {tuple(sorted(dice[i : i + 12])) for i in range(0, len(dice), 12)} == {bag.faces}
    assert max(map(len, "".join(map(str, dice)).split("6"))) == 20

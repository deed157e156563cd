import itertools
import random
from collections import defaultdict

from hypothesis import given, settings
from hypothesis import strategies as st

from p2pludo import Game, Rules
from p2pludo.rules import Bag, notation
from p2pludo.rules.choices import legal, offered
from p2pludo.rules.options import BASIC_OPTIONS, OPTIONS, values_of
from p2pludo.rules.sides import table_sizes
from tests.rules.any_rules import any_opening

seeds = st.integers(0, 2**32)


def positions(game, rng):
    """A random game in which players now and then pass or retire."""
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


def any_game(seed):
    rng = random.Random(seed)
    return list(itertools.islice(positions(any_opening(rng), rng), 100_000))


def check(game):
    rules, board = game.rules, game.board
    on_field = defaultdict(list)
    for colour in game.colours:
        own = game.pieces[colour]
        assert len(own) == rules.pieces and list(own) == sorted(own)
        assert -1 <= own[0] <= own[-1] <= board.last
        for progress in own:
            if board.on_track(progress):
                on_field[board.field(colour, progress)].append(colour)
            elif progress >= 0 and own.count(progress) > 1:
                assert rules.board == "ludo" and (progress == 56 or rules.stacks != "off")
    for field, colours in on_field.items():
        stars = (0, 8) if rules.board == "ludo" else (0,)
        is_shelter = rules.stars and field % board.spacing in stars
        is_stack = rules.stacks != "off" and len(set(colours)) == 1
        assert len(colours) == 1 or is_shelter or is_stack
    assert game.moves == tuple(sorted(set(game.moves)))
    assert game.over or not game.is_home(game.turn)


@settings(max_examples=80)
@given(seeds)
def test_games_are_sound_end_and_repeat(seed):
    played = any_game(seed)
    for game in played:
        check(game)
    first, last = played[0], played[-1]
    assert last.over
    assert set(last.sides) | set(last.retired) == set(first.sides)
    assert len(set(last.ranking)) == (len(first.sides) if first.rules.play_on else 1)
    assert played == any_game(seed)


@settings(max_examples=25)
@given(seeds)
def test_each_piece_has_a_move_or_a_reason(seed):
    for game in any_game(seed)[::5]:
        if game.moves:
            forbidden = game.forbidden(game.die)
            forward = [
                move.source for move in (*game.moves, *forbidden) if move.source < move.target
            ]
            assert sorted(forward) == sorted(set(game.pieces[game.turn]))


def test_every_combination_of_the_basic_options_and_of_the_others_is_playable():
    rng = random.Random(1)
    for options in BASIC_OPTIONS, OPTIONS[len(BASIC_OPTIONS) :]:
        for values in itertools.product(*map(values_of, options)):
            rules = Rules(**dict(zip(options, values, strict=True)))
            opening = Game.new(rules, rng.choice(table_sizes(rules)))
            *_, game = itertools.islice(positions(opening, rng), 100)
            check(game)


@settings(max_examples=40)
@given(seeds)
def test_the_notation_round_trips(seed):
    for game in any_game(seed)[::-7]:
        again = notation.read(notation.write(game))
        assert again == game and hash(again) == hash(game)


def test_balanced_dice_keep_their_bound():
    rng, bag, dice = random.Random(1), Bag.full(Rules(dice="balanced")), []
    for _ in range(60_000):
        die, bag = bag.draw(rng.randrange(len(bag.faces)))
        dice.append(die)
    assert {tuple(sorted(dice[i : i + 12])) for i in range(0, len(dice), 12)} == {bag.faces}
    assert max(map(len, "".join(map(str, dice)).split("6"))) == 20


def test_the_quick_way_to_the_legal_moves_misses_no_obstacle():
    """Each option is tried alone, as another could hide its absence in `has_further_obstacles`."""
    rng, free = random.Random(1), {"must_enter": False, "clear_start": False, "goal_jump": True}
    for option in sorted(set(OPTIONS) - {"must_enter", "clear_start", "capture"}):
        for value in values_of(option):
            rules = Rules(**free | {"capture": "optional", option: value})
            opening = Game.new(rules, max(table_sizes(rules)))
            for game in itertools.islice(positions(opening, random.Random(1)), 1500):
                view, die = game.view_of(game.turn), rng.randint(1, 6)
                unhindered = itertools.filterfalse(view.obstacle, offered(view, die))
                assert legal(*view, die) == tuple(unhindered)

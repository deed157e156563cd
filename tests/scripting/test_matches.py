import random
import subprocess
import sys

import pytest

from p2pludo import Rules, choose, tournament
from p2pludo.rules import notation

QUICK = Rules.preset("quick")


def leader(game):
    return game.moves[-1]


def test_a_function_plays_as_the_level_that_it_calls():
    scores = tournament([lambda game: choose("normal", game), "easy"], QUICK, games=20, seed=1)
    assert scores == tournament(["normal", "easy"], QUICK, games=20, seed=1)
    assert sum(scores.wins) == len(scores.rolls) == 20


def test_wins_are_in_the_order_of_the_bots():
    strong, weak = tournament(["normal", "random"], Rules.preset("casual"), games=30).wins
    assert strong > weak
    weak, strong = tournament(["random", "normal"], Rules.preset("casual"), games=30).wins
    assert strong > weak


def test_a_bot_that_uses_random_plays_the_same_games_and_leaves_the_callers_numbers_alone():
    bots = [lambda game: random.choice(game.moves), "easy"]
    first = tournament(bots, QUICK, games=5, seed=3)
    random.random()
    before = random.getstate()
    assert tournament(bots, QUICK, games=5, seed=3) == first
    assert random.getstate() == before


def test_a_plain_tuple_will_do_for_a_move():
    as_tuple = tournament([lambda game: tuple(leader(game)), "easy"], QUICK, games=3)
    assert as_tuple == tournament([leader, "easy"], QUICK, games=3)


def test_a_bot_that_raises_is_named_with_its_line_and_position():
    seen = []

    def broken(game):
        seen.append(game)
        return game.moves[9]

    with pytest.raises(ValueError) as caught:
        tournament([broken, "easy"], QUICK)
    line = broken.__code__.co_firstlineno + 2
    assert str(caught.value).startswith(f"{__file__}, line {line}: IndexError")
    assert notation.read(str(caught.value).partition("The position: ")[2]) == seen[0]
    assert isinstance(caught.value.__cause__, IndexError)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"bots": ["easy"]}, "2 to 6 seats"),
        ({"bots": ["easy", "bot.py"]}, "no level 'bot.py'"),
        ({"bots": ["easy", None]}, "no level 'None'"),
        ({"games": 0}, "at least one game"),
        ({"bots": ["easy", lambda game: game.moves[0]], "jobs": 2}, "top level of its file"),
    ],
)
def test_what_cannot_be_played_is_refused(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        tournament(**{"bots": ["easy", "easy"], **arguments})


@pytest.mark.parametrize(("flag", "cause"), [("-i", "interactive prompt"), ("-", "must be a file")])
def test_several_jobs_without_a_file_name_the_cause(flag, cause):
    typed = (
        "from p2pludo import tournament\n"
        "def leader(game): return game.moves[-1]\n\n"
        "tournament([leader, 'easy'], games=20, jobs=2)\n"
    )
    said = subprocess.run(
        [sys.executable, flag], input=typed, capture_output=True, text=True
    ).stderr
    assert cause in said and "crashed" not in said and said.count("Traceback") == 1

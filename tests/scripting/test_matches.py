import random
import signal
import subprocess
import sys
from textwrap import dedent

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


def run_script(tmp_path, source):
    (tmp_path / "script.py").write_text(dedent(source))
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_tournament_ends_no_process_but_its_own(tmp_path):
    source = """
        import multiprocessing, time
        from p2pludo import Rules, tournament
        if __name__ == "__main__":
            other = multiprocessing.get_context("spawn").Process(target=time.sleep, args=[200])
            def begin(share):
                if other.pid is None:
                    other.start()
            tournament(["easy", "easy"], Rules.preset("quick"), 20, jobs=2, progress=begin)
            other.terminate()
            other.join()
            print(other.exitcode)
    """
    assert run_script(tmp_path, source) == f"{-signal.SIGTERM}\n"


def test_each_worker_keeps_one_copy_of_a_bot_for_all_its_games(tmp_path):
    source = """
        from p2pludo import Rules, tournament
        class Bot:
            def __reduce__(self):
                return load, ()
            def __call__(self, game):
                return game.moves[0]
        def load():
            print("loaded", flush=True)
            return Bot()
        if __name__ == "__main__":
            tournament([Bot(), "easy"], Rules.preset("quick"), 60, jobs=2)
    """
    assert run_script(tmp_path, source).count("loaded") in (1, 2)

import json
import re
import subprocess
import threading
from pathlib import Path
from textwrap import dedent

import pytest

from p2pludo import read_log
from p2pludo.rules import Rules, notation
from tests.processes import DEADLINE, FAST, LOCAL, PROGRAM, finish, run

MANUAL = (Path(__file__).parents[2] / "docs" / "own-bot.md").read_text("utf-8")
LEADER = "def choose(game):\n    print('thinking')\n    return game.moves[-1]\n"
TABLE = ["--rules", "casual", "--pace", "0", "--name", "Ann"]
SIMULATE = ["simulate", "--rules", "quick", "--games", "20", "--json", "--bots"]


@pytest.fixture
def write_bot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda source, encoding="utf-8": Path("bot.py").write_text(source, encoding)


def led_with_every_move(log):
    own = [turn for turn in read_log(log).turns if turn.player == "Ann" and turn.move]
    return own and all(turn.move == turn.game.roll(turn.die).moves[-1] for turn in own)


def test_the_bot_in_the_manual_beats_easy(write_bot):
    write_bot(re.search(r"```python\n(.*?)```", MANUAL, re.S)[1])
    done = run("simulate", "--bots", "bot.py,easy", "--games", 200, "--seed", 1, "--json")
    own, _easy = json.loads(done.stdout)["bots"]
    assert own["level"] == "bot.py" and own["interval"][0] > 0.5


def test_a_file_plays_the_same_games_in_any_number_of_processes(write_bot):
    Path("helper.py").write_text("from random import choice\n")
    write_bot(
        "from helper import choice\nORDER = [choice([0, -1]) for _ in range(99)]\n"
        "def choose(game): return game.moves[choice(ORDER)]",
        "utf-8-sig",
    )
    one, two = (run(*SIMULATE, "bot.py,hard", "--jobs", jobs) for jobs in (1, 2))
    assert one.returncode == two.returncode == 0, two.stderr
    assert one.stdout == two.stdout


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("x = 1\n    return 1 / 0", "line 3: ZeroDivisionError: division by zero"),
        ("return game.roll(9)", "line 2: Problem: "),
        ("raise GeneratorExit", "line 2: GeneratorExit"),
        ("raise SystemExit", "line 2: SystemExit"),
        ("raise OSError('a\\n\\x1b[2J{b}')", "line 2: OSError: a ?[2J{b}"),
        ("return (77, 78)", "line 1: the bot returned (77, 78), which is not one of game.moves"),
        ("pass", "line 1: the bot returned None"),
    ],
)
def test_a_mistake_in_a_choice_is_one_line_with_the_position(write_bot, body, said, jobs):
    write_bot(f"def choose(game):\n    {body}\n")
    done = run(*SIMULATE, "bot.py,easy", "--jobs", jobs)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and line.startswith(f"p2pludo: bot.py, {said}")
    assert len(notation.read(line.partition("The position: ")[2]).moves) > 1


@pytest.mark.parametrize(
    ("source", "encoding", "said"),
    [
        ("\ndef choose(game)\n", "utf-8", "bot.py, line 2: SyntaxError: expected ':'."),
        ("\n\nimport nowhere\n", "utf-8", "bot.py, line 3: ModuleNotFoundError"),
        ("choose = 3", "utf-8", "bot.py has no function choose(game)."),
        (LEADER, "utf-16", "bot.py is saved as UTF-16"),
    ],
)
def test_a_file_that_is_no_bot_is_refused_before_a_game(write_bot, home, source, encoding, said):
    write_bot(source, encoding)
    done = run("play", "--autoplay", "bot.py")
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and said in line and not (home / "logs").exists()


@pytest.mark.parametrize(
    ("word", "said"), [("gone.py", "Cannot read gone.py"), ("bot.js", "ends in .py")]
)
def test_a_wrong_name_is_wrong_usage(word, said):
    done = run(*SIMULATE, f"{word},easy")
    assert done.returncode == 2 and said in done.stderr


def test_a_process_that_dies_ends_the_tournament(write_bot):
    write_bot("import os\ndef choose(game): os._exit(3)")
    done = run(*SIMULATE, "bot.py,easy", "--jobs", 2)
    assert done.returncode == 1 and "has crashed" in done.stderr


@pytest.mark.parametrize("jobs", [1, 2])
def test_two_bots_keep_out_of_each_others_way(write_bot, jobs):
    source = """
        import os, pickle
        import helper
        os.chdir(os.path.dirname(__file__))
        class Weights: pass
        def choose(game):
            import later
            assert helper.NAME == later.NAME == os.path.basename(os.path.dirname(__file__))
            pickle.loads(pickle.dumps(Weights()))
            return game.moves[0]
    """
    for folder in map(Path, ["old", "new"]):
        folder.mkdir()
        (folder / "bot.py").write_text(dedent(source))
        for name in ("helper.py", "later.py"):
            (folder / name).write_text(f"import sys; sys.stdout.write('noise'); NAME = '{folder}'")
    done = run(*SIMULATE, "old/bot.py,new/bot.py", "--jobs", jobs)
    assert json.loads(done.stdout)["games"] == 20 and "noise" in done.stderr


def test_a_stuck_bot_does_not_outlive_a_tournament_that_is_killed(write_bot):
    write_bot("import time\ndef choose(game): print('stuck', flush=True); time.sleep(200)")
    command = [*PROGRAM, *SIMULATE, "bot.py,easy", "--jobs", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as parent:
        said = b""
        while said.count(b"stuck") < 2:  # once by each worker
            said += (line := parent.stderr.readline())
            assert line
        parent.terminate()
        _out, errors = parent.communicate(timeout=DEADLINE)  # each worker holds that pipe open
    assert b"Traceback" not in errors


def test_a_file_plays_at_a_table_with_others(write_bot, spawn, tmp_path):
    write_bot(LEADER)
    host = spawn("host", *LOCAL, *TABLE, "--open", "--seats", 2, "--autoplay", "bot.py")
    address = host.expect("listening")["address"]
    guest = spawn("join", address, *LOCAL, *FAST, "--name", "Bob", home=tmp_path / "bob")
    finish(host, guest)
    assert led_with_every_move(guest.all("over")[0]["log"]) and not host.all("choose")


def test_a_game_outlives_its_bot_and_never_runs_the_file_unasked(write_bot, spawn):
    write_bot("open('ran', 'w').close()\ndef choose(game): return game.movs")
    done = run("play", *TABLE, "--bots", 1, "--autoplay", "bot.py")
    assert done.returncode == 1 and "bot.py, line 2: AttributeError" in done.stderr

    Path("ran").unlink()
    by_hand = spawn("resume", "--pace", 0)
    assert by_hand.expect("choose")["position"] in done.stderr
    by_hand.type("quit")
    assert by_hand.wait()[0] == 0 and not Path("ran").exists()

    write_bot(LEADER)
    done = run("resume", "--pace", 0, "--autoplay", "bot.py", "--ui", "json")
    *_events, over = map(json.loads, done.stdout.splitlines())
    assert led_with_every_move(over["log"]) and "thinking" in done.stderr


def test_the_events_tell_a_bot_in_another_language_everything(spawn):
    peer = spawn("play", *TABLE, "--bots", 1)
    started, asked = peer.expect("started"), peer.expect("choose")
    game = notation.read(asked["position"])
    assert game.rules == Rules(**started["rules"])
    assert (game.turn, game.die) == (started["colours"]["Ann"], asked["die"])
    assert list(map(list, game.moves)) == asked["moves"]


@pytest.mark.parametrize(
    ("flags", "levels"),
    [
        ("--level easy,hard", ["easy", "hard"]),
        ("--level Hard,easy,easy --bots 3", ["hard", "easy", "easy"]),
        ("--level hard --bots 2", ["hard", "hard"]),
    ],
)
def test_each_bot_may_have_its_own_level(spawn, flags, levels):
    spawn("play", *TABLE, *flags.split(), "--manual-roll").expect("roll-due")
    seats = json.loads(run("export", "last", "--format", "json").stdout)["seats"]
    assert [seat["bot"] for seat in seats[1:]] == levels


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--level easy,hard --bots 3", "names 2 levels"),
        ("--level easy,bot.py", "no level 'bot.py'"),
    ],
)
def test_levels_that_do_not_fit_are_refused(flags, said):
    done = run("play", *flags.split())
    assert done.returncode == 2 and said in done.stderr


NOISY = """
import subprocess, sys, threading
def choose(game):
    talker = threading.Thread(target=print, args=["from a thread"])
    talker.start(), talker.join()
    if not vars(choose):
        choose.ran = subprocess.run([sys.executable, "-c", "print('from a program')"])
    return game.moves[0]
"""


@pytest.mark.parametrize(
    "command",
    [
        [*SIMULATE, "bot.py,easy", "--jobs", 1],
        [*SIMULATE, "bot.py,easy", "--jobs", 2],
        ["play", *TABLE, "--bots", 1, "--autoplay", "bot.py", "--ui", "json"],
    ],
)
def test_what_a_bots_threads_and_programs_print_stays_out_of_the_json(write_bot, command):
    write_bot(NOISY)
    done = run(*command)
    assert [json.loads(line) for line in done.stdout.splitlines()]
    assert "from a thread" in done.stderr and "from a program" in done.stderr


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_bot_that_loops_for_ever_is_named_with_its_position(write_bot, jobs):
    write_bot("def choose(game):\n    x = 1\n    while x: pass\n")
    command = [*PROGRAM, *SIMULATE, "bot.py,easy", "--jobs", jobs]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as stuck:
        giving_up = threading.Timer(DEADLINE, stuck.kill)
        giving_up.start()
        line = stuck.stderr.readline()
        giving_up.cancel()
        stuck.kill()
    assert line.startswith("p2pludo: bot.py, line 3: the bot has not chosen after")
    assert len(notation.read(line.partition("The position: ")[2]).moves) > 1


def test_ctrl_c_names_the_line_of_a_bot_that_is_still_loading(write_bot):
    write_bot("x = 1\nraise KeyboardInterrupt\n")
    done = run(*SIMULATE, "bot.py,easy")
    assert done.returncode == 130 and "bot.py, line 2: the bot was still loading" in done.stderr

import json
import os
import signal
import subprocess
import sys

import pytest

from p2pludo.analysis.win_rates import interval
from p2pludo.cli.main import main
from p2pludo.rules import Rules
from p2pludo.scripting.matches import Match
from tests.processes import run

CASUAL = Rules.preset("casual")
USUAL = "simulate --bots Normal,random --games 20 --seed 1 --jobs 1 --rules casual"


@pytest.fixture
def simulate(capsys):
    def simulate(flags="--json"):
        assert main(f"{USUAL} {flags}".split()) == 0
        out, err = capsys.readouterr()
        assert err == ""
        return out

    return simulate


def test_json_is_one_line_with_rates_and_length(simulate):
    (line,) = simulate().splitlines()
    report = json.loads(line)
    normal, baseline = report["bots"]
    assert (normal["level"], baseline["level"]) == ("normal", "random")
    assert normal["wins"] + baseline["wins"] == report["games"] == 20
    assert normal["interval"][0] < normal["rate"] < normal["interval"][1]
    assert normal["rate"] > baseline["rate"]
    assert 60 < report["rolls"]["short"] < report["rolls"]["median"] < report["rolls"]["long"]


def test_text_names_the_rules_and_each_bot(simulate):
    text = simulate("--rules official --rule two_colours=on --games 2")
    assert "Games: 2. Seed: 1. Rules: official, two_colours=on." in text
    assert "normal" in text and "random" in text and "rolls on average" in text


def test_the_figures_depend_on_the_seed_and_not_on_the_jobs(simulate):
    assert simulate() == simulate("--json --jobs 2")
    assert json.loads(simulate())["rolls"] != json.loads(simulate("--json --seed 2"))["rolls"]


def test_each_bot_takes_each_seat():
    match = Match(CASUAL, ("easy", "normal", "hard"), seed=1)
    seats = {seat for number in range(3) for seat in match.seating(number).items()}
    assert len(seats) == 9


def test_the_interval_is_wilsons():
    assert interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--bots hard,genius", "easy, normal, hard, random"),
        ("--bots hard", "2 to 6 seats"),
        ("--bots easy,easy,easy,easy,easy,easy,easy", "2 to 6 seats"),
        ("--bots easy,easy,easy --rule two_colours=on", "exactly 2 players"),
        ("--games 0", "--games: takes a number from 1"),
        ("--jobs 0", "--jobs: takes a number from 1"),
    ],
)
def test_bad_input_is_explained(flags, message):
    done = run("simulate", *flags.split())
    assert done.returncode == 2 and message in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar_and_ctrl_c_ends_it_quietly():
    script = (
        "import signal, sys; from p2pludo.cli.main import main;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        f"sys.exit(main('{USUAL} --games 100000 --jobs 2'.split()))"
    )
    screen, terminal = os.openpty()
    with subprocess.Popen(
        [sys.executable, "-c", script], stderr=terminal, start_new_session=True
    ) as process:
        shown = os.read(screen, 1000)
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(timeout=30) == 130
    os.write(terminal, b"$")
    while not shown.endswith(b"$"):
        shown += os.read(screen, 1000)
    os.close(screen)
    os.close(terminal)
    assert b"0%" in shown and set(shown) <= set(b"\r [#]%0123456789$")


def test_partners_both_count_a_win(simulate):
    report = json.loads(
        simulate("--json --rules quick --rule teams=on --bots easy,normal,random,easy")
    )
    first, second, third, fourth = (bot["wins"] for bot in report["bots"])
    assert (first, second) == (third, fourth) and first + second == report["games"] == 20

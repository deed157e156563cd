import json
import os
import signal
import subprocess
import sys
from argparse import Namespace

import pytest

from p2pludo.cli.simulate import Match, interval, run
from p2pludo.rules import Problem, Rules

CASUAL = Rules.preset("casual")
USUAL = {"bots": ["Normal", "random"], "games": 20, "seed": 1, "jobs": 1, "json": True}


@pytest.fixture
def simulate(capsys):
    def simulate(rules=CASUAL, **changes):
        assert run(Namespace(**USUAL | changes), rules) == 0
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
    text = simulate(Rules(two_colours=True), games=2, json=False)
    assert "Games: 2. Seed: 1. Rules: official, two_colours=on." in text
    assert "normal" in text and "random" in text and "rolls on average" in text


def test_the_figures_depend_on_the_seed_and_not_on_the_jobs(simulate):
    assert simulate(jobs=1) == simulate(jobs=2)
    assert json.loads(simulate())["rolls"] != json.loads(simulate(seed=2))["rolls"]


def test_each_bot_takes_each_seat():
    match = Match(CASUAL, ("easy", "normal", "hard"), seed=1)
    seats = {seat for number in range(3) for seat in match.seating(number).items()}
    assert len(seats) == 9


def test_the_interval_is_wilsons():
    assert interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"bots": ["hard", "genius"]}, "easy, normal, hard, random"),
        ({"bots": ["hard"]}, "2 to 6 seats"),
        ({"bots": ["easy"] * 7}, "2 to 6 seats"),
        ({"bots": ["easy"] * 4, "rules": Rules(two_colours=True)}, "exactly 2 players"),
        ({"games": 0}, "--games must be at least 1"),
        ({"jobs": 0}, "--jobs must be at least 1"),
    ],
)
def test_bad_input_is_explained(simulate, changes, message):
    with pytest.raises(Problem, match=message):
        simulate(**changes)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar_and_ctrl_c_ends_it_quietly():
    args = Namespace(**USUAL | {"games": 100_000, "jobs": 2})
    script = (
        "import argparse, signal, sys; from p2pludo import Rules; from p2pludo.cli import simulate;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        f"sys.exit(simulate.run(argparse.{args}, Rules()))"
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

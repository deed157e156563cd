"""`play --from` and `play --position`."""

import json
from pathlib import Path

import pytest

from p2pludo import read_log
from p2pludo.cli.main import main
from p2pludo.rules import notation
from p2pludo.store.games import logfile
from tests.processes import FAST, run, verify

SAMPLES = Path(__file__).parents[1] / "samples"
LOG = SAMPLES / "mobile-teams.ludo"


def first_state(started):
    return logfile.read(Path(started["log"])).valid().positions[0].state


def test_a_position_is_played_from_the_seat_that_is_to_move(spawn):
    position = "quick y,4/-/3,20/- green die=3"
    game = spawn("play", "--position", position, "--name", "Ann", "--pace", 0)
    assert game.expect("started", practice=True)["colours"] == {"Botho": 0, "Ann": 2}
    game.expect("choose", player="Ann", position=position)
    game.type("auto")
    verdict = verify(game.expect("over")["log"])
    assert verdict["practice"] and verdict["continues"] is None
    game.type("rematch")
    assert first_state(game.expect("started", practice=True)).game == notation.read(position)
    listed = json.loads(run("games", "--json").stdout.splitlines()[-1])
    assert listed["practice"] and listed["ahead_of"] == listed["behind"] == []


@pytest.mark.parametrize("step", [0, 2, 40, 41])
def test_a_log_is_played_on_with_its_rules_names_and_bags(step, spawn):
    before = logfile.read(LOG).valid().positions[step].state
    game = spawn("play", "--from", LOG, "--step", step, "--name", "Zoe", *FAST)
    started = game.expect("started", practice=True, continues=before.id.hex())
    assert verify(game.expect("over")["log"])["finished"]
    state = first_state(started)
    names = ["Zoe" if s.bot and s == before.seat else s.name for s in before.seating.seats]
    assert started["players"] == names
    assert (state.game.pieces, state.game.die) == (before.game.pieces, before.game.die)
    assert state.bags == before.bags and bool(state.roll_off) == bool(before.roll_off)
    assert [seat.colour for seat in state.seating.seats if seat.key] == [before.seat.colour]


def test_practice_does_not_hide_the_real_game_from_resume_and_last(spawn):
    def tried(*command):
        game = spawn(*command, "--name", "Mia", "--pace", 0)
        started = game.expect("started")
        game.expect("choose")
        game.type("quit")
        game.wait()
        return started

    real = tried("play", "--rules", "quick", "--no-auto-move")["game"]
    for _ in range(2):
        assert tried("play", "--from", "last", "--no-auto-move")["continues"] == real
    assert tried("resume")["game"] == real
    assert run("standings").stdout.split("Left out as practice:")[1].count("\n  ") == 2


def test_you_keep_the_seat_that_you_had(spawn):
    spawn("play", "--name", "Mia", "--bots", 2, "--rules", "quick", *FAST).expect("over")
    step = next(turn.step for turn in read_log("last").turns if turn.player == "Botilda")
    seats = first_state(
        spawn("play", "--from", "last", "--step", step).expect("started")
    ).seating.seats
    assert [(seat.name, seat.bot) for seat in seats] == [
        ("Mia", None),
        ("Botho", "normal"),
        ("Botilda", "normal"),
    ]


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--from", LOG], "The game is over at that position"),
        (["--from", LOG, "--step", 9999], "This log has the positions 0 to"),
        (["--step", 3], "Name the log with --from"),
        (["--from", LOG, "--position", "x"], "either --from or --position"),
        (["--from", LOG, "--step", 3, "--rules", "quick"], "its own rules and seats"),
        (["--from", LOG, "--step", 3, "--players", "X,Y"], "nobody called 'X'"),
        (["--position", "quick 42,43/-/y,3/- green"], "is over at that position.\n"),
        (["--position", "quick y,4/-/3,20/- blue"], "is to move has no pieces"),
        (["--position", "quick y,4,5/-/3,20/- red"], "each colour has 2 pieces"),
        (["--position", "quick y,y/-/y,y/- red die=3"], "A 3 allows no move"),
        (["--position", "nonsense"], "is not a position"),
        (["--position", "quick y,4/-/y,3/-/-/- red"], "do not fit its board"),
        (["--position", "quick y,4/-/y,3/- red", "--players", "A,B,C"], "too few for 3"),
    ],
)
def test_what_cannot_be_played_is_wrong_usage(flags, complaint, capsys):
    assert main(["play", *map(str, flags), "--ui", "json"]) == 2
    assert complaint in capsys.readouterr().err

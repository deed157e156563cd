"""What `verify` says about players who dropped out of rolls, in logs of versions 1 and 2."""

import json

import pytest

from p2pludo.analysis import stalls
from p2pludo.cli.main import main
from p2pludo.protocol.events import Rolled
from p2pludo.protocol.legacy.claims import Exit, Pass
from tests.older_tables import (
    Signers,
    change,
    come_back,
    drop_out,
    forged_win,
    undisturbed_die,
    until_roll,
)
from tests.simulation.shortcuts import shortcuts
from tests.tables import write_log


@pytest.fixture
def verify(tmp_path, capsys):
    def call(signers, *flags):
        assert main(["verify", str(write_log(tmp_path / "log", signers.ledger)), *flags]) == 0
        out = capsys.readouterr().out
        return json.loads(out) if "--json" in flags else out

    return call


@pytest.fixture
def short_games():
    with shortcuts():
        yield


def result_line(out):
    return next(line for line in out.splitlines() if line.startswith("Result"))


def last_roll(signers):
    return list(signers.ledger.happenings(Rolled))[-1][1]


def test_both_dice_of_a_pick_are_shown_once_the_accomplice_is_back(verify):
    signers = until_roll(Signers(3), "Ann")
    would, number = undisturbed_die(signers), signers.state.number
    drop_out(signers, 1)
    signers.ledger.append(signers.next_step())
    got = last_roll(signers).die
    assert "does not show the die that would have been" in verify(signers)
    come_back(signers)
    assert (
        f"  Stalls of Bob: 1.\n    Roll {number}, of Ann, went on without them. "
        f"The die would have been a {would}, and is a {got}."
    ) in verify(signers)
    (stall,) = verify(signers, "--json")["stalls"]
    wanted = {"players": ["Bob"], "roller": "Ann", "would_have_been": would, "instead": got}
    assert stall.items() >= wanted.items()


def test_a_stall_that_decides_a_game_names_whom_it_helped_and_shows_in_the_result(
    verify, short_games
):
    def would_win(state):
        if not (state.roll and state.seat.bot and not state.roll_off and not state.game.ranking):
            return state.game.over
        rolled = state.game.roll(undisturbed_die(signers))
        return any(rolled.play(move).ranking for move in rolled.moves)

    tables = (Signers(3, bot="easy", seed=seed) for seed in range(50))
    for signers in tables:
        if not signers.play(would_win).state.game.over:
            break
    drop_out(signers, 0)
    come_back(signers)
    (stall,) = verify(signers.play(), "--json")["stalls"]
    assert stall["outcome"] == "held" and stall["helped"] != "Botho" and stall["points"] >= 5
    assert f"That helped {stall['helped']}: +{stall['points']}% to win." in verify(signers)
    assert result_line(verify(signers)).endswith("Look at what Ann did, below.")


@pytest.mark.parametrize(("times", "suspects"), [(2, []), (3, ["Bob"])])
def test_small_stalls_deserve_a_look_from_the_third(verify, times, suspects, monkeypatch):
    monkeypatch.setattr(stalls, "MUCH", 100)
    signers = Signers(3)
    for _ in range(times):
        drop_out(until_roll(signers, "Bob"), 1)
        come_back(signers)
    assert verify(signers, "--json")["suspects"] == suspects
    assert ("final signatures. Look at what Bob did" in verify(signers)) == bool(suspects)


def test_a_player_who_had_revealed_did_not_stall(verify):
    signers = until_roll(Signers(3), "Ann")
    signers.ledger.append(change(signers, [0, 2], shares=signers.next_step()[:-1]))
    assert verify(signers, "--json")["stalls"] == []


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("is_showing", [False, True])
def test_a_held_die_is_traced_to_the_roll_that_drew_it(verify, is_showing, seed):
    signers = until_roll(Signers(3, seed=seed), "Bob")
    number = signers.state.number
    if is_showing:
        signers.ledger.append(signers.next_step())
    drop_out(signers, 1)
    come_back(signers)
    until_roll(signers, "Bob").ledger.append(signers.next_step())
    rolled = last_roll(signers)
    out = verify(signers, "--roll", str(rolled.number))
    assert f"held from roll {number}," in out and out.endswith(f"that is the {rolled.die}.\n")


def test_version_1_says_what_it_cannot_rule_out_only_where_there_is_cause(verify):
    signers = until_roll(Signers(3, bot="easy", version=1), "Botho")
    assert "cannot rule out" not in verify(signers)
    number = signers.state.number
    drop_out(signers, 0)
    signers.play(lambda state: state.game.moves and state.seat.name == "Bob")
    signers.ledger.append((signers.sign(signers.state.actor, Pass()),))
    out = verify(signers)
    assert f"Version 1 cannot rule out that Ann picked between two dice in roll {number}." in out
    assert "Version 1 cannot rule out that Bob passed at will. Passes with no timer: 1." in out


def test_a_forged_win_of_version_1_is_called_unwitnessed(verify):
    forged, step = forged_win(version=1)
    forged.ledger.append(step)
    out = verify(forged.play())
    assert result_line(out) == "Result, unwitnessed: 1. Ann, 2. Bob."
    assert "Position 21 rests on a leave that Bob signed at a point outside this log." in out


def test_the_result_says_who_did_not_seal_a_game_that_was_played_out(verify, short_games):
    signers = Signers(2).play(lambda state: state.game.over)
    exits = (Exit(signers.state.charter.keys[1], False),)
    signers.ledger.append(change(signers, [0], exits=exits, unwitnessed=True))
    assert result_line(verify(signers.play())).endswith(
        "Signed by Ann. Every move was signed, but Bob did not seal the end."
    )

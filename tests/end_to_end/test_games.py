"""Real processes, over loopback."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.processes import FAST, LOCAL, run, verify


def test_three_terminals_on_one_machine_finish_a_game(spawn, home):
    host = spawn("host", "--seats", 3, *LOCAL, *FAST)
    listening = host.expect("listening")
    joining = ("join", listening["address"], "--code", listening["code"], *LOCAL, *FAST)
    peers = [host, spawn(*joining), spawn(*joining)]
    ends = [peer.expect("over") for peer in peers]
    assert [peer.wait() for peer in peers] == [(0, "")] * 3

    assert len({end["head"] for end in ends}) == 1 and len({end["log"] for end in ends}) == 3
    name = min(ends[0]["ranking"], key=len)
    assert sorted(ends[0]["ranking"]) == [name, name + "2", name + "3"]
    rolls = host.all("roll")
    assert [roll["number"] for roll in rolls] == list(range(1, len(rolls) + 1))
    assert all(peer.all("roll") == rolls and peer.all("move") == host.all("move") for peer in peers)
    verdict = verify(ends[1]["log"])
    assert (verdict["finished"], verdict["head"], verdict["rolls"]) == (
        True,
        ends[0]["head"],
        len(rolls),
    )
    assert run("replay", ends[2]["log"]).stdout.count(" rolls a ") == len(rolls)

    secrets = [listening["code"].encode(), b"127.0.0.1"]
    for path in home.glob("keys/*.json"):
        saved = json.loads(path.read_text())
        secrets += [bytes.fromhex(saved["key"]), bytes.fromhex(saved["seed"])]
    assert len(secrets) == 8 and not any(s in Path(ends[0]["log"]).read_bytes() for s in secrets)


@pytest.mark.parametrize(
    "flags",
    [
        "--bots 5 --rules casual --rule capture=penalty --rule three-tries=yes",
        "--rule two_colours=on --rule safe_starts=on --rule goal_jump=off --level hard",
        "--rules mobile --rule pieces=3 --rule backward_capture=on --bots 1 --level hard",
    ],
)
def test_house_rules_are_played_and_verified(spawn, flags):
    game = spawn("play", *flags.split(), *FAST)
    assert verify(game.expect("over")["log"])["finished"]


def test_a_game_of_teams_names_both_winners_everywhere(spawn):
    game = spawn("play", "--players", "Ann,Bob", "--rules", "quick", "--rule", "teams=on", *FAST)
    over = game.expect("over")
    assert game.wait()[0] == 0
    winners = (*over["ranking"], *over["partners"])
    assert winners in [("Ann", "Botho"), ("Bob", "Botilda")]
    assert [home["player"] for home in game.all("home")] == list(winners)
    assert "Result: 1. {} and {}.".format(*winners) in run("verify", "last").stdout
    assert "{} and {} won".format(*winners) in run("games").stdout
    saved = json.loads(run("games", "--json").stdout)
    assert {*saved["ahead_of"], *saved["behind"]} == {"Bob", "Botilda"}
    sides = json.loads(run("analyze", "last", "--json").stdout)["players"]
    assert [side["names"] for side in sides] == [["Ann", "Botho"], ["Bob", "Botilda"]]


def test_set_alone_and_rules_list_show_what_there_is(spawn):
    game = spawn("play", "--rules", "mobile", "--no-auto-move")
    game.type("set")
    for lines in game.expect("set")["lines"], run("rules", "--list").stdout.splitlines():
        assert {"mobile", "backward_capture"} <= {line.split()[0] for line in lines}
    assert any("stacks safe|off|barrier" in line for line in game.all("set")[0]["lines"])


def test_a_script_plays_through_json(spawn):
    game = spawn("play", "--players", "Ann,Bob", "--rules", "casual", "--no-auto-move", "--pace", 0)
    assert game.expect("started")["players"] == ["Ann", "Bob"]
    for _ in range(5):
        choice = game.expect("choose")
        game.type(str(len(choice["moves"]) + 1))
        assert "no move" in game.expect("error")["message"]
        game.type(f"move {len(choice['moves'])}")
        move = game.expect("move")
        assert [move["source"], move["target"]] == choice["moves"][-1]
    game.type("resign bob")
    assert game.expect("over")["ranking"] == ["Ann"]
    game.type("rematch")
    assert game.expect("started")["log"] != game.all("over")[0]["log"]
    game.popen.stdin.close()
    assert game.wait() == (0, "")


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("play --rule thre_tries=on", "Did you mean three_tries"),
        ("play --rule capture=always", "optional, must, penalty"),
        ("play --rule two_colours=on --bots 2", "exactly 2 players"),
        ("play --rules ludo --bots 4", "The ludo board is for 2 to 4 players, not 5"),
        ("host --rules mobile --seats 5", "The ludo board is for 2 to 4 players, not 5"),
        ("play --rule teams=on --bots 2", "teams is for 4 or 6 players, not 3"),
        ("host --rule teams=on --seats 3", "teams is for 4 or 6 players, not 3"),
        ("rules --rule teams=on --rule two_colours=on", "exclude each other"),
        ("play --players a,b,c --bots 4", "2 to 6 seats"),
        ("play --bots 0", "2 to 6 seats"),
        ("play --timer 5", "15 to 60"),
        ("play --level best", "easy, normal, hard"),
        ("play --autoplay best", "easy, normal, hard"),
        ("play --players Ann,ann", "different name"),
        ("play --name a\x1b[2Jb", "visible characters"),
        ("play --log no/such/folder/game.ludo", "Cannot write"),
        ("host --seats 7", "2 to 6"),
        ("host --seats 2 --bots 2", "too few"),
        ("jion", "invalid choice"),
    ],
)
def test_wrong_usage_is_one_line_of_advice(command, advice):
    done = run(*command.split())
    assert done.returncode == 2 and advice in done.stderr
    assert done.stderr.count("\n") == 1 and "\x1b" not in done.stderr


@pytest.mark.parametrize("command", ["--help", "rules", "verify -"])
def test_light_commands_load_no_event_loop_and_no_screen(command):
    program = [sys.executable, "-X", "importtime", "-m", "p2pludo", *command.split()]
    imports = subprocess.run(program, input="", capture_output=True, text=True).stderr
    assert "p2pludo.cli.main" in imports
    assert " trio\n" not in imports and " prompt_toolkit\n" not in imports

"""`verify`, `analyze`, `export` and `games`."""

import io
import json
import sys

import pytest

from p2pludo.cli.main import main
from p2pludo.protocol.events import Rolled
from p2pludo.protocol.log import chronicle
from p2pludo.protocol.wire.claims import Pass
from p2pludo.protocol.wire.crypto import fingerprint
from p2pludo.protocol.wire.steps import Signed
from p2pludo.rules import Rules
from p2pludo.store.games.bookmarks import Bookmark
from p2pludo.ui.reports import verdict
from tests.tables import Signers, change, write_log


@pytest.fixture(scope="module")
def game():
    return Signers(2, Rules(play_on=False)).play()


@pytest.fixture
def log(game, tmp_path):
    return write_log(tmp_path / "game.ludo", game.ledger)


@pytest.fixture
def cli(capsys):
    def call(*arguments):
        return main([*map(str, arguments)]), *capsys.readouterr()

    return call


def test_verify_says_what_it_proved(cli, game, log):
    state, ledger = game.state, game.ledger
    rolls = [rolled for _, rolled in ledger.happenings(Rolled)]
    signatures = 2 + sum(len(entry.statements) for entry in ledger.entries) + 2
    status, out, _ = cli("verify", log)
    assert status == 0 and f"Bob (key {fingerprint(state.charter.keys[1])})" in out
    assert f"All {len(rolls)} rolls, every move and all {signatures} signatures hold." in out
    assert (
        json.loads(cli("verify", "--json", log)[1]).items()
        >= {
            "valid": True,
            "finished": True,
            "game": state.id.hex(),
            "head": state.head.hex(),
            "rolls": len(rolls),
            "signatures": signatures,
            "ranking": list(state.ranking),
            "unwitnessed": False,
            "cheats": [],
            "error": None,
        }.items()
    )

    out = cli("verify", log, "--roll", 7)[1]
    assert f"that is the {rolls[6].die}." in out
    made = ledger.derivation(7)
    assert f"from draw {made.draw}." in out
    assert all(value.hex() in out for value in (*made.values.values(), made.seed, made.block))
    assert "ends before roll 9999" in cli("verify", log, "--roll", 9999)[2]


def test_verify_lists_what_deserves_a_look(cli, tmp_path):
    signers = Signers(3, timer=15).play(lambda state: state.is_choice and state.seat.name == "Ann")
    signers.ledger.append(Signed((signers.sign(signers.state.chooser, Pass()),)))
    number, draw = signers.state.number, signers.state.draws
    signers.ledger.append(change(signers, [0, 1]))
    position = signers.state.position
    log = write_log(tmp_path / "log", signers.play(lambda state: state.rolls >= number).ledger)
    status, out, _ = cli("verify", log)
    assert status == 0 and "valid, but unfinished" in out and "Look at what" not in out
    for note in (
        "Cy is away",
        "Time-outs of Ann: 1",
        f"Position {position}: The draw for roll {number} began again, without Cy.",
        f"Cy had no share in these rolls: {number}",
    ):
        assert note in out
    found = json.loads(cli("verify", "--json", log)[1])
    restart = {"step": position, "draw": draw, "number": number, "without": ["Cy"], "dealt": False}
    assert (found["restarts"], found["stalls"], found["suspects"]) == ([restart], [], [])


def test_two_ways_of_one_game_at_one_keyboard_accuse_nobody(cli, tmp_path):
    def played_on(name, index):
        signers = Signers(1, Rules.preset("quick"), bot="easy")
        return write_log(tmp_path / name, signers.play(choose=lambda g: g.moves[index]).ledger)

    out = cli("verify", played_on("one", 0), played_on("other", -1))[1]
    assert " fork at " in out and "cheating" not in out


def test_every_log_gets_its_verdict_and_the_worst_decides_the_status(cli, log, tmp_path):
    (tmp_path / "bad").write_bytes(log.read_bytes()[:5000] + b"?" + log.read_bytes()[5001:])
    status, out, errors = cli("verify", "--json", tmp_path / "bad", log)
    bad, good = map(json.loads, out.splitlines())
    assert (status, bad["valid"], bad["finished"], good["valid"]) == (1, False, False, True)
    assert bad["error"].startswith("Step ") and errors.count("\n") == 1
    assert cli("verify", tmp_path / "missing", log)[0] == 2


def test_verify_reads_standard_input(cli, log, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(log.read_bytes())))
    assert json.loads(cli("verify", "--json", "-")[1])["finished"]


def test_logs_of_one_game_agree_or_one_is_a_prefix_or_they_fork(cli, game, log, tmp_path):
    short = Signers(2, Rules(play_on=False)).play(until=lambda state: len(state.game.moves) > 1)
    length, mover = short.state.position, short.state.seat.name
    prefix = write_log(tmp_path / "prefix", short.ledger)
    short.ledger.append(short.next_step(choose=lambda game: game.moves[0]))
    rival = write_log(tmp_path / "rival", short.ledger)
    assert " agree." in cli("verify", log, log)[1]
    assert (
        f"{prefix} is the same as {log} up to position {length}," in cli("verify", log, prefix)[1]
    )
    out = cli("verify", log, rival)[1]
    assert f"fork at position {length + 1}" in out and f"which is cheating: {mover}." in out


def test_a_fork_without_proof_clears_nobody(game):
    states = game.ledger.entries[5].state, game.ledger.entries[6].state
    found = chronicle.Comparison(common=4, forked=True, on_both_sides=(), cheats=())
    assert "These logs cannot tell who is honest." in verdict.agreement(("a", "b"), states, found)


@pytest.mark.parametrize("form", ["text", "json", "asciicast", "html", "summary"])
def test_an_export_is_not_taken_for_a_log(cli, tmp_path, form):
    signers = Signers(2).play(until=lambda state: state.length >= 12 and not state.dealt)
    status, out, _ = cli("export", write_log(tmp_path / "log", signers.ledger), "--format", form)
    (tmp_path / "export").write_text(out)
    assert status == 0 and "an export" in cli("verify", tmp_path / "export")[2]
    if form == "text":
        assert "    1  Ann rolls a " in out
    elif form == "json":
        assert json.loads(out)["steps"][-1]["head"] == signers.state.head.hex()
    elif form == "asciicast":
        header, *frames = map(json.loads, out.splitlines())
        assert (
            header["version"] == 2
            and len(frames) == len(signers.ledger.positions)
            and "Bob" in frames[0][2]
        )


def test_analyze_fits_one_screen_and_points_at_real_steps(cli, game, log):
    status, out, _ = cli("analyze", log, "--ascii")
    lines = out.splitlines()
    assert status == 0 and out.isascii() and len(lines) < 24 and max(map(len, lines)) <= 80
    found = json.loads(cli("analyze", log, "--json")[1])
    assert [p["name"] for p in found["players"] if p["chances"][-1] == 1] == list(
        game.state.ranking
    )
    assert found["worst_moves"]
    for moment in found["worst_moves"]:
        after_roll = game.ledger.positions[moment["step"]].state
        assert (
            after_roll.seat.name == moment["player"]
            and tuple(moment["better"]) in after_roll.game.moves
        )


def test_analyze_takes_an_unfinished_log_but_no_invalid_one(cli, log):
    data = log.read_bytes()
    for length in (700, len(data) // 2):
        log.write_bytes(data[:length])
        assert cli("analyze", log)[1].startswith("The game is unfinished.")
    log.write_bytes(data[:5000] + b"?" + data[5001:])
    assert cli("analyze", log)[:2] == (1, "")


def test_games_lists_results_and_the_record(cli, monkeypatch):
    assert "no games yet" in cli("games")[1]
    play = ["play", "--name", "Ann", "--bots", 1, "--rules", "casual", "--pace", 0, "--ui", "json"]
    over = json.loads(cli(*play, "--autoplay", "easy")[1].splitlines()[-1])
    monkeypatch.setattr(sys, "stdin", None)
    cli(*play)
    unfinished, finished = map(json.loads, cli("games", "--json")[1].splitlines())
    assert (unfinished["resumable"], finished["resumable"]) == (True, False)
    assert (finished["ranking"], finished["log"]) == (over["ranking"], over["log"])
    won = int(over["ranking"] == ["Ann"])
    assert f"Ann against Botho: {won} ahead, {1 - won} behind" in cli("games")[1]


@pytest.mark.parametrize("version", [5, 6])
def test_games_counts_each_person_at_the_keyboard(cli, home, version):
    wins = []
    for people in "Ann,Bob", "Bob,Ann":
        play = "play", "--players", people, "--bots", 0, "--rules", "casual", "--ui", "json"
        over = cli(*play, "--autoplay", "easy", "--pace", 0)[1].splitlines()[-1]
        wins.append(json.loads(over)["ranking"][0])
    for entry in home.glob("games/*.json") if version == 5 else ():
        saved = json.loads(entry.read_text())
        del saved["people"]
        entry.write_text(json.dumps(saved | {"version": 5}))
    said, ann, bob = cli("games")[1], wins.count("Ann"), wins.count("Bob")
    assert "(as Bob and Ann)" in said
    assert f"Ann against Bob: {ann} ahead, {bob} behind" in said
    assert f"Bob against Ann: {bob} ahead, {ann} behind" in said


def test_an_unwitnessed_win_counts_for_nobody(cli):
    result = {"players": ["Ann", "Bob"], "seat": "Ann", "ranking": ["Ann"], "unwitnessed": True}
    Bookmark("ab" * 32, "cd" * 32, "Ann", "", 0, resumable=False, **result).save()
    assert "against" not in cli("games")[1]
    assert json.loads(cli("games", "--json")[1])["ahead_of"] == []

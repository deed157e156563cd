"""A data folder that is moved, restored, synced by another program or partly deleted."""

import json
import os
import re
import shutil
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from p2pludo import read_log
from p2pludo.cli.main import main
from p2pludo.protocol.events import Over
from p2pludo.protocol.wire.messages import Floor
from p2pludo.store import keys
from p2pludo.store.games import bookmarks, game_list, journal, logfile, saved_game
from tests.net.wires import seen, until
from tests.processes import DEADLINE, FAST, LOCAL, finish, run
from tests.simulation import starts
from tests.simulation.shortcuts import shortcuts
from tests.tables import Signers

pytestmark = pytest.mark.slow

SAMPLES = Path(__file__).parents[1] / "samples"
DUEL = ["play", "--name", "Ann", "--bots", "1", "--rules", "quick"]

not_on_windows = pytest.mark.skipif(sys.platform == "win32", reason="an open file stays there")


def listed():
    return [json.loads(line) for line in run("games", "--json").stdout.splitlines()]


def replace_by_copies(home):
    for path in [path for path in home.rglob("*") if path.is_file()]:
        shutil.copy(path, home / "copy")
        (home / "copy").replace(path)


@pytest.fixture
def finished(home):
    assert main([*DUEL, *FAST]) == 0
    return bookmarks.saved_games()[0]


@pytest.mark.parametrize("change", [shutil.move, shutil.copytree])
def test_a_folder_elsewhere_uses_its_own_logs(finished, home, tmp_path, monkeypatch, change):
    change(home, tmp_path / "elsewhere")
    monkeypatch.setenv("P2PLUDO_HOME", str(tmp_path / "elsewhere"))
    (game,) = listed()
    assert Path(game["log"]).parent == tmp_path / "elsewhere" / "logs" and read_log("last").finished


def test_a_folder_from_windows_finds_its_logs(finished):
    log, finished.log = finished.log, "C:\\Users\\Ann\\p2pludo\\logs\\" + Path(finished.log).name
    finished.save()
    assert bookmarks.saved_games()[0].log == log


def test_the_copies_of_a_sync_program_are_one_game_and_the_furthest_counts(finished, capsys):
    path, log = finished.path, Path(finished.log)
    for name in (f"{path.stem} (conflicted copy).json", f"{path.stem}.sync-conflict-1.json"):
        shutil.copy(path, path.with_name(name))
    shutil.copy(log, log.with_stem(log.stem + " (1)"))
    path.with_name("._" + path.name).write_bytes(b"\0\5\x16\7")
    finished.ranking, finished.resumable = [], True
    finished.save()
    assert [game["finished"] for game in listed()] == [True] and not run("games").stderr


@pytest.mark.parametrize("content", [b"", bytes(700), b'{"version": 1}', b"[]", None])
@pytest.mark.parametrize("is_finished", [True, False])
def test_a_lost_bookmark_is_made_again(home, content, is_finished):
    shutil.copytree(SAMPLES / "folder-1", home)
    if is_finished:
        main(["resume", *FAST])
    (before,) = listed()
    (path,) = home.glob(f"games/{before['game'][:16]}-*.json")
    path.unlink() if content is None else path.write_bytes(content)
    (after,) = listed()
    assert after | {"date": 0, "log": 0} == before | {"date": 0, "log": 0}
    main(["resume", *FAST])
    assert read_log("last").finished and not list(home.glob("games/*.journal"))


def test_its_game_can_be_resumed_though_another_players_key_is_damaged(home):
    shutil.copytree(SAMPLES / "folder-1", home)
    (home / "keys" / f"{'0' * 32}.json").write_bytes(b"")
    next(home.glob("games/*.json")).unlink()
    assert [game["resumable"] for game in listed()] == [True]


@pytest.mark.parametrize("change", [{"players": None}, {"ranking": [1]}, {"started": 1e30}])
def test_a_bookmark_with_a_value_that_makes_no_sense_is_made_again(finished, change):
    finished.path.write_text(json.dumps(json.loads(finished.path.read_text()) | change))
    assert [game["players"] for game in listed()] == [finished.players]


def test_a_log_that_was_written_anew_is_found_though_the_bookmark_does_not_say_so(finished):
    finished.log = "gone/game.ludo"
    finished.save()
    assert read_log("last").finished


@pytest.mark.parametrize(("content", "said"), [("", "is damaged"), ('{"version": 99}', "newer")])
def test_a_bookmark_that_cannot_be_made_again_is_named_and_left(finished, content, said):
    finished.path.write_text(content)
    if not content:
        Path(finished.log).unlink()
    done = run("games")
    assert finished.path.name in done.stderr and said in done.stderr and not done.stdout
    assert finished.path.read_text() == content


@not_on_windows
@pytest.mark.parametrize(
    "mishap",
    [
        lambda home: shutil.rmtree(home / "logs"),
        lambda home: shutil.rmtree(home / "games"),
        lambda home: [os.truncate(log, 300) for log in home.glob("logs/*")],
        shutil.rmtree,
        replace_by_copies,
        lambda home: [os.truncate(path, 40) for path in home.glob("games/*.journal")],
    ],
    ids=["logs", "games", "cut", "all", "synced", "journal"],
)
async def test_a_game_outlives_its_files(wires, autojump_clock, home, mishap):
    with shortcuts(starts.placed(*[(2, 10, 42, 43)] * 2)):
        who = keys.identity_of("Ann")
        ann = await wires.host("192.0.2.1", "Ann", 2, pace=3, autoplay="easy", who=who)
        bob = await wires.join("192.0.2.2", "Bob", through=ann, pace=3, autoplay="easy")
        await until(lambda: ann.steps() > 1)
        mishap(home)
        await until(lambda: ann.steps() > 3, 100)
        path, charter = ann.saved.bookmark.journal, ann.node.ledger.charter
        copy = shutil.copy(path, home / "copy")
        with closing(journal.Journal(copy, charter)) as after_a_crash:
            assert Floor(0) in after_a_crash.records
            assert len(after_a_crash.records) > 3 and keys.identity_of("Ann").key == who.key
        assert logfile.read(ann.log).valid().state.length == ann.steps()
        with ExitStack() as held:
            assert not saved_game.lock_for_resume(held, ann.saved.bookmark)
        await until(lambda: seen(ann, Over) and seen(bob, Over), 3000)
        assert logfile.read(ann.log).valid().finished and not path.exists()
        assert [bool(game.ranking) for game in game_list.read().games] == [True, True]


@not_on_windows
def test_a_journal_that_was_moved_away_in_mid_game_does_not_pass_for_complete(tmp_path):
    path, moved, charter = tmp_path / "journal", tmp_path / "moved", Signers(2).charter
    with closing(journal.Journal(path, charter)) as playing:
        playing.append([Floor(0)])
        path.rename(moved)
        playing.keep_in_place()
    with closing(journal.Journal(moved, charter)) as stale:
        assert stale.records[-1] == Floor(None)


def test_a_journal_that_is_written_over_between_two_records_loses_neither(tmp_path):
    path, charter = tmp_path / "journal", Signers(2).charter
    with closing(journal.Journal(path, charter)) as playing:
        older = path.read_bytes()
        playing.append([Floor(0)])
        path.write_bytes(older)
        playing.append([Floor(1)])
    with closing(journal.Journal(path, charter)) as resumed:
        assert resumed.records == [Floor(0), Floor(1)]


def test_last_is_the_game_that_was_played_last(spawn):
    first = spawn(*DUEL, "--manual-roll")
    game = first.expect("started")["game"]
    first.type("quit")
    first.wait()
    main([*DUEL, *FAST])
    main(["resume", *FAST])
    assert json.loads(run("verify", "last", "--json").stdout)["game"] == game


def test_what_a_bot_won_in_a_players_seat_is_not_theirs(home):
    (home / "logs").mkdir(parents=True)
    ledger = logfile.read(SAMPLES / "mobile-teams.ludo").valid()
    bob = ledger.state.charter.keys[1].hex()
    name = f"2026-01-01-{ledger.state.id.hex()[:8]}-{bob[:6]}.ludo"
    shutil.copy(SAMPLES / "mobile-teams.ludo", home / "logs" / name)
    (saved,) = game_list.read().games
    assert (saved.seat, saved.replaced) == ("Bob", ["Bob"])
    saved.ranking, saved.partners = ["Ann"], ["Bob"]
    saved.save()
    assert "Ann and a bot in Bob's seat won" in run("games").stdout
    assert [(game["place"], game["ahead_of"]) for game in listed()] == [(None, [])]


@pytest.fixture
def interrupted(spawn, tmp_path):
    """Ann's bookmark of a game that she has left, and Bob, who waits for her."""
    flags = "--seats", 2, "--rules", "quick", "--code", "otter", "--advertise", "127.0.0.1:9"
    ann = spawn("host", *LOCAL, *flags, "--name", "Ann", "--manual-roll", "--pace", 0)
    joining = "join", ann.expect("listening")["address"], "--code", "otter", "--name", "Bob"
    bob = spawn(*joining, *LOCAL, *FAST, home=tmp_path / "bob")
    ann.expect("lobby", lambda lobby: len(lobby["players"]) == 2)
    ann.type("ready")
    ann.expect("roll-due")
    ann.type("quit")
    ann.wait()
    return bookmarks.saved_games()[0], bob


def test_resume_keeps_the_ways_in_and_listens_anew_where_it_must(interrupted, spawn):
    saved, bob = interrupted
    saved.access.bind = "192.0.2.77"
    saved.save()
    ann = spawn("resume", *FAST)
    assert "no longer has the address 192.0.2.77" in ann.expect("error")["message"]
    assert bookmarks.saved_games()[0].access.advertised == ["127.0.0.1:9"]
    finish(ann, bob)


def test_resume_asks_the_router_again(interrupted, spawn):
    saved, _bob = interrupted
    saved.access.upnp = True
    saved.save()
    assert "--upnp needs an IPv4 address on your home" in spawn("resume").expect("error")["message"]


def test_a_table_is_found_again_without_its_bookmark(interrupted, spawn):
    saved, bob = interrupted
    saved.path.unlink()
    lost = spawn("resume", *LOCAL)
    assert "resume with --code and --at" in lost.expect("error")["message"]
    lost.kill()
    address = bob.all("listening")[0]["address"]
    finish(spawn("resume", *LOCAL, *FAST, "--code", "otter", "--at", address), bob)


def test_resume_mends_a_code_and_keeps_no_wrong_one(interrupted, spawn):
    saved, bob = interrupted
    flags = *LOCAL, "--at", bob.all("listening")[0]["address"], "--code"
    assert "The code is wrong" in run("resume", *flags, "beaver").stderr
    assert bookmarks.saved_games()[0].access.code == "otter"
    ann = spawn("resume", *LOCAL, "--code", "\u201cotter\u201d")
    assert ann.expect("listening")["code"] == "otter"
    ann.kill()
    saved.path.unlink()
    finish(spawn("resume", *FAST, *flags, "\u201cotter\u201d"), bob)


def test_a_wrong_code_without_an_address_is_named_and_locks_nobody_out(interrupted, spawn):
    _saved, bob = interrupted
    ann = spawn("resume", "--code", "beaver")
    assert "saved with another code" in ann.expect("error")["message"]
    status, errors = ann.wait()
    assert status == 1 and "The code is wrong" in errors
    finish(spawn("resume", *FAST), bob)


@pytest.mark.parametrize("flags", [("--code", "beaver"), ("--relay", "127.0.0.1:7")])
def test_what_has_not_worked_replaces_nothing_that_was_saved(interrupted, spawn, flags):
    saved, bob = interrupted
    bob.kill()
    saved.access.relays = ["127.0.0.1:9"]
    saved.save()
    ann = spawn("resume", *flags)
    ann.expect("started")
    ann.type("quit")
    ann.wait()
    way = bookmarks.saved_games()[0].access
    assert (way.code, way.relays) == ("otter", ["127.0.0.1:9"])


def test_a_code_that_has_worked_is_saved(interrupted, spawn):
    saved, _bob = interrupted
    saved.access.code = "mistyped"
    saved.save()
    ann = spawn("resume", "--code", "otter", "--manual-roll")
    ann.expect("roll-due")
    ann.type("")
    ann.expect("roll")
    ann.type("quit")
    ann.wait()
    assert bookmarks.saved_games()[0].access.code == "otter"


def test_a_finished_game_leaves_no_code_and_no_address(interrupted, spawn, home, tmp_path):
    _saved, bob = interrupted
    finish(spawn("resume", *FAST), bob)
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert [path for path in files if re.search(rb"otter|127\.0", path.read_bytes())] == []
    assert {path.name for path in files if path.parent.name == "locks"} <= {"taking.lock"}
    again = spawn("resume", "last", *FAST)
    assert again.wait()[0] == 0 and again.all("over") and not again.all("listening")


def test_a_friends_log_is_no_game_to_resume(interrupted, home, tmp_path):
    saved, _bob = interrupted
    shutil.copytree(tmp_path / "bob" / "logs", home / "logs", dirs_exist_ok=True)
    saved.path.unlink()
    assert [(game["name"], game["resumable"]) for game in listed()] == [("Ann", True)]
    shutil.rmtree(home / "games")
    Path(saved.log).unlink()
    assert [(game["name"], game["resumable"]) for game in listed()] == [("Bob", False)]


def test_a_backup_from_earlier_in_the_game_catches_up(interrupted, spawn, home, tmp_path):
    _saved, bob = interrupted
    shutil.copytree(home, tmp_path / "backup")
    ann = spawn("resume", *FAST)
    ann.expect("roll", lambda roll: roll["number"] > 6)
    ann.kill()
    finish(spawn("resume", *FAST, home=tmp_path / "backup"), bob)


@pytest.mark.parametrize("way_out", ["signal", "quit"])
def test_at_the_end_a_closed_window_keeps_the_way_back_and_quit_does_not(spawn, tmp_path, way_out):
    if way_out == "signal" and sys.platform == "win32":
        pytest.skip("there SIGTERM cannot be caught")
    flags = "--code", "otter", "--pace", 0, *LOCAL
    ann = spawn("host", "--name", "Ann", "--seats", 2, "--rules", "casual", *flags)
    address, bobs = ann.expect("listening")["address"], tmp_path / "bob"
    bob = spawn("join", address, "--name", "Bob", *flags, home=bobs)
    for peer in ann, bob:
        peer.expect("lobby", lambda lobby: len(lobby["players"]) == 2)
    for peer in ann, bob:
        peer.type("auto\nready")
    ann.expect("over")
    bob.expect("over")
    bob.popen.terminate() if way_out == "signal" else bob.type("quit")
    bob.wait()
    bob = spawn("resume", "last", home=bobs)
    bob.expect("over")
    if way_out == "quit":
        bob.type("rematch")
        assert "You have left that table" in bob.expect("error")["message"]
    else:
        for _ in range(2 * DEADLINE):  # what is said before the link is made goes unheard
            bob.type("say back again")
            if ann.all("chat"):
                break
            time.sleep(0.5)
        assert ann.all("chat")

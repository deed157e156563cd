"""Keys, locks and what else is in the data folder."""

import ctypes
import errno
import os
import sys
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from p2pludo.cli.main import main
from p2pludo.net.access import TableAccess
from p2pludo.problem import Problem
from p2pludo.store import acquaintances, disk, keys, locks, places
from p2pludo.store.games import bookmarks, game_list
from p2pludo.store.games.bookmarks import Bookmark
from p2pludo.store.games.game_list import find_log
from p2pludo.store.games.saved_game import SavedGame
from tests.processes import FAST
from tests.tables import Signers


def saved_game(signers, log=None):
    saved = SavedGame(signers.charter, signers.state.charter.host, "Ann", log)
    saved.remember(TableAccess(code="secret"))
    saved.log.mirror(signers.ledger)
    return closing(saved)


def test_a_key_belongs_to_a_name_and_no_name_becomes_a_path(home):
    assert keys.identity_of("Zoë").key == keys.identity_of("ZOE\u0308").key
    assert keys.identity_of("../../x").key != keys.identity_of("Zoë").key
    assert {path.parent for path in home.parent.rglob("*.json")} == {home / "keys"}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_secrets_are_for_their_owner_only(home):
    keys.identity_of("Ann")
    with saved_game(Signers()):
        private = [*home.rglob("*.json"), *home.rglob("*.journal")]
    assert len(private) == 4 and {path.stat().st_mode & 0o777 for path in private} == {0o600}


@pytest.mark.parametrize(
    ("content", "cause"),
    [("{", "damaged"), ('{"version": 1}', "damaged"), ('{"version": 2}', "newer")],
)
def test_a_key_that_cannot_be_read_is_never_replaced(home, content, cause):
    keys.identity_of("Ann")
    (path,) = home.glob("keys/*.json")
    path.write_text(content)
    with pytest.raises(Problem, match=cause):
        keys.identity_of("Ann")
    assert path.read_text() == content


def test_one_seat_is_opened_once():
    signers = Signers()
    with saved_game(signers), pytest.raises(Problem, match="playing that seat"):
        saved_game(signers)
    with saved_game(signers) as saved:
        assert bookmarks.saved_games() == [saved.bookmark]


def test_a_log_never_overwrites_another_file(tmp_path):
    with saved_game(Signers(seed=1), tmp_path / "game.ludo"):
        first = (tmp_path / "game.ludo").read_bytes()
    with saved_game(Signers(seed=2), tmp_path / "game.ludo") as second:
        assert second.log.path == tmp_path / "game-2.ludo"
    assert (tmp_path / "game.ludo").read_bytes() == first


def test_a_log_is_found_by_its_id_or_as_the_last():
    with saved_game(Signers(seed=1)) as first, saved_game(Signers(seed=2)) as second:
        assert find_log("last") == second.log.path
        assert find_log(first.bookmark.game[:6].upper()) == first.log.path
    with pytest.raises(Problem, match="no file or saved game"):
        find_log("abcdef12")


def test_a_known_name_with_a_new_key_is_noticed():
    signers = Signers()
    seats = signers.state.charter.seats
    with saved_game(signers):
        assert acquaintances.changed_keys(seats) == ()
        assert acquaintances.changed_keys([replace(seats[1], name="BOB", key=bytes(32))]) == (
            "BOB",
        )


@pytest.mark.parametrize("place", ["Library/Application Support", "xdg"])
def test_a_mac_finds_its_files_wherever_an_earlier_run_put_them(monkeypatch, tmp_path, place):
    monkeypatch.delenv("P2PLUDO_HOME")
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr(places, "sys", SimpleNamespace(platform="darwin"), raising=False)
    for variable in "XDG_DATA_HOME", "XDG_CONFIG_HOME":
        monkeypatch.setenv(variable, str(tmp_path / "xdg"))
    assert places.data_folder() == tmp_path / "Library/Application Support/p2pludo"
    folder = tmp_path / place / "p2pludo"
    (folder / "keys").mkdir(parents=True)
    (folder / "settings.toml").touch()
    assert places.data_folder() == places.settings_file().parent == folder


def test_a_time_of_change_that_windows_will_not_give_is_an_error(monkeypatch, tmp_path):
    """Otherwise it would read as zero each time, and a file that was copied over as unchanged."""
    kernel32 = SimpleNamespace(GetFileInformationByHandleEx=lambda *arguments: 0)
    (tmp_path / "file").touch()
    with monkeypatch.context() as patch:
        patch.setattr(disk, "sys", SimpleNamespace(platform="win32"))
        patch.setitem(sys.modules, "msvcrt", SimpleNamespace(get_osfhandle=int))
        patch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel32), raising=False)
        patch.setattr(ctypes, "WinError", lambda: OSError("no answer"), raising=False)
        with pytest.raises(OSError, match="no answer"):
            disk.changed_at(tmp_path / "file")


@pytest.mark.parametrize(("code", "status"), [(errno.EINVAL, 0), (errno.EIO, 1)])
def test_a_folder_that_cannot_be_synced_is_played_in_unless_it_fails(monkeypatch, code, status):
    def refuse(descriptor):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", refuse)
    assert main(["play", "--bots", "1", "--rules", "quick", *FAST]) == status


def test_a_lock_leaves_no_file_and_takes_those_of_a_crash_along(home):
    def files():
        return len([path for path in home.glob("locks/*") if not path.suffix])

    with ExitStack() as kept:
        assert locks.try_lock(kept, "kept")
        (home / "locks" / ("0" * 32)).touch()
        with ExitStack() as brief:
            assert locks.try_lock(brief, "name", "ann", "code") and files() == 3
        assert files() == 1 and not locks.try_lock(kept, "kept")
    assert files() == 0


@pytest.mark.parametrize(
    ("resumable", "hours", "is_kept"), [(False, 1, True), (False, 13, False), (True, 999, True)]
)
def test_the_code_of_a_game_that_ended_in_a_crash_is_forgotten_later(resumable, hours, is_kept):
    way = TableAccess("otter", addresses={"ab": ["192.0.2.7:1"]})
    saved = Bookmark("ab", "cd", "Ann", "", time.time() - hours * 3600, resumable, access=way)
    saved.save()
    assert len(game_list.read().games) == 1
    assert ("otter" in saved.path.read_text()) == ("192.0.2.7" in saved.path.read_text()) == is_kept

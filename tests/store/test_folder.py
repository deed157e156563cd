"""Keys, locks and what else is in the data folder."""

import sys
from contextlib import closing
from dataclasses import replace

import pytest

from p2pludo.rules import Problem
from p2pludo.store import acquaintances, bookmarks, keys
from p2pludo.store.bookmarks import Whereabouts
from p2pludo.store.finding import find_log
from p2pludo.store.savedgame import SavedGame
from tests.tables import Signers


def saved_game(signers, log=None):
    saved = SavedGame(signers.charter, signers.state.charter.host, "Ann", log)
    saved.remember(Whereabouts(code="secret"))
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

"""Which game `resume` takes, beside one whose charter never got its signatures."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from p2pludo.cli.game import running
from p2pludo.cli.main import main
from p2pludo.net.access import TableAccess
from p2pludo.store import keys
from p2pludo.store.games import bookmarks, saved_game
from tests.tables import Signers

OLDER_GAME = Path(__file__).parents[1] / "samples" / "folder-1"


@pytest.mark.parametrize(
    ("age", "by_id", "is_taken"), [(60, False, True), (6000, False, False), (6000, True, True)]
)
def test_an_unsigned_game_comes_first_only_while_it_is_fresh(
    home, monkeypatch, age, by_id, is_taken
):
    shutil.copytree(OLDER_GAME, home)
    (older,) = bookmarks.saved_games()
    replace(older, started=0).save()
    unsigned = replace(Signers(2).charter, signatures=())
    saved_game.note_unsigned(unsigned, keys.identity_of("Ann").key, "Ann", TableAccess())
    noted = bookmarks.saved_games()[0]
    replace(noted, started=noted.started - age, resumable=True).save()

    setups = []
    monkeypatch.setattr(running, "run", lambda options, setup: setups.append(setup))
    assert main(["resume", *[noted.game[:8]] * by_id]) == 0
    assert (setups[0].start.charter == unsigned) == is_taken

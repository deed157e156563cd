import json

import pytest

from p2pludo.analysis.places import tallies
from p2pludo.cli.main import main
from p2pludo.problem import Problem
from p2pludo.protocol.events import Moved, Rolled
from p2pludo.protocol.views import TableView
from p2pludo.rules import notation
from p2pludo.ui.screens.playback import Playback
from p2pludo.ui.text import spoken
from tests.ui.games import played, saved


def count(ledger, kind, where=lambda event: True):
    return sum(isinstance(e, kind) and bool(where(e)) for s in ledger.positions for e in s.events)


def test_turns_and_captures_are_found_both_ways():
    playback = Playback(played(5))
    playback.go_to(40)
    playback.by_turn(1)
    began, seat = playback.step, playback.view.state.seat
    playback.by_turn(1)
    assert playback.view.state.seat != seat
    playback.by_turn(-1)
    assert playback.step == began

    playback.go_to(playback.last)
    for _ in range(count(played(5), Moved, lambda move: move.captured)):
        playback.by_capture(-1)
        assert playback.move.captured
    with pytest.raises(Problem, match="no further capture"):
        playback.by_capture(-1)


def test_the_tally_adds_up():
    ledger = played(5)
    rows = tallies(ledger)
    captures = count(ledger, Moved, lambda move: move.captured)
    assert sum(row.captures for row in rows) == sum(row.losses for row in rows) == captures > 0
    assert sum(sum(row.dice) for row in rows) == count(ledger, Rolled, lambda roll: roll.game)
    assert [row.place for row in rows] == [1, None, None, None, None, None]


def test_the_position_in_sentences_has_one_count():
    game = notation.read("casual y,y,0,b/-/y,5,25,d/- red")
    assert spoken.position(TableView(played().state._replace(game=game)))[1:] == [
        "Ann, red: 2 in the yard, start and goal b.",
        "Botho, green: 1 in the yard, field 25, field 5 and goal d.",
    ]


def test_as_text(tmp_path, capsys):
    assert main(["replay", str(saved(played(), tmp_path)), "--step", "50"]) == 0
    printed = capsys.readouterr().out
    assert "\n   50  " in printed and "\n   49  " not in printed
    assert f"1. {played().state.ranking[0]}: captured" in printed


def test_as_json_which_is_never_translated(tmp_path, capsys):
    log = str(saved(played(), tmp_path))
    assert main(["replay", log, "--ui", "json", "--lang", "de"]) == 0
    events = [json.loads(line)["event"] for line in capsys.readouterr().out.splitlines()]
    assert (events[0], events[-1]) == ("started", "over")
    assert events.count("roll") == count(played(), Rolled)
    assert main(["replay", log, "--ui", "json", "--lang", "de", "--step", "99999"]) == 2
    assert "This log has the positions 0 to" in capsys.readouterr().err


def test_it_verifies_first(tmp_path, capsys):
    log = saved(played(), tmp_path)
    data = bytearray(log.read_bytes())
    data[-5] ^= 1
    log.write_bytes(data)
    assert main(["replay", str(log)]) == 1
    printed = capsys.readouterr()
    assert not printed.out and "invalid" in printed.err


def test_an_unfinished_game_says_so(tmp_path, capsys):
    assert main(["replay", str(saved(played().branch(30), tmp_path)), "--screen-reader"]) == 0
    printed = capsys.readouterr().out
    assert printed.endswith("The game is unfinished.\n") and "---" not in printed

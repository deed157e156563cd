import json
from pathlib import Path

import pytest

from p2pludo import Rules, read_log
from p2pludo.protocol.events import Moved, Rolled, Undone
from tests.processes import run
from tests.ui.games import played, saved

SAMPLES = sorted((Path(__file__).parents[1] / "samples").rglob("*.ludo"))


def test_a_log_tells_who_played_what_and_how_it_ended(tmp_path):
    log = read_log(saved(played(), tmp_path))
    assert (log.players, log.rules) == (["Ann", "Botho"], Rules.preset("casual"))
    assert log.finished and not log.unwitnessed and log.ranking[0] == log.turns[-1].player


def test_each_turn_leads_to_the_next(tmp_path):
    turns = read_log(str(saved(played(), tmp_path))).turns
    game = turns[0].game
    for turn in turns:
        assert turn.game == game and not game.die
        game = game.roll(turn.die)
        game = game.play(turn.move) if turn.move else game
    assert game.over and None in (turn.move for turn in turns)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_it_agrees_with_verify_and_with_the_events(sample):
    log, verdict = read_log(sample), json.loads(run("verify", "--json", sample).stdout)
    for key in ("finished", "unwitnessed", "head", "ranking"):
        assert getattr(log, key) == verdict[key]
    rolls, moves = {}, {}  # by the roll's number
    for step, event in log.ledger.happenings(Rolled | Moved | Undone):
        if isinstance(event, Moved):
            moves[max(rolls)] = event.move
        elif event.game:  # a roll, or one that is had again in place of all from it on
            rolls, moves = ({n: d[n] for n in d if n < event.number} for d in (rolls, moves))
            die = event.die if isinstance(event, Rolled) else event.game.die
            rolls[event.number] = event.player, die, step
    assert [(turn.player, turn.die, turn.step) for turn in log.turns] == list(rolls.values())
    assert [turn.move for turn in log.turns if turn.move] == list(moves.values())


def test_a_log_that_is_cut_short_is_unfinished(tmp_path):
    path = saved(played(), tmp_path)
    path.write_bytes(path.read_bytes()[:9000])
    log = read_log(path)
    assert not log.finished and log.ranking == [] and log.turns


def test_a_bad_log_raises_with_the_cause(tmp_path):
    path = saved(played(), tmp_path)
    data = bytearray(path.read_bytes())
    data[9000] ^= 1
    path.write_bytes(data)
    with pytest.raises(ValueError, match=r"Step \d+ is invalid"):
        read_log(path)
    with pytest.raises(ValueError, match=r"Cannot read .*nowhere"):
        read_log(tmp_path / "nowhere")


def test_progress_rises_to_the_end(tmp_path):
    shares = []
    read_log(saved(played(), tmp_path), progress=shares.append)
    assert shares == sorted(shares) and shares[0] < 0.1 and 0.95 < shares[-1] <= 1

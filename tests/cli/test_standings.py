"""`standings`, from logs and from the saved games."""

import itertools
import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from p2pludo.cli.main import main
from p2pludo.protocol.wire.charter import Seat
from p2pludo.protocol.wire.claims import Exit
from p2pludo.protocol.wire.start import Placement, Start
from p2pludo.rules import Bag, Game, Rules
from p2pludo.store.games import saved_game
from tests.tables import Signers, change, drop_out, take_back, until_draw, write_log

SAMPLES = Path(__file__).parents[1] / "samples"
SHORT = Rules.preset("quick")


@pytest.fixture
def standings(capsys):
    def run(*logs):
        assert main(["standings", "--json", *map(str, logs)]) == 0
        printed = capsys.readouterr()
        return list(map(json.loads, printed.out.splitlines())), printed.err

    return run


@pytest.fixture
def log(tmp_path):
    names = (tmp_path / f"{number}.ludo" for number in itertools.count())
    return lambda signers: write_log(next(names), signers.ledger)


def tally(rows):
    return {row["name"]: (row["games"], row["wins"]) for row in rows}


def won_by(name, make, **how):
    games = (make(seed).play(**how) for seed in range(100))
    return (game for game in games if game.state.ranking[0] == name)


def test_whoever_wins_most_comes_first_and_bots_are_not_listed(standings, log):
    games = itertools.islice(won_by("Bob", lambda seed: Signers(2, SHORT, seed, "easy")), 3)
    rows, notes = standings(*map(log, games))
    assert list(tally(rows).items()) == [("Bob", (3, 3)), ("Ann", (3, 0))] and not notes
    assert rows[0]["rating"] > 1000 and rows[0]["rating"] > rows[1]["rating"]


def test_the_same_files_give_the_same_table_in_any_order_and_a_game_counts_once(
    standings, log, tmp_path
):
    games = [Signers(3, SHORT, seed).play() for seed in range(3)]
    logs = [*map(log, games), log(games[0]), log(Signers(3, SHORT, 1).play(lambda s: s.rolls > 9))]
    rows, notes = standings(*logs[:3])
    assert {row["games"] for row in rows} == {3} and not notes
    assert standings(*logs) == standings(*reversed(logs)) == standings(tmp_path) == (rows, "")


def test_saved_games_give_the_table_that_their_logs_give(standings, log, home):
    games = [Signers(2, SHORT, seed, "hard").play() for seed in range(4)]
    for game in games:
        for key in game.keys:  # two terminals on one machine
            bookmark = saved_game.first_bookmark(game.charter, key, "Ann")
            bookmark.log = "deleted.ludo"
            saved_game.note_result(bookmark, game.ledger)
            bookmark.save()
    assert standings() == standings(*map(log, games))


def test_it_says_what_it_left_out_and_why(standings, log):
    opening = Game.new(SHORT, 2)
    start = Start(Placement.of(opening), (Bag().faces,) * 4, False, "practice", None)
    alone = until_draw(Signers(2, SHORT))
    alone.ledger.append(change(alone, [0], exits=(Exit(alone.keys[1], True),), unwitnessed=True))
    invalid = log(Signers(2, SHORT, 1).play())
    invalid.write_bytes(invalid.read_bytes()[:-9] + bytes(9))
    logs = {
        "invalid": invalid,
        "unfinished": log(until_draw(Signers(2, SHORT, 2))),
        "unwitnessed": log(alone.play()),
        "practice": log(Signers(2, SHORT, start=start).play()),
    }
    rows, notes = standings(*logs.values())
    assert rows == []
    assert all(f"as {why}:\n  {path}" in notes for why, path in logs.items())


@pytest.mark.parametrize(
    ("people", "winner", "counts"), [(1, "Ann", 0), (1, "Botho", 1), (2, "Ann", 2)]
)
def test_a_take_back_spoils_only_a_win_against_bots(people, winner, counts, standings, log):
    def with_undo(seed):
        signers = Signers(people, Rules(pieces=2), seed, "easy")
        signers.play(lambda state: state.last_choice and not state.dealt)
        return take_back(signers) if not signers.state.game.over else signers

    game = next(game for game in won_by(winner, with_undo) if game.state.take_backs)
    rows, notes = standings(log(game))
    assert len(rows) == counts and ("won against bots with undo" in notes) == (not counts)


def test_what_a_bot_wins_in_someones_seat_is_a_loss_for_them(standings, log):
    def without_cy(seed):
        signers = until_draw(Signers(3, SHORT, seed))
        drop_out(signers, 2, exits=(Exit(signers.keys[2], to_bot=True),))
        return signers

    rows, _notes = standings(log(next(won_by("Cy", without_cy))))
    assert tally(rows) == {"Ann": (1, 0), "Bob": (1, 0), "Cy": (1, 0)}


def test_partners_both_win(standings, log):
    rows, _notes = standings(log(Signers(4, SHORT.changed(teams=True)).play()))
    assert [row["wins"] for row in rows] == [1, 1, 0, 0] and rows[0]["rating"] == rows[1]["rating"]


def test_a_name_with_several_keys_is_pointed_out(standings, log):
    ann, bob = Signers(2).state.charter.seats
    swapped = replace(ann, name="BOB"), Seat("Cy", bob.colour, bob.key)
    games = Signers(2, SHORT), Signers(2, SHORT, 1), Signers(2, SHORT, seats=swapped)
    rows, notes = standings(*(log(game.play()) for game in games))
    assert tally(rows)["Bob"][0] == 3
    assert notes.startswith("Bob comes with 2 keys") and notes.count("comes with") == 1


def test_logs_of_one_game_with_two_winners_count_for_nobody(standings, log):
    ways = lambda game: game.moves[0], lambda game: game.moves[-1]
    pairs = ([Signers(2, SHORT, seed).play(choose=way) for way in ways] for seed in range(50))
    forks = next(pair for pair in pairs if pair[0].state.ranking != pair[1].state.ranking)
    rows, notes = standings(*map(log, forks))
    assert rows == [] and "different results" in notes


def test_the_games_of_an_earlier_release_count_though_their_logs_are_gone(standings, home):
    shutil.copytree(SAMPLES / "folder-4", home)
    rows, notes = standings()
    assert tally(rows) == {"Ann": (1, 0)} and "unfinished" in notes


@pytest.mark.parametrize("name", ["missing.ludo", "."])
def test_a_path_without_a_log_is_wrong_usage(name, tmp_path, capsys):
    assert main(["standings", str(tmp_path / name)]) == 2
    assert str(tmp_path) in capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="a link needs special rights there")
def test_a_dead_link_in_a_folder_is_not_passed_over(log, tmp_path, capsys):
    log(Signers(2, SHORT).play())
    (tmp_path / "gone.ludo").symlink_to("nowhere")
    assert main(["standings", str(tmp_path)]) != 0
    assert "gone.ludo" in capsys.readouterr().err

"""Several terminals: someone comes late, and someone wants a move back."""

import re

import pytest

from tests.processes import LOCAL
from tests.terminal.family import begin, gathered

ASKED = "{name}, you rolled a {die}. Type the number of your move:"


def test_a_latecomer_is_offered_a_seat_and_the_question_hides_no_choice(person):
    (ann,), way = gathered(person, "Ann", table=("--bots", 1, "--no-auto-move"))
    begin([ann])
    ann.reads(ASKED)
    dora = person("join", *way, "--name", "Dora", *LOCAL)
    dora.reads("To ask for {bot}'s seat, type sit.", bot="Botho")
    for answer in "no", "yes":
        dora.commands("sit")
        dora.reads("Waiting for the others to say yes...")
        ann.reads("{name} wants to play in {bot}'s seat.", name="Dora")
        ann.reads(ASKED)
        ann.commands(answer)
        if answer == "no":
            dora.see("Ann (said no|hat nein gesagt)")
    dora.reads("{name} takes {bot}'s seat.", name="Dora", bot="Botho")
    dora.see(r"G (.*\? )?Botho")  # its last roll may be that for who begins
    assert "! Botho" not in dora.text


def test_after_undo_the_die_is_the_old_one_and_a_lost_game_can_be_finished_at_once(person):
    position = "official y,y,5,9/a,b,c,d/y,y,y,3/- red die=1"
    ann = person("play", "--position", position, "--name", "Ann", "--pace", 0, "--no-auto-move")
    ann.see("Botho (won! To finish|hat gewonnen! Um das Spiel)")
    ann.enter("1")
    ann.reads("{name} moves {die}.", name="Ann", die=1)
    ann.commands("undo")
    ann.reads("{name} takes a move back, and has the {die} again.", name="Ann", die=1)
    assert ann.text.count("●") == 1
    ann.commands("skip")
    ann.reads("The game is over. {name} wins!", name="Botho")
    ann.reads("This is practice, and counts in no record.")


@pytest.mark.parametrize("typed", [["1", "auto hard"], ["auto easy"]], ids=" ".join)
def test_the_worst_move_on_the_end_screen_is_none_that_auto_chose(typed, person):
    """Move 1 is a mistake here, and is also what `easy` plays."""
    position = "quick 11,39/-/30,28/- red die=2"
    ann = person("play", "--position", position, "--name", "Ann", "--pace", 0)
    ann.reads(ASKED)
    for line in typed:
        ann.enter(line)
    ann.see("The turning point|Der Wendepunkt")
    assert bool(re.search("Your worst move|Dein schlechtester", ann.text)) == (typed[0] == "1")

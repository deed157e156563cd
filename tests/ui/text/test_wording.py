import pytest

from p2pludo.problem import Problem
from p2pludo.protocol.events import Rolled
from p2pludo.protocol.views import TableView
from p2pludo.protocol.wire.charter import Settings
from p2pludo.rules import Rules, notation
from p2pludo.ui.text import rulebook, spoken, wording
from p2pludo.ui.text.field_numbers import FieldNumbers
from p2pludo.ui.text.language import explain
from tests.tables import Signers


@pytest.mark.parametrize(
    ("position", "die", "notes"),
    [
        ("ludo y,y,y,5/y,y,47,47/-/- red", 4, "and cannot move (a barrier is in the way)"),
        ("ludo y,y,y,5/y,y,47,47/-/- red", 3, "and cannot move (two pieces on one field cannot"),
        ("ludo y,y,y,5/y,y,y,y/-/- red sixes=2", 6, "and cannot move (a third six in a row ends"),
        ("ludo e,f,f,f/y,y,y,y/-/- red", 2, "and cannot move (the centre takes the exact number)"),
        ("ludo y,5,f,f/y,y,y,y/-/- red", 2, "rolls a 2."),
        ("casual,backward_capture=on y,y,y,2/y,y,y,29/-/- red", 3, "(no capture backward: no pi"),
        ("casual,backward_capture=on,stacks=safe y,y,y,15/y,y,2,2/-/- red", 3, "backward: two"),
        ("ludo,goal_jump=off 50,a,f,f/y,y,y,y/-/- red", 2, "pieces in the lane may not"),
        ("casual,backward_capture=on,capture=must y,y,y,9/y,y,y,36/-/- red", 3, "is compulsory"),
    ],
)
def test_a_roll_says_what_forced_or_forbade_a_move(position, die, notes):
    assert notes in wording.sentence(Rolled(1, "Ann", die, notation.read(position)))


def test_a_move_says_what_it_brings_about():
    game = notation.read("mobile,backward_capture=on 5,17,20,c/y,y,y,1/-/- red die=3")
    assert [FieldNumbers().option(game, move) for move in game.moves] == [
        "field 5 to field 8, a shelter",
        "field 17 back to field 14, captures blue",
        "field 17 to field 20, joins your piece",
        "field 20 to field 23",
        "lane c to centre",
    ]


def test_a_screen_reader_hears_of_shelters_barriers_and_partners():
    game = notation.read("ludo,stars=on,teams=on 5,5,f,f/y,y,0,0/y,y,y,b/y,y,y,y red")
    view = TableView(Signers(4, Rules(teams=True)).state._replace(game=game))
    assert spoken.position(view)[1:] == [
        "The shelters are the fields 0, 8, 13, 21, 26, 34, 39 and 47.",
        "Ann, red: a barrier of 2 on field 5 and 2 in the centre.",
        "Bob, blue: 2 in the yard and 2 on field 13.",
        "Cy, green: 3 in the yard and lane b.",
        "Di, yellow: 4 in the yard.",
        "Ann and Cy are partners.",
        "Bob and Di are partners.",
    ]


def test_the_rule_page_fits_the_board_and_does_not_contradict_itself():
    classic = " ".join(rulebook.teach(Settings(Rules(stars=True, safe_starts=True))))
    assert "Starts are shelters" in classic and "nobody may land" not in classic
    assert "goal" not in " ".join(rulebook.teach(Settings(Rules.preset("ludo"))))


def test_a_cause_that_is_a_whole_sentence_gets_no_second_full_stop():
    problem = Problem("Step {step} is invalid: {cause}.", step=1, cause=Problem("No, not 3."))
    assert explain(problem) == "Step 1 is invalid: No, not 3."

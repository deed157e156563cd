# ruff: noqa: RUF001
import pytest

from p2pludo.protocol.events import Moved
from p2pludo.rules import Game, Rules, notation
from p2pludo.ui.drawing import board, spans
from p2pludo.ui.drawing.canvas import USUAL, USUAL_SQUARES, Scale
from p2pludo.ui.drawing.marks import Marks

SCALES = [Scale(1, 1), Scale(2, 1), USUAL, Scale(3, 3), Scale(3, 3, True), Scale(4, 4, True)]
HUNT = notation.read("casual y,y,1,20/y,y,y,34/-/- red die=3")  # red's 1 can capture blue's 34


def painted(game, marks, scale=USUAL, names=None):
    lines = board.paint(game, marks, scale, names or {})
    return ["".join(text for _, text in line) for line in lines]


def left_arm(game, **marks):
    return painted(game, Marks(**marks))[8][:20].strip()


def test_movable_pieces_carry_their_numbers():
    assert left_arm(HUNT, numbered=True) == "◉─►[1]──○───○──(B)"


def test_the_selected_move_shows_its_way_and_its_victim():
    assert left_arm(HUNT, numbered=True, preview=HUNT.moves[0]) == "◉─►»1«──•───•──×B×"


def test_a_piece_travels_and_then_the_capture_is_marked():
    moved, after = Moved("Ann", HUNT.moves[0], "Bob", HUNT), HUNT.play(HUNT.moves[0])
    assert left_arm(after, last=moved, capture=moved, hop=3) == "◉─►─•───•──(R)─(B)"
    assert left_arm(after, last=moved, capture=moved) == "◉─►─•───•───•──×R)"


def test_only_one_piece_in_the_yard_is_numbered():
    drawn = "\n".join(board.draw(Game.new(Rules.preset("casual"), 2).roll(6), numbered=True))
    assert (drawn.count("[1]"), drawn.count("(R)")) == (1, 3)
    assert drawn.isascii()


@pytest.mark.parametrize("players", [4, 6])
@pytest.mark.parametrize("scale", SCALES)
def test_no_piece_is_ever_hidden(players, scale):
    rules, lap = Rules(), Game.new(Rules(), players).board.lap
    for progress in range(lap + 4):
        game = Game.at(rules, [(-1, -1, -1, progress)] + [(-1,) * 4] * (players - 1), 0)
        drawn = "".join(painted(game, Marks(), scale))
        assert [drawn.count(letter) for letter in "RBGYPC"[:players]] == [4] * players


@pytest.mark.parametrize("name", ["李小龍" * 6, "e\u0301" * 10, "👨‍👩‍👧❤️🇩🇪👍🏽"])
def test_a_name_shifts_nothing(name):
    assert set(map(spans.width, painted(HUNT, Marks(), names={0: name}))) == {USUAL.width}


SQUARES = [USUAL_SQUARES, *(Scale(2 * y, y, framed=True, squares=True) for y in (2, 3, 4))]


def english_arm(position, **marks):
    """The row from red's start."""
    return painted(notation.read(position), Marks(**marks), USUAL_SQUARES)[6][1:19]


def test_the_english_board_has_its_lanes_stars_and_centre():
    assert board.draw(notation.read("mobile y,y,y,y/-/y,y,y,y/- red")) == [
        "  +--------------+  o  v  o  +--------------+",
        "  |              |  o #a#*v* |              |",
        "  |   (R)   (R)  |  * #b# o  |              |",
        "  |   (R)   (R)  |  o #c# o  |              |",
        "  |              |  o #d# o  |              |",
        "  +--------------+  o #e# o  +--------------+",
        "  o *>* o  o  o  o  \\ #v# /  o  o  o  *  o  o",
        "  > #a##b##c##d##e##># @ #<##e##d##c##b##a# <",
        "  o  o  *  o  o  o  / #^# \\  o  o  o  o *<* o",
        "  +--------------+  o #e# o  +--------------+",
        "  |              |  o #d# o  |              |",
        "  |              |  o #c# o  |   (G)   (G)  |",
        "  |              |  o #b# *  |   (G)   (G)  |",
        "  |              | *^*#a# o  |              |",
        "  +--------------+  o  ^  o  +--------------+",
    ]


@pytest.mark.parametrize("scale", SQUARES)
def test_each_field_of_the_english_board_has_a_place_of_its_own(scale):
    def place(progress):
        game = Game.at(Rules.preset("ludo", pieces=2), [(-1, progress), (-1, -1), None, None], 0)
        drawn = "".join(painted(game, Marks(), scale))
        assert drawn.count("(R)") == 2
        return drawn

    assert len(set(map(place, range(57)))) == 57


@pytest.mark.parametrize(
    ("pieces", "row"),
    [
        ("y,0,2,2/y,y,y,y", " ○ ★R★ ○ R=R ○  ○ "),
        ("y,y,y,0/39,41,41,41", " ○ R★B ○ BBB ○  ○ "),
        ("y,y,0,0/y,y,39,39", " ○ R+3 ○  ○  ○  ○ "),
    ],
)
def test_stacks_and_shelters_are_plain_without_colour(pieces, row):
    assert english_arm(f"mobile {pieces}/-/- red") == row


def test_a_crowd_that_its_label_cannot_name_is_spelled_out():
    crowded = notation.read("mobile y,y,0,0/y,y,39,39/-/- red")
    assert board.draw(crowded)[-1] == " R+3 = (R)(R)(B)(B)"


def test_a_piece_that_can_move_shows_its_numbers_in_any_company():
    assert english_arm("mobile y,y,y,0/y,y,y,39/-/- blue die=1", numbered=True)[3:6] == "1★R"
    position = "ludo,backward_capture=on y,y,y,3/y,y,y,40/-/- red die=2"
    assert english_arm(position, numbered=True) == " ○ ░►░(B) ○ 1/2 ○ "
    back = notation.read(position).moves[0]
    assert english_arm(position, numbered=True, preview=back) == " ○ ░►░×B× • »1« ○ "


def test_a_yard_names_its_partner():
    drawn = board.draw(Game.new(Rules(teams=True)))
    assert "+ (G)" in drawn[5][:20] and "+ (Y)" in drawn[5][20:]

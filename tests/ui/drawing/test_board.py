# ruff: noqa: RUF001
import pytest

from p2pludo.protocol.events import Moved
from p2pludo.rules import Game, Rules, notation
from p2pludo.ui.drawing import board, spans
from p2pludo.ui.drawing.canvas import USUAL, Scale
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

import json
from itertools import islice

import pyte
import pytest

from p2pludo.ui.screens.film import changes, redraw, scenes
from p2pludo.ui.screens.full.picture import picture
from tests.ui.games import played


def shown(*ansi, screen=None):
    """Each cell with its look. That of a space matters only if it is filled."""
    screen = screen or pyte.Screen(80, 24)
    pyte.Stream(screen).feed("".join(ansi))
    cells = (screen.buffer[row][column] for row in range(24) for column in range(80))
    return [None if cell.data == " " and not cell.reverse else cell for cell in cells]


@pytest.mark.parametrize("name", ["Ann", "花子 é"])
def test_the_changes_add_up_to_each_picture(name):
    ledger, screen = played(1, name), pyte.Screen(80, 24)
    for scene, change in islice(zip(scenes(ledger), changes(ledger), strict=True), 80):
        lines = picture(scene, 80, 24)
        assert shown(change, screen=screen) == shown(redraw([], lines, 80))
        for line, row in zip(lines, screen.display, strict=False):
            assert row.rstrip() == "".join(text for _style, text in line).rstrip()


def test_only_what_changed_is_written():
    before, after = [[("", "one")], [("", "two or three")]], [[("", "one")], [("", "two of three")]]
    assert redraw(before, after, 80) == "\x1b[2;6Hf"


def test_a_frame_of_a_film_takes_under_a_tenth_of_the_7_kb_of_a_whole_screen():
    film = [json.dumps(change) for change in changes(played(3))]
    assert sum(map(len, film)) / len(film) < 700

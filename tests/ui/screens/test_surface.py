"""What a terminal shows after prompt-toolkit has drawn one picture over another."""

import random
from types import SimpleNamespace

import pyte
import pytest
from prompt_toolkit.application import Application
from prompt_toolkit.application.current import set_app
from prompt_toolkit.buffer import Buffer, CompletionState
from prompt_toolkit.completion import Completion
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import DummyInput
from prompt_toolkit.layout import (
    BufferControl,
    Dimension,
    Float,
    FloatContainer,
    HSplit,
    Layout,
    Window,
)
from prompt_toolkit.output.vt100 import Vt100_Output

from p2pludo.ui.drawing.spans import PLAIN, cells
from p2pludo.ui.screens.full.surface import Surface

COLUMNS, ROWS = 40, 4
TEXTS = ["", " ", "   ", "a", "a b", "bb  ", " c", "李", "x李 小", "●─●"]
COVERED = range(2, 5)  # by the menu


class Display:
    def __init__(self):
        self.lines, self.buffer, self.screen = [], Buffer(), pyte.Screen(COLUMNS, ROWS + 1)
        surface = Surface(lambda width, height: self.lines, Dimension.exact(ROWS))
        prompt = Window(BufferControl(self.buffer), height=1)
        self.floats = []
        terminal = SimpleNamespace(write=pyte.Stream(self.screen).feed, flush=lambda: None)
        self.app = Application(
            Layout(FloatContainer(HSplit([surface, prompt]), self.floats)),
            full_screen=True,
            input=DummyInput(),
            output=Vt100_Output(terminal, lambda: Size(ROWS + 1, COLUMNS), enable_cpr=False),
        )

    def open_menu(self):
        self.buffer.complete_state = CompletionState(self.buffer.document, [Completion("x")])
        cover = Window(char="#", width=len(COVERED), height=ROWS)
        self.floats.append(Float(cover, left=COVERED.start, top=0))

    def show(self, lines):
        """Each cell of each row, and whether it is reversed."""
        self.lines = lines
        with set_app(self.app):
            self.app.renderer.render(self.app, self.app.layout)
        rows = (self.screen.buffer[y] for y in range(ROWS))
        return [[(row[x].data, row[x].reverse) for x in range(COLUMNS)] for row in rows]


@pytest.fixture
def display(monkeypatch):
    monkeypatch.setattr(Buffer, "load_history_if_not_yet_loaded", lambda self: None)  # in asyncio
    return Display()


def any_lines(rng, texts):
    return [
        [(rng.choice([PLAIN, "reverse"]), rng.choice(texts)) for _ in range(rng.randrange(6))]
        for _ in range(ROWS)
    ]


def cells_of(line):
    row = [(cell, style == "reverse") for style, text in line for cell in cells(text)]
    return row + [(" ", False)] * (COLUMNS - len(row))


def test_nothing_is_lost_or_left_over_from_the_picture_before(display):
    rng = random.Random(1)
    for _ in range(200):
        lines = any_lines(rng, TEXTS)
        assert display.show(lines) == list(map(cells_of, lines))


def test_the_menu_can_cover_a_part_of_a_span(display):
    rng, narrow = random.Random(1), [text for text in TEXTS if text.isascii()]
    display.open_menu()
    for _ in range(20):
        lines = any_lines(rng, narrow)
        wanted = list(map(cells_of, lines))
        for row in wanted:
            row[COVERED.start : COVERED.stop] = [("#", False)] * len(COVERED)
        assert display.show(lines) == wanted

"""Plays the real program until a capture is on offer, and saves its screen as docs/screen.svg.

With --text it prints the screen instead.
"""

import argparse
import re
import tempfile
from collections.abc import Iterator
from html import escape
from itertools import groupby
from pathlib import Path

import pyte

from tests.terminal.emulator import Terminal

PICTURE = Path(__file__).parent.parent / "docs" / "screen.svg"
CELL, LINE, MARGIN = 9, 18, 14  # pixels
INK, PAPER = "e4e4e4", "16181d"
OPENING = 8  # choices to make first, so that the board has filled


def tempting_capture(home: str) -> Terminal:
    while True:
        arguments = ("play", "--name", "Ann", "--pace", "0", "--timer", "60")
        terminal = Terminal(*arguments, P2PLUDO_HOME=home, LC_ALL="C.UTF-8", LANGUAGE="en")
        while terminal.next_choice():
            capture = re.search(r"\[(\d)\] captures", terminal.text)
            if capture and terminal.bells > OPENING:
                terminal.type(capture[1])
                terminal.see(f"»{capture[1]}«")
                return terminal
            terminal.answer()
        terminal.close()


def svg(screen: pyte.Screen) -> Iterator[str]:
    width, height = screen.columns * CELL + 2 * MARGIN, screen.lines * LINE + 2 * MARGIN
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-size="15" '
        'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace">'
    )
    yield "<title>p2pludo: a player is about to capture a piece</title>"
    yield f'<rect width="{width}" height="{height}" rx="8" fill="#{PAPER}"/>'
    for row in range(screen.lines):
        cells = [(column, screen.buffer[row][column]) for column in range(screen.columns)]
        for look, run in groupby(cells, lambda cell: _look(cell[1])):
            yield from _run(MARGIN + row * LINE, [(x, cell.data) for x, cell in run], *look)
    yield "</svg>\n"


def _look(cell: pyte.screens.Char) -> tuple[str, str, bool]:
    ink, paper = cell.fg.replace("default", INK), cell.bg.replace("default", PAPER)
    return (paper, ink, cell.bold) if cell.reverse else (ink, paper, cell.bold)


def _run(top: int, cells: list[tuple[int, str]], ink: str, paper: str, bold: bool) -> Iterator[str]:
    """Each character is placed by itself, so that no font's widths can shift the board."""
    if paper != PAPER:
        left, width = MARGIN + cells[0][0] * CELL, len(cells) * CELL
        yield f'<rect x="{left}" y="{top}" width="{width}" height="{LINE}" fill="#{paper}"/>'
    if written := [(column, sign) for column, sign in cells if sign.strip()]:
        places = " ".join(str(MARGIN + column * CELL) for column, _ in written)
        text = escape("".join(sign for _, sign in written))
        weight = ' font-weight="bold"' if bold else ""
        yield f'<text x="{places}" y="{top + LINE - 4}" fill="#{ink}"{weight}>{text}</text>'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--text", action="store_true", help="print the screen")
    as_text = parser.parse_args().text
    with tempfile.TemporaryDirectory() as home:
        terminal = tempting_capture(home)
        terminal.close()
    if as_text:
        print(terminal.text)
    else:
        PICTURE.write_text("\n".join(svg(terminal.screen)), encoding="utf-8")


if __name__ == "__main__":
    main()

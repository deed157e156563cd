"""Makes the terminal's pictures in docs/pictures from the real program.

Run it as: python -m scripts.terminal_pictures
"""

import re
import tempfile
from collections.abc import Iterator
from contextlib import closing
from html import escape
from itertools import groupby
from pathlib import Path

import pyte

from tests import fence  # noqa: F401
from tests.relays import RealRelay
from tests.terminal.emulator import Terminal

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"
CELL, LINE, MARGIN = 9, 18, 14  # pixels
INK, PAPER = "e4e4e4", "16181d"
OPENING = 8  # choices to make first, so that the board has filled


# The invitation leaves out a relay that is built in, so the one on loopback passes for such.
AS_BUILT_IN = """
from p2pludo.net.relays import defaults
defaults.DEFAULT_RELAYS = (defaults.Address("127.0.0.1", {port}),)
"""


def start(home: str, *arguments: str, **how: object) -> Terminal:
    english = {"LC_ALL": "C.UTF-8", "LANGUAGE": "en"}
    return Terminal(*arguments, P2PLUDO_HOME=home, LOGNAME="Ann", **english, **how)


def menu(home: str) -> Terminal:
    terminal = start(home, size=(80, 17))
    terminal.see("Enter to play")
    return terminal


def lobby(home: str) -> Terminal:
    relay = RealRelay()
    how = {
        "seed": 1,
        "prelude": AS_BUILT_IN.format(port=relay.port),
        "P2PLUDO_RELAYS": relay.address,
    }
    try:
        host = start(home, "host", "--internet", "--bind", "127.0.0.1", **how)
        words = host.see(r"join (\S+-\S+)")[1]
        with closing(start(home, "join", words, "--name", "Ben", **how | {"seed": 2})) as guest:
            guest.see("At the table")
            host.enter("bot")
            guest.see("Botho")
            guest.enter("ready")
            host.see(r"Ben +(?!.*not ready).*ready")
        return host
    finally:
        relay.kill()


def tempting_capture(home: str) -> Terminal:
    while True:
        terminal = start(home, "play", "--pace", "0", "--timer", "60")
        while terminal.next_choice():
            capture = re.search(r"\[(\d)\] captures", terminal.text)
            if capture and terminal.bells > OPENING:
                terminal.type(capture[1])
                terminal.see(f"»{capture[1]}«")
                return terminal
            terminal.answer()
        terminal.close()


def svg(screen: pyte.Screen, title: str) -> Iterator[str]:
    width, height = screen.columns * CELL + 2 * MARGIN, screen.lines * LINE + 2 * MARGIN
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-size="15" '
        'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace">'
    )
    yield f"<title>p2pludo: {title}</title>"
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
    for name, scene, title in [
        ("menu", menu, "the menu"),
        ("lobby", lobby, "a lobby, with its invitation"),
        ("screen", tempting_capture, "a player is about to capture a piece"),
    ]:
        with tempfile.TemporaryDirectory() as home, closing(scene(home)) as terminal:
            picture = "\n".join(svg(terminal.screen, title))
        (PICTURES / f"{name}.svg").write_text(picture, encoding="utf-8")


if __name__ == "__main__":
    main()

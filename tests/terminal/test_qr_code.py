"""The QR code for phones, read from a picture of the terminal."""

import re
import subprocess
from html import escape

import pytest

from tests.browsers import emulate
from tests.net.needs import need_programs
from tests.phones.handsets import Handset
from tests.terminal.emulator import ESCAPE

PHONES = ("play", "--phones", "--bind", "127.0.0.1", "--name", "Ann", "--pace", "0")
DARK, LIGHT = ("#ccc", "#111"), ("#111", "#fff")


@pytest.fixture
def scan(chromium, tmp_path):
    """Sets a terminal's cells in a real font, takes a screenshot, and has zbar read that."""
    need_programs("zbarimg")

    def cell(character, theme):
        own = (character.fg, character.bg)
        ink, paper = (
            usual if one == "default" else "#" + one if re.fullmatch("[0-9a-f]{6}", one) else one
            for one, usual in zip(own, theme, strict=True)
        )
        ink, paper = (paper, ink) if character.reverse else (ink, paper)
        return f'<span style="color: {ink}; background: {paper}">{escape(character.data)}</span>'

    def scan(terminal, theme):
        screen, page, picture = terminal.screen, tmp_path / "screen.html", tmp_path / "screen.png"
        rows = (
            "".join(cell(screen.buffer[y][x], theme) for x in range(screen.columns))
            for y in range(screen.lines)
        )
        font = "font: 15px/17px DejaVu Sans Mono"
        body = f'<body style="background: {theme[1]}"><pre style="{font}">' + "\n".join(rows)
        page.write_text('<meta charset="utf-8">' + body, "utf-8")
        emulate(chromium, (10 * screen.columns + 40, 18 * screen.lines + 40))
        chromium.get(page.as_uri())
        chromium.save_screenshot(picture)
        reading = ["zbarimg", "--quiet", "--raw", "--nodbus", picture]
        return subprocess.run(reading, capture_output=True, text=True).stdout.strip()

    return scan


def link_on(terminal):
    return terminal.see(r"http://127\.0\.0\.1:\d+/[\w-]{22}")[0]


@pytest.mark.parametrize(
    ("flags", "size"),
    [((), (80, 24)), (("--ui", "plain"), (80, 40)), (("--ascii",), (130, 42))],
    ids=["full", "plain", "ascii"],
)
def test_it_can_be_read_on_a_dark_and_on_a_light_terminal(terminal, scan, flags, size):
    ann = terminal(*PHONES, *flags, size=size)
    link = link_on(ann)
    assert scan(ann, DARK) == scan(ann, LIGHT) == link


def test_it_stays_beside_the_lobby_in_the_usual_window_until_the_game_begins(terminal, scan):
    ann = terminal(*PHONES)
    ann.see("To play on a phone")
    oma = Handset(scan(ann, LIGHT)).sit("Oma")
    ann.enter("bot")
    ann.see(r"█ .*Botho")
    oma.see(lambda frame: len(frame["seats"]) == 3)  # a tap on the earlier frame would not count
    oma.tap("ready")
    ann.see(r"█ .*Oma +ready")
    ann.enter("ready")
    ann.see("way done")

    ann.enter("phones Oma")
    ann.see("The phone that opens this link")
    spare = Handset(scan(ann, DARK))
    assert spare.frame["you"] == "Oma"
    ann.type(ESCAPE)
    ann.see("way done")
    ann.enter("quit")
    assert ann.wait() == 0 and "p2pludo resume --phones" in ann.text


def test_a_small_window_gets_the_link_alone(terminal):
    ann = terminal(*PHONES, size=(70, 18))
    ann.see("For the QR code, make the window larger")
    assert link_on(ann)

import re
from base64 import b64decode

import pytest

from tests.terminal.emulator import CTRL_D

DUEL = ["play", "--name", "Ann", "--bots", "1", "--rules", "quick", "--pace", "0"]


@pytest.fixture
def finished(terminal, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def play(ui):
        ann = terminal(*DUEL, "--ui", ui)
        ann.next_choice()
        ann.enter("page")
        ann.see("once it is over")
        ann.enter("auto")
        ann.see("To show others: page or summary")
        return ann

    return play


@pytest.mark.parametrize("ui", ["full", "plain"])
def test_the_end_screen_makes_a_summary_and_a_page(finished, tmp_path, ui):
    ann = finished(ui)
    ann.enter("summary")
    ann.see("on your clipboard")
    copied = b64decode(re.search(rb"\x1b]52;c;([^\x1b]*)", ann.raw)[1]).decode()
    assert (
        re.match(r"p2pludo: \w+ wins against \w+!\n", copied) and copied.splitlines()[0] in ann.text
    )
    ann.enter("page")
    ann.see("To open in a browser")
    (page,) = tmp_path.glob("p2pludo-*.html")
    assert "wins against" in page.read_text()


def test_a_summary_that_comes_late_leaves_the_board_of_a_rematch_in_view(finished):
    ann = finished("full")
    ann.type("pace 4\rsummary\rrematch\r")
    ann.until(lambda: b"\x1b]52;" in ann.raw)
    ann.type("x")
    ann.see("^> x")
    assert "○───○" in ann.text


def test_a_page_is_still_saved_for_someone_who_leaves_at_once(finished, tmp_path):
    ann = finished("full")
    ann.type("page\r" + CTRL_D)
    assert ann.wait() == 0 and "To open in a browser" in ann.text
    assert len(list(tmp_path.glob("p2pludo-*.html"))) == 1
    assert re.search(r"p2pludo export \w{8} --format summary", ann.text)

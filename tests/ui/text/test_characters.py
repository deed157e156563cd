import pytest
from hypothesis import given
from hypothesis import strategies as st

from p2pludo.ui.drawing import spans
from p2pludo.ui.text.characters import harmless, in_ascii, listed


@pytest.mark.parametrize("bad", "\x00\x07\x1b\x7f\x9b\r\n\t\u202e\u2066\u2028\ud800", ids=ascii)
def test_nothing_steers_a_terminal(bad):
    assert harmless(f"a{bad}b") == "a?b"


@pytest.mark.parametrize("good", ["Zoë", "李小龍", "👨‍👩‍👧", "می\u200cشود", "<b>{0}</b>"])
def test_any_script_stays(good):
    assert harmless(good) == good


def test_ascii():
    assert in_ascii("Größe café 李 ╭─○") == "Groesse cafe ? +-o"


def test_listed():
    assert [listed("ABC"[:n]) for n in range(4)] == ["", "A", "A and B", "A, B and C"]


@given(st.text(max_size=60), st.integers(4, 30))
def test_wrapping_and_padding_keep_to_their_room(text, room):
    lines = spans.wrapped(text, room)
    assert all(spans.width(line) <= room for line in lines)
    assert "".join("".join(lines).split()) == "".join(spans.steady(text).split())
    assert spans.width(spans.padded(text, room)) == room


@given(st.lists(st.text("ab李", min_size=1, max_size=9), max_size=30), st.integers(20, 80))
def test_a_flowed_line_breaks_between_words_and_keeps_them_all(words, room):
    flowed = spans.flowed(" ".join(words), room)
    cells = spans.cells(flowed)
    rows = ["".join(cells[start : start + room]) for start in range(0, len(cells), room)]
    assert [word for row in rows for word in row.split()] == flowed.split() == words


@pytest.mark.parametrize(
    "path",
    ["/Users/ann/Library/Application Support/p2pludo/a.ludo", r"C:\Users\Ann M Lee\a b.ludo"],
)
def test_a_flowed_line_leaves_a_path_as_it_is(path):
    assert all(path in spans.flowed(f"The log is in {path} now.", room) for room in range(20, 80))

import pytest

from p2pludo.ui.drawing import spans


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("", [""]),
        ("  one two three", ["  one two", "  three"]),
        ("see lemon-robot-garden", ["see", "lemon-robo", "t-garden"]),
        ("a 李小龙李小龙", ["a", "李小龙李小", "龙"]),
    ],
)
def test_lines_break_at_spaces_and_a_long_word_begins_its_own(text, lines):
    assert spans.wrapped(text, 10) == lines


def test_half_of_a_wide_character_is_never_kept():
    assert spans.fitted([("", "李小龙")], 5) == [("", "李小")]

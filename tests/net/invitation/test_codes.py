from itertools import combinations
from math import log2

import pytest

from p2pludo.net.invitation.codes import WORDS, for_any_shell, make_code, password


def is_within(edits, one, other):
    if edits < 0 or abs(len(one) - len(other)) > edits:
        return False
    if not one or not other:
        return True
    if one[0] == other[0]:
        return is_within(edits, one[1:], other[1:])
    rests = (one[1:], other), (one, other[1:]), (one[1:], other[1:])
    return any(is_within(edits - 1, *rest) for rest in rests)


def test_a_code_has_32_bits():
    words = make_code().split("-")
    assert set(words) <= set(WORDS)
    assert len(words) * log2(len(set(WORDS))) == 32


def test_no_two_words_are_alike():
    assert is_within(2, "kitten", "kitchen")
    for one, other in combinations(sorted(WORDS), 2):
        assert one[:4] != other[:4] and not other.startswith(one)
        assert not is_within(2, one, other), (one, other)


@pytest.mark.parametrize(
    "typed", ["Apple Zebra", " apple_zebra.", "APPLEZEBRA", "apple\u2013zebra"]
)
def test_case_and_separators_are_forgiven(typed):
    assert password(typed) == password("apple-zebra") != password("apple-zebras")


def test_a_code_of_separators_alone_is_still_a_code():
    assert len({password("-"), password("--"), password(None)}) == 3


@pytest.mark.parametrize("code", ["a b", "-a", "1,5", "Käse/Brot"])
def test_the_form_for_shells_is_the_same_code(code):
    assert password(for_any_shell(code)) == password(code)

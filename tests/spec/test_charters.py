"""Both verifiers accept the same spellings of the later options, and the same seats under them."""

import pytest

from tests.spec.encoding import InvalidLogError
from tests.spec.handmade import ANN, pack_file, signed_charter

TEAMS, TWO_COLOURS, LUDO = ["teams", "on"], ["two_colours", "on"], ["board", "ludo"]


def log_of(options, colours=range(4)):
    """Just a charter, for Ann and bots."""
    seats = {colour: f"Bot {colour}" for colour in colours} | {colours[0]: ANN}
    return pack_file([signed_charter(2, [options, 0, True, True], seats)], version=2)


@pytest.mark.parametrize(
    ("options", "colours"),
    [
        ([TEAMS], range(4)),
        ([TEAMS], range(6)),
        ([LUDO, TEAMS], range(4)),
        ([LUDO, TWO_COLOURS], (0, 1)),
        ([LUDO], (1, 2)),
        ([["pieces", "3"], ["stacks", "barrier"], ["stars", "on"], ["start_out", "off"]], range(5)),
    ],
)
def test_accepts_seats_that_the_rules_allow(options, colours, judge):
    assert not judge(log_of(options, colours)).finished


@pytest.mark.parametrize(
    ("options", "colours", "complaint"),
    [
        ([TEAMS], (0, 2), "bad seats for teams"),
        ([TEAMS], range(3), "bad seats for teams"),
        ([TEAMS], range(5), "bad seats for teams"),
        ([TEAMS], (0, 1, 3, 4), "not on the board"),
        ([TEAMS, TWO_COLOURS], (0, 1), "teams with two colours"),
        ([TEAMS, TWO_COLOURS], range(4), "teams with two colours"),
        ([LUDO], range(5), "too many seats"),
        ([LUDO, TEAMS], range(6), "too many seats"),
        ([LUDO, TWO_COLOURS], (0, 2), "bad seats for two colours"),
    ],
)
def test_refuses_seats_that_the_rules_do_not_allow(options, colours, complaint, judge):
    with pytest.raises(InvalidLogError, match=complaint):
        judge(log_of(options, colours))


@pytest.mark.parametrize(
    ("option", "complaint"),
    [
        *((["pieces", n], "unknown") for n in ("1", "5", "02", "+2", " 2", "two", "\u0662")),
        (["pieces", 2], "malformed"),
        (["stacks", "on"], "unknown"),
        (["board", "Ludo"], "unknown"),
        (["stars", "true"], "unknown"),
        (["stars", True], "malformed"),
        (["three-sixes", "on"], "unknown"),
        (["pieces", "4"], "does not differ"),
        (["stacks", "off"], "does not differ"),
        (["board", "classic"], "does not differ"),
        (["teams", "off"], "does not differ"),
    ],
    ids=str,
)
def test_refuses_any_other_spelling_and_an_official_value(option, complaint, judge):
    with pytest.raises(InvalidLogError, match=complaint):
        judge(log_of([option]))

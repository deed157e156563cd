"""Both verifiers accept the same charters of version 3."""

import pytest

from tests.spec.encoding import SMALL_BOX_KEYS, InvalidLogError, P, digest
from tests.spec.handmade import ANN, BOB, CY, charter_fields, signed
from tests.spec.signing import pack_file, sign_charter

TEAMS, TWO_COLOURS, LUDO = ["teams", "on"], ["two_colours", "on"], ["board", "ludo"]


def log_of(options, colours=range(4)):
    """Just a charter, for Ann and bots."""
    seats = {colour: f"Bot {colour}" for colour in colours} | {colours[0]: ANN}
    fields = charter_fields(seats)
    fields[2][0] = options
    return pack_file([signed(fields)], version=3)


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


VERSION, _, SETTINGS, HOST, SEATS, PLAYERS, _ = range(7)
RULES, TIMER = (SETTINGS, 0), (SETTINGS, 1)
BOBS_BOX_KEY = PLAYERS, 1, 2, 1


def fields_with(path, value):
    """The charter of Ann, Bob and a bot, with a value put at this path of indices."""
    fields = within = charter_fields([ANN, BOB, "Botho"])
    for index in path[:-1]:
        within = within[index]
    within[path[-1]] = value
    return fields


def charter_with(path, value):
    return pack_file([sign_charter(fields_with(path, value), [ANN, BOB])], version=3)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (TIMER, 15),
        (TIMER, 60),
        ((HOST,), BOB.key),
        ((SEATS, 0, 0), "\u00e4" * 20),
        (BOBS_BOX_KEY, (P - 2).to_bytes(32, "little")),
    ],
)
def test_accepts_a_charter_at_its_limits(path, value, judge):
    judge(charter_with(path, value))


BAD_FIELDS = {
    "a later version": ((VERSION,), 4, "unknown version"),
    "a short timer": (TIMER, 14, "bad timer"),
    "a long timer": (TIMER, 61, "bad timer"),
    "a number for a switch": ((SETTINGS, 2), 1, "malformed"),
    "unsorted options": (RULES, [TEAMS, LUDO], "not sorted"),
    "an option twice": (RULES, [LUDO, LUDO], "not sorted"),
    "a stranger as host": ((HOST,), CY.key, "host is no player"),
    "no name": ((SEATS, 0, 0), "", "bad names"),
    "a long name": ((SEATS, 0, 0), "a" * 21, "bad names"),
    "a name twice": ((SEATS, 0, 0), "Bob", "bad names"),
    "falling colours": ((SEATS, 0, 1), 3, "do not rise"),
    "a colour twice": ((SEATS, 0, 1), 1, "do not rise"),
    "a key and a level": ((SEATS, 0, 3), "easy", "malformed"),
    "no key and no level": ((SEATS, 2, 3), None, "malformed"),
    "an unknown level": ((SEATS, 2, 3), "random", "malformed"),
    "a seat without its player": ((SEATS, 2), ["Cy", 2, CY.key, None], "seats' players"),
    "a player without a seat": ((SEATS, 1), ["Bob", 1, None, "easy"], "seats' players"),
    "the commitment of version 2": ((PLAYERS, 1, 2), bytes(32), "malformed"),
}


@pytest.mark.parametrize(("path", "value", "complaint"), BAD_FIELDS.values(), ids=BAD_FIELDS)
def test_refuses_a_bad_field(path, value, complaint, judge):
    with pytest.raises(InvalidLogError, match=complaint):
        judge(charter_with(path, value))


@pytest.mark.parametrize("number", [*SMALL_BOX_KEYS, P, P + 9, 2**255 + 9])
def test_refuses_an_unsound_box_key(number, judge):
    with pytest.raises(InvalidLogError, match="unsound"):
        judge(charter_with(BOBS_BOX_KEY, number.to_bytes(32, "little")))


PAIR = charter_fields([ANN, BOB])


@pytest.mark.parametrize(
    ("charter", "complaint"),
    [
        (sign_charter(PAIR, [ANN]), "one signature per player"),
        (sign_charter(PAIR, [BOB, ANN]), "false signature"),
        (sign_charter(PAIR[:-1], [ANN, BOB]), "malformed"),
        (signed([*PAIR[:PLAYERS], PAIR[PLAYERS][::-1], None]), "seats' players"),
        (signed(charter_fields([ANN])), "malformed"),
    ],
    ids=["unsigned", "signed out of order", "no start field", "players out of order", "one seat"],
)
def test_refuses_a_bad_charter(charter, complaint, judge):
    with pytest.raises(InvalidLogError, match=complaint):
        judge(pack_file([charter], version=3))


def test_refuses_a_key_for_which_anyone_can_sign(judge):
    neutral = (1).to_bytes(32, "little")
    fields = fields_with((SEATS, 1, 2), neutral)
    fields[PLAYERS][1][0] = neutral
    _, body, _ = sign_charter(fields, [])
    signatures = [ANN.sign("charter", digest("game", body)), neutral + bytes(32)]
    with pytest.raises(InvalidLogError, match="weak key"):
        judge(pack_file([["charter", body, signatures]], version=3))

"""What the charters of all versions share: the settings, the seats and the signatures."""

from collections import namedtuple

from tests.spec.board import OFFICIAL, Rules
from tests.spec.encoding import (
    HASH,
    KEY,
    SIGNATURE,
    array,
    check_signature,
    decode,
    digest,
    distinct,
    either,
    fits,
    require,
    unpack,
)

# A seat is its name, its colour, and its key or None. The players are keys.
Charter = namedtuple(
    "Charter", "game version rules timer auto_move seats players commitments start"
)

CAPTURES = ("optional", "must", "penalty")
DICE = ("uniform", "balanced")
WORDS = {
    "capture": CAPTURES,
    "dice": DICE,
    "board": ("classic", "ludo"),
    "stacks": ("off", "safe", "barrier"),
}
# For each option, the value that each spelling stands for.
SPELLINGS = (
    {name: {"on": True, "off": False} for name in OFFICIAL}
    | {name: {word: word for word in words} for name, words in WORDS.items()}
    | {"pieces": {"2": 2, "3": 3, "4": 4}}
)

SIGNED_CHARTER = ("charter", bytes, array(SIGNATURE))
NAMED_RULES = array((str, str), 0, 256)
SEAT = either((str, int, KEY, None), (str, int, None, either("easy", "normal", "hard")))


def version_of(signed):
    fields = unpack(decode(signed, SIGNED_CHARTER)[1])
    require(type(fields) is list and fields and fits(fields[0], int), "a malformed record")
    return fields[0]


def named_rules(options):
    """The rules that differ from the official ones by these options."""
    names = [name for name, _ in options]
    require(names == sorted(set(names)), "the options are not sorted")
    rules = Rules()
    for name, spelling in options:
        require(spelling in SPELLINGS.get(name, ()), "an unknown option or value")
        value = SPELLINGS[name][spelling]
        require(value != OFFICIAL[name], "an option that does not differ")
        rules = rules._replace(**{name: value})
    return rules


def check_seats(rules, colours):
    require(colours == sorted(set(colours)), "the colours do not rise")
    require(colours[-1] < (4 if len(colours) <= 4 else 6), "a colour is not on the board")
    require(not (rules.teams and rules.two_colours), "teams with two colours")
    require(not rules.two_colours or colours == [0, 1], "bad seats for two colours")
    require(not rules.teams or len(colours) in (4, 6), "bad seats for teams")
    require(rules.board != "ludo" or len(colours) <= 4, "too many seats for the board")


def read_charter(signed, commitment, rules=NAMED_RULES, read_rules=named_rules, start=None):
    """The arguments are the shapes in which versions differ. An older one has no `start`."""
    _, body, signatures = decode(signed, SIGNED_CHARTER)
    player = (KEY, HASH, commitment)
    shape = (int, int, (rules, int, bool, bool), KEY, array(SEAT, 2), array(player, 1))
    fields = decode(body, (*shape, start) if start else shape)
    version, _, (rules, timer, auto_move, _), host, seats, players = fields[:6]
    rules = read_rules(rules)
    names, colours, owners, _ = map(list, zip(*seats, strict=True))
    keys = [key for key, _, _ in players]
    game = digest("game", body)

    require(distinct(names) and all(1 <= len(name) <= 20 for name in names), "bad names")
    check_seats(rules, colours)
    require(keys == list(dict.fromkeys(filter(None, owners))), "not the seats' players")
    require(host in keys, "the host is no player")
    require(timer == 0 or 15 <= timer <= 60, "a bad timer")
    require(len(signatures) == len(keys), "not one signature per player")
    for key, signature in zip(keys, signatures, strict=True):
        check_signature(key, signature, "charter", game)

    commitments = {key: commitment for key, _, commitment in players}
    seats, start = [seat[:3] for seat in seats], fields[6] if start else None
    return Charter(game, version, rules, timer, auto_move, seats, keys, commitments, start)

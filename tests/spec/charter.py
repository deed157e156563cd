"""The Charter section of protocol.md."""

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
Charter = namedtuple("Charter", "game version rules timer auto_move seats players commitments")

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

RULES = {
    1: (*[bool] * 3, either(*CAPTURES), *[bool] * 6, either(*DICE)),
    2: array((str, str), 0, 256),
}
SEAT = either((str, int, KEY, None), (str, int, None, either("easy", "normal", "hard")))
PLAYER = (KEY, HASH, HASH)


def version_of(body):
    fields = unpack(body)
    require(type(fields) is list and fields and fits(fields[0], int), "a malformed record")
    require(fields[0] in RULES, "an unknown version")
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


def read_charter(signed):
    _, body, signatures = decode(signed, ("charter", bytes, array(SIGNATURE)))
    version = version_of(body)
    shape = (int, int, (RULES[version], int, bool, bool), KEY, array(SEAT, 2), array(PLAYER, 1))
    _, _, (rules, timer, auto_move, _), host, seats, players = decode(body, shape)
    rules = Rules(*rules) if version == 1 else named_rules(rules)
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
    return Charter(
        game, version, rules, timer, auto_move, [s[:3] for s in seats], keys, commitments
    )

"""Scripts and saved files depend on these keys. Keys may be added, but never changed or dropped."""

import json
from pathlib import Path

import pytest

from p2pludo.cli.main import main
from p2pludo.net.access import TableAccess
from p2pludo.net.address import Address
from p2pludo.net.invitation.listening import Listening
from p2pludo.net.invitation.word_invitation import WordInvitation
from p2pludo.net.relays.news import RelayBack, RelayLost
from p2pludo.problem import Problem
from p2pludo.protocol import events
from p2pludo.protocol.legacy import events as older
from p2pludo.protocol.wire.charter import Seat, Settings
from p2pludo.rules import Game, Move, Rules
from p2pludo.session.session import AwaitingPhones, PhoneLink
from p2pludo.store.games.bookmarks import Bookmark, ScreenSettings
from p2pludo.ui.json.events import record_of
from tests.tables import Signers

LOG = Path(__file__).parent / "samples" / "casual-pair.ludo"
OPENING = Game.new(Rules())
ANN, BOTHO = Seat("Ann", 0, key=bytes(32)), Seat("Botho", 2, bot="easy")
SETTINGS = {
    "rules": {
        "start_out": True,
        "must_enter": True,
        "clear_start": True,
        "capture": "optional",
        "capture_bonus": False,
        "safe_starts": False,
        "three_tries": False,
        "goal_jump": True,
        "play_on": True,
        "two_colours": False,
        "dice": "uniform",
        "board": "classic",
        "pieces": 4,
        "stacks": "off",
        "stars": False,
        "three_sixes": False,
        "goal_bonus": False,
        "backward_capture": False,
        "teams": False,
    },
    "timer": 30,
    "auto_move": False,
    "hints": True,
}

EVENTS = [
    (
        Listening(Address("::1", 5), "c"),
        "listening",
        {"address": "[::1]:5", "code": "c", "invitation": None},
    ),
    (
        Listening(Address("::1", 5), "c", words=WordInvitation("wolf-ruby-frog", "c")),
        "listening",
        {"address": "[::1]:5", "code": "c", "invitation": "wolf-ruby-frog-c"},
    ),
    (RelayLost(Address("r", 1), Problem("No."), True), "error", {"message": "No.", "relay": "r:1"}),
    (PhoneLink("http://a/b", "Oma"), "phones", {"url": "http://a/b", "player": "Oma"}),
    (AwaitingPhones(("Oma",)), "awaiting-phones", {"players": ["Oma"]}),
    (RelayBack(Address("r", 1)), "relay-back", {"relay": "r:1"}),
    (
        events.LobbyView(ANN.key, ANN.key, Settings(Rules(), 30, False), 0, (ANN, BOTHO), ()),
        "lobby",
        {
            "host": "Ann",
            "players": [
                {"name": "Ann", "ready": False, "bot": False},
                {"name": "Botho", "ready": True, "bot": True},
            ],
            "colours": {"Ann": 0, "Botho": 2},
            "settings": SETTINGS,
            "protocol": 3,
            "outdated": [],
            "missing": [],
        },
    ),
    (
        events.Started(b"\1", Signers(2).state.charter),
        "started",
        {
            "game": "01",
            "players": ["Ann", "Bob"],
            "log": "log",
            "colours": {"Ann": 0, "Bob": 2},
            "rules": SETTINGS["rules"],
            "continues": None,
            "practice": False,
        },
    ),
    (events.Rolled(7, "A", 3, None), "roll", {"number": 7, "player": "A", "die": 3}),
    (events.Begins("A"), "begins", {"player": "A"}),
    (
        events.Choice(7, "A", OPENING.roll(3)),
        "choose",
        {
            "moves": [[0, 3]],
            "player": "A",
            "number": 7,
            "die": 3,
            "position": "official y,y,y,0/y,y,y,0/y,y,y,0/y,y,y,0 red die=3",
        },
    ),
    (events.Choice(7, "A", OPENING), "roll-due", {"moves": [], "player": "A", "number": 7}),
    (
        events.Moved("A", Move(1, 2), "B", OPENING),
        "move",
        {"player": "A", "source": 1, "target": 2, "captured": "B", "stand_in": False},
    ),
    (older.Skipped("A"), "pass", {"player": "A", "reason": "away"}),
    (
        older.Skipped("A", "held"),
        "pass",
        {"player": "A", "reason": "away", "cause": "held"},
    ),
    (older.RollHeld(7, "A", ("B",)), "held", {"number": 7, "player": "A", "without": ["B"]}),
    (older.HoldEnded(7, "A", True), "hold-ended", {"number": 7, "player": "A", "played": True}),
    (older.RollSpoiled(7, "A", ("B",)), "spoiled", {"number": 7, "player": "A", "without": ["B"]}),
    (events.Penalised("A", 9, OPENING), "penalty", {"player": "A", "source": 9}),
    (events.Home("A", 2), "home", {"player": "A", "place": 2}),
    (events.Away("A"), "away", {"player": "A"}),
    (events.Back("A"), "back", {"player": "A"}),
    (events.Left("A"), "left", {"player": "A"}),
    (events.NewHost("A"), "host", {"player": "A"}),
    (
        events.Removed("A", "kicked", True),
        "removed",
        {"player": "A", "reason": "kicked", "to_bot": True},
    ),
    (events.Cheated("A", True), "cheat", {"player": "A", "conflict": True}),
    (events.Stalled(("A",)), "stalled", {"players": ["A"]}),
    (events.Waiting(("A",)), "waiting", {"players": ["A"]}),
    (events.Paused(("A",)), "paused", {"players": ["A"]}),
    (events.KickWanted("A", "B"), "vote", {"player": "A", "target": "B"}),
    (
        older.RollDisturbed(7, "reduced", ("A",)),
        "disturbed",
        {"number": 7, "how": "reduced", "players": ["A"]},
    ),
    (events.Unwitnessed(("A",)), "unwitnessed", {"players": ["A"]}),
    (events.SplitOff("A"), "split", {"player": "A"}),
    (events.Forked("A"), "fork", {"player": "A"}),
    (events.Passed("A", "timeout"), "pass", {"player": "A", "reason": "timeout"}),
    (events.Rewound(4), "rewound", {"steps": 4}),
    (events.Spoke("A", "hi"), "chat", {"player": "A", "text": "hi"}),
    (events.Spoke("A", "hi", True), "chat", {"player": "A", "text": "hi", "spectator": True}),
    (events.Spectating("A"), "spectator", {"player": "A", "watching": True}),
    (events.SkipWanted("A"), "skip", {"player": "A"}),
    (events.RematchOffered("A"), "rematch", {"player": "A"}),
    (
        events.Confirm(("A",)),
        "confirm",
        {
            "message": "There is no majority. Remove A and go on? The result will be marked "
            "unwitnessed, and they can never return. Type yes or no.",
            "about": "unwitnessed",
        },
    ),
    (
        events.Asked("A", "Botho"),
        "confirm",
        {
            "message": "A wants to play in Botho's seat. Type yes or no.",
            **{"about": "sit", "player": "A", "replaces": "Botho"},
        },
    ),
    (
        events.Declined(events.Asked("A", number=7), "no", ("B",)),
        "declined",
        {"about": "undo", "player": "A", "number": 7, "reason": "no", "players": ["B"]},
    ),
    (events.Agreed("A"), "agreed", {"player": "A"}),
    (events.SeatOffered("A", ("Botho",)), "offer", {"player": "A", "seats": ["Botho"]}),
    (events.Seated("A", "Botho"), "seated", {"player": "A", "replaces": "Botho"}),
    (events.Undone("A", 7, OPENING), "undone", {"player": "A", "number": 7}),
    (events.Failed(Problem("No.")), "error", {"message": "No."}),
    (
        events.Over(("A",), b"\2", False),
        "over",
        {"ranking": ["A"], "head": "02", "log": "log", "unwitnessed": False, "partners": []},
    ),
]

VERDICT = "valid finished game head rolls signatures ranking partners unwitnessed cheats error"
KEY_ROLL = "{step,player,die,move,better,cost,affected,before,after}"
RULES = "{" + ",".join(SETTINGS["rules"]) + "}"


def paths(value, prefix=""):
    """The path of each key in a JSON value, such as `players.dice.counts`."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield prefix + key
            yield from paths(inner, f"{prefix}{key}.")
    elif isinstance(value, list):
        for item in value:
            yield from paths(item, prefix)


def expanded(text):
    """`a b.{c,d}` stands for `a`, `b.c` and `b.d`."""
    parts = (word.removesuffix("}").rpartition("{") for word in text.split())
    return {stem + end for stem, _, ends in parts for end in ends.split(",")}


@pytest.fixture
def bookmark():
    saved = Bookmark(
        "ab", "cd", "Ann", "log", 0, access=TableAccess(), screen_settings=ScreenSettings("en")
    )
    saved.seat = "Ann"
    saved.save()
    return saved


@pytest.mark.parametrize(("event", "name", "keys"), EVENTS, ids=[name for _, name, _ in EVENTS])
def test_an_event(event, name, keys):
    assert json.dumps(record_of(event, Path("log"))) == json.dumps({"event": name, **keys})


def test_every_event_is_listed():
    defined = {kind for kind in vars(events).values() if isinstance(kind, type)}
    kinds = {kind for kind in defined if issubclass(kind, events.Event)} - {events.Event}
    assert kinds <= {type(event) for event, _, _ in EVENTS}


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        (
            ["verify", LOG, LOG, "--json", "--roll", 3],
            f"file {VERDICT} notes roll.{{number,step,drawn_in,player,die,faces,values,draw,seed}} "
            "protocol stalls suspects unsealed continues restarts practice take_backs "
            "compared.{file,common_steps,forked,signed_both,cheats}",
        ),
        (
            ["analyze", LOG, "--json"],
            "game finished steps players.{name,luck,luck_from_others,cost,choices,chances} "
            "players.dice.{counts,expected,as_uneven,longest_wait} "
            f"turning_points.{KEY_ROLL} worst_moves.{KEY_ROLL}",
        ),
        (
            ["export", LOG, "--format", "json"],
            f"export version {VERDICT} settings.{{timer,auto_move,hints}} settings.rules.{RULES} "
            "seats.{name,colour,key,bot} steps.{step,head} steps.events.event",
        ),
        (
            ["games", "--json"],
            "game date name players finished ranking partners unwitnessed resumable ahead_of "
            "behind place log replaced practice people.{name,ahead_of,behind,place}",
        ),
        (["standings", LOG, "--json"], "name games wins rating keys"),
        (
            ["simulate", "--json", "--games", 1, "--bots", "easy,easy"],
            f"games seed rules.{RULES} bots.{{level,wins,rate,interval}} "
            "rolls.{mean,short,median,long}",
        ),
    ],
    ids=["verify", "analyze", "export", "games", "standings", "simulate"],
)
def test_a_command(command, keys, bookmark, capsys):
    assert main(list(map(str, command))) == 0
    printed = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert expanded(keys) - set(paths(printed)) == set()


def test_a_saved_game(bookmark):
    keys = (
        "version game key name log started resumable players seat ranking partners unwitnessed "
        "whereabouts whereabouts.{code,bind,port,addresses,relays,table_door,doors} "
        "whereabouts.{advertised,upnp,is_lost} played replaced people continues "
        "keys bots practice took_back home earlier_winners "
        "habits habits.{language,screen,ascii,manual_roll,pace}"
    )
    assert set(paths(json.loads(bookmark.path.read_bytes()))) == expanded(keys)

"""A verifier written from docs/older-logs.md alone agrees with the program."""

import itertools

import msgpack
import pytest

from tests.spec.board import FIRST_OPTIONS
from tests.spec.encoding import InvalidLogError, digest, u64
from tests.spec.older.handmade import ANN, BOB, CY, Player, Writer, signed_charter
from tests.spec.older.rough_games import rough_game
from tests.spec.pages import ROOT, vectors_of
from tests.spec.signing import hash_of, pack_file
from tests.spec.verifier import records, verify
from tests.tables import write_log

SAMPLES = ROOT / "tests" / "samples"
OFFICIAL = list(FIRST_OPTIONS.values())  # as version 1 writes them


def unpack_sample(name):
    return [msgpack.unpackb(record) for record, _ in records((SAMPLES / name).read_bytes())]


QUICK_GAMES = [(1, 0), *((2, seed) for seed in range(2))]
SLOW_GAMES = [(1, seed) for seed in range(100, 110)] + [
    (2, seed) for seed in (2, 3, *range(100, 150))
]


@pytest.mark.parametrize(
    ("version", "seed"),
    QUICK_GAMES + [pytest.param(*game, marks=pytest.mark.slow) for game in SLOW_GAMES],
)
def test_agrees_on_rough_games(version, seed, tmp_path, assert_agrees):
    path = tmp_path / "rough.ludo"
    write_log(path, rough_game(seed, version).ledger)
    assert_agrees(path)


def pair(version):
    """Ann and Bob at the official rules. In version 1 this is the game of the vectors."""
    settings = [OFFICIAL if version == 1 else [], 0, True, True]
    return Writer(signed_charter(version, settings, {0: ANN, 2: BOB}))


FOUR_SEATS = {0: ANN, 1: BOB, 2: CY, 3: "Botho"}
OPTIONS = [["capture", "must"], ["three_tries", "on"]]


def charter_of_four(options=OPTIONS, version=2):
    """By default, that of the v2 vectors."""
    return signed_charter(version, [options, 0, True, True], FOUR_SEATS)


def at_the_first_move(writer):
    writer.play_until(lambda: writer.log.due.moves)
    return writer


def with_bothos_roll_held():
    """The game of the v2 vectors, after the change that sets Ann away."""
    writer = at_the_first_move(Writer(charter_of_four()))
    writer.play_until(lambda: writer.table.game.seat == 3)
    writer.add(writer.change([BOB, CY], shares=[writer.share(BOB), writer.share(CY)]))
    return writer


def vectors_of_version_1():
    writer = pair(1)
    _, body, signatures = writer.records[0]
    bobs, anns = step = writer.roll()
    result = verify(writer.file(step))
    return {
        "ann.key": ANN.key,
        "ann.fingerprint": digest("fingerprint", ANN.key)[:8],
        "ann.value": ANN.value(),
        "ann.commitment": ANN.commit(),
        "bob.key": BOB.key,
        "bob.value": BOB.value(),
        "charter": body,
        "game": bytes.fromhex(result.game),
        "ann.signature": signatures[0],
        "bob.share.body": bobs[0],
        "bob.share.signature": bobs[1],
        "bob.share.hash": hash_of(bobs),
        "ann.share.hash": hash_of(anns),
        "head": bytes.fromhex(result.head),
        "block": digest("die", writer.log.charter.game, u64(1), ANN.value(), BOB.value()),
        "die": bytes([result.dice[1]]),
    }


def vectors_of_version_2():
    start = at_the_first_move(Writer(charter_of_four()))
    writer = with_bothos_roll_held()
    handover = writer.handover_claim(ANN, epoch=2)
    hold = writer.table.held[3]
    writer.add(writer.change([ANN, BOB, CY]))
    return {
        "v2.settings": msgpack.packb([OPTIONS, 0, True, True]),
        "v2.game": start.log.charter.game,
        "v2.move.claim": msgpack.packb(["move", *max(start.log.due.moves)]),
        "v2.held.number": bytes([hold.roll.number]),
        "v2.ann.handover": msgpack.packb(handover),
        "v2.held.die": bytes([hold.die]),
    }


def test_reproduces_the_vectors():
    assert vectors_of_version_1() | vectors_of_version_2() == vectors_of("docs/older-logs.md")


PAIR = pair(1)
CHARTER = PAIR.records[0]
ANN_EXITS = [(ANN, False)]
LEAVE = ["leave", False, False]
ELSEWHERE = bytes([7]) * 32  # a head that no log has


def first_roll(bobs_share):
    return [bobs_share, PAIR.share(ANN, seen=[bobs_share])]


def bob_alone(exits=(), **fields):
    return PAIR.change([BOB], exits=exits, **fields)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    ("grounds", "cheats", "unwitnessed"),
    [
        (lambda say: {"leaves": [say(ANN, LEAVE)]}, [], False),
        (lambda say: {"proofs": [[say(ANN, ["pass"])]]}, ["Ann"], False),
        (lambda say: {"unwitnessed": True}, [], True),
    ],
)
def test_accepts_each_way_to_lose_an_opponent(version, grounds, cheats, unwitnessed, judge):
    writer = pair(version)
    result = judge(writer.file(writer.change([BOB], exits=ANN_EXITS, **grounds(writer.say))))
    assert result.ranking == ["Bob", "Ann"]
    assert (result.cheats, result.unwitnessed) == (cheats, unwitnessed)


def with_a_stray_leave(writer, present):
    leave = writer.say(ANN, LEAVE, head=ELSEWHERE)
    return writer.file(writer.change(present, exits=ANN_EXITS, leaves=[leave]))


def test_a_leave_from_another_head_is_unwitnessed_in_version_1(judge):
    assert judge(with_a_stray_leave(pair(1), [BOB])).unwitnessed


def test_a_leave_from_another_head_is_no_consent_in_version_2(judge):
    with pytest.raises(InvalidLogError, match="no quorum"):
        judge(with_a_stray_leave(pair(2), [BOB]))


@pytest.mark.parametrize("settings", [{"version": 1, "options": OFFICIAL}, {"version": 2}])
def test_a_majority_may_quote_a_leave_from_another_head(settings, judge):
    writer = Writer(charter_of_four(**settings))
    assert not judge(with_a_stray_leave(writer, [BOB, CY])).unwitnessed


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(("others", "unwitnessed"), [([BOB], False), ([BOB, CY], True)])
def test_only_one_of_two_may_seal_alone_and_stay_witnessed(version, others, unwitnessed, judge):
    settings = [OFFICIAL if version == 1 else [], 0, True, True]
    writer = Writer(signed_charter(version, settings, dict(enumerate([ANN, *others]))))
    resignations = [writer.say(p, ["resignation", c, False]) for c, p in enumerate(others, 1)]
    writer.add(writer.change([ANN, *others], resignations=resignations))
    assert writer.table.game.over
    alone = writer.change([ANN], exits=[(player, False) for player in others], unwitnessed=True)
    assert judge(writer.file(alone)).unwitnessed == unwitnessed


def ties(version, tied):
    """Logs of a first round of the roll-off in which these seats tie, at charters that vary."""
    settings = [OFFICIAL if version == 1 else [], 0, True, True]
    for bots in itertools.count(100):
        writer = Writer(signed_charter(version, settings, FOUR_SEATS, bots))
        for _ in FOUR_SEATS:
            writer.add(writer.roll())
        if list(writer.table.game.roll_off or ()) == tied:
            yield writer


@pytest.mark.parametrize("version", [1, 2])
def test_the_turns_go_on_from_an_away_seat_that_outlasts_a_tie(version, judge):
    writer = next(ties(version, tied=[1, 2]))
    writer.add(writer.roll())
    resignation = writer.say(CY, ["resignation", 2, False])
    writer.add(writer.change([ANN, CY], resignations=[resignation]))
    assert writer.table.game.seat == 3
    writer.play_until(lambda: writer.table.game.seat == 0)
    judge(writer.file(writer.roll()))


def test_an_away_seat_pays_a_turn_when_the_race_begins_without_it(judge):
    for writer in ties(2, tied=[0, 3]):
        writer.add(writer.roll())
        writer.add(writer.change([BOB, CY]))  # Ann misses Botho's roll, which costs her 5 turns.
        writer.add(writer.roll())
        if writer.table.game.seat == 1:  # She has won the roll-off.
            break
    assert writer.table.turns_owed[0] == 4
    writer.add(writer.change([ANN, BOB, CY]))
    writer.play_until(lambda: writer.table.game.seat == 0)
    judge(writer.file(writer.roll()))


@pytest.mark.parametrize(
    ("kind", "statements", "complaint"),
    [
        ("step", first_roll(PAIR.share(BOB, value=bytes(32))), "illegal"),
        ("step", [PAIR.share(ANN), PAIR.share(BOB, seen=[PAIR.share(ANN)])], "illegal"),
        ("step", [PAIR.say(ANN, ["move", 1])], "illegal"),
        ("step", [PAIR.share(ANN)], "contributors"),
        ("step", [PAIR.share(BOB), PAIR.share(ANN)], "did not see"),
        ("step", first_roll(PAIR.share(Player("Di", 4), value=bytes(32))), "stranger"),
        ("step", bob_alone(), "no quorum"),
        ("step", bob_alone(ANN_EXITS), "no quorum"),
        ("step", bob_alone(unwitnessed=True), "leaves someone away"),
        ("step", bob_alone(ANN_EXITS, unwitnessed=True, epoch=2), "wrong proposer"),
        ("step", bob_alone(ANN_EXITS, unwitnessed=True)[:1], "not endorsed"),
        ("step", bob_alone(ANN_EXITS, proofs=[[PAIR.share(ANN)]]), "proves nothing"),
        ("step", bob_alone(ANN_EXITS, proofs=[[PAIR.share(ANN)] * 2]), "proves nothing"),
        ("end", [PAIR.say(ANN, ["seal"]), PAIR.say(BOB, ["seal"])], "before the game is over"),
    ],
)
def test_refuses_well_signed_lies(kind, statements, complaint, judge):
    with pytest.raises(InvalidLogError, match=complaint):
        judge(pack_file([CHARTER, [kind, statements]], version=1))


@pytest.mark.parametrize(
    ("version", "fields", "complaint"),
    [
        (1, lambda source, die: [source, source + die], "malformed"),
        (2, lambda source, die: [source], "malformed"),
        (2, lambda source, die: [source, source + die + 1], "illegal"),
    ],
    ids=["a target in version 1", "no target in version 2", "a wrong target"],
)
def test_refuses_a_move_with_the_wrong_fields(version, fields, complaint, judge):
    writer = at_the_first_move(pair(version))
    source = max(writer.log.due.moves)[0]
    with pytest.raises(InvalidLogError, match=complaint):
        judge(writer.file(writer.decision("move", *fields(source, writer.table.game.die))))


@pytest.mark.parametrize(("version", "move"), [(1, ["move", 9, 10]), (2, ["move", 9])])
def test_a_move_of_the_other_version_is_no_proof(version, move, judge):
    writer = pair(version)
    step = writer.change([BOB], exits=ANN_EXITS, proofs=[[writer.say(ANN, move)]])
    with pytest.raises(InvalidLogError, match="malformed"):
        judge(writer.file(step))


@pytest.mark.parametrize(("version", "other"), [(1, 2), (2, 1)])
def test_refuses_a_handover_of_the_other_version(version, other, judge):
    writer = pair(version)
    step = writer.change([ANN, BOB], claims={ANN: pair(other).handover_claim(ANN, epoch=1)})
    with pytest.raises(InvalidLogError, match="malformed"):
        judge(writer.file(step))


def with_a_pass(moves, timer, auto_move):
    """A log that ends with a person's pass, where the roll allows that many moves."""
    options = [["clear_start", "off"], ["must_enter", "off"]]
    writer = Writer(signed_charter(2, [options, timer, auto_move, True], {0: ANN, 2: BOB}))
    writer.play_until(lambda: len(writer.log.due.moves) == moves)
    return writer.file(writer.decision("pass"))


@pytest.mark.parametrize(("moves", "auto_move"), [(2, True), (1, False)])
def test_accepts_a_pass_where_a_timer_ran(moves, auto_move, judge):
    judge(with_a_pass(moves, timer=15, auto_move=auto_move))


@pytest.mark.parametrize(
    ("moves", "timer", "auto_move"), [(2, 0, True), (1, 0, False), (1, 15, True)]
)
def test_refuses_a_pass_where_no_timer_ran(moves, timer, auto_move, judge):
    with pytest.raises(InvalidLogError, match="illegal"):
        judge(with_a_pass(moves, timer=timer, auto_move=auto_move))


def test_version_1_takes_any_pass(judge):
    writer = at_the_first_move(pair(1))
    judge(writer.file(writer.decision("pass")))


def with_anns_return(values):
    """A log in which Ann's handover gives `values(the one that she owes)`."""
    writer = with_bothos_roll_held()
    *claim, [owed] = writer.handover_claim(ANN, epoch=2)
    return writer.file(writer.change([ANN, BOB, CY], claims={ANN: [*claim, values(owed)]}))


@pytest.mark.parametrize(
    ("values", "complaint"),
    [
        (lambda owed: [], "kept back"),
        (lambda owed: [bytes(32)], "kept back"),
        (lambda owed: [owed, bytes(32), bytes(32)], "malformed"),
    ],
)
def test_refuses_a_return_without_the_owed_value(values, complaint, judge):
    with pytest.raises(InvalidLogError, match=complaint):
        judge(with_anns_return(values))


def test_ignores_a_value_that_is_not_owed(judge):
    judge(with_anns_return(lambda owed: [bytes(32), owed]))


def trio():
    """Ann, Bob and Cy at the official rules, after the roll-off."""
    charter = signed_charter(2, [[], 0, True, True], {0: ANN, 1: BOB, 2: CY})
    return at_the_first_move(Writer(charter))


def play_to_cys_next_turn(writer):
    writer.play_until(lambda: writer.table.game.seat != 2)
    writer.play_until(lambda: writer.table.game.seat == 2)


@pytest.mark.parametrize(
    ("absentees", "ignored"),
    [([BOB, BOB, ANN, ANN], ANN), ([ANN, ANN, BOB, BOB, BOB], BOB)],
    ids=["the first in the charter", "the one with more misses"],
)
def test_ignores_one_of_two_who_keep_missing_at_a_table_of_three(absentees, ignored, judge):
    writer = trio()
    for absentee in absentees:
        play_to_cys_next_turn(writer)
        writer.add(writer.change([p for p in (ANN, BOB, CY) if p is not absentee]))
        writer.add(writer.change([ANN, BOB, CY]))
    for _ in range(4):  # One die could agree by chance.
        play_to_cys_next_turn(writer)
        assert writer.table.open_roll.ignored == {ignored.key}
    judge(writer.file(writer.roll()))


def test_a_persons_dropped_roll_is_a_miss_for_whoever_kept_a_value_back(judge):
    writer = trio()
    play_to_cys_next_turn(writer)
    writer.add(writer.change([ANN, BOB]))  # Cy's roll is held, and all three owe their values.
    writer.add(writer.change([BOB, CY]))  # Only Ann's is still wanted.
    play_to_cys_next_turn(writer)
    assert [writer.table.misses[player.key, 2] for player in (ANN, BOB, CY)] == [1, 0, 0]
    writer.add(writer.change([ANN, BOB, CY]))
    play_to_cys_next_turn(writer)
    writer.add(writer.change([BOB, CY]))  # Ann is now a repeater, so the roll is spoiled.
    assert writer.table.game.seat == 1
    judge(writer.file(writer.roll()))


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"options": OPTIONS[::-1]}, "not sorted"),
        ({"options": OPTIONS[:1] * 2}, "not sorted"),
        ({"options": [["blockades", "on"]]}, "unknown option"),
        ({"options": [["capture", "never"]]}, "unknown option or value"),
        ({"options": [["three_tries", "yes"]]}, "unknown option or value"),
        ({"options": [["start_out", "on"]]}, "does not differ"),
        ({"options": OFFICIAL}, "malformed"),
        ({"version": 1}, "malformed"),
        ({"version": 3}, "malformed"),
    ],
)
def test_refuses_a_bad_charter(settings, complaint, judge):
    with pytest.raises(InvalidLogError, match=complaint):
        judge(pack_file([charter_of_four(**settings)], settings.get("version", 2)))


@pytest.mark.parametrize(("version", "header"), [(1, 2), (2, 1), (2, 3)])
def test_refuses_a_header_that_differs_from_the_charter(version, header, judge):
    with pytest.raises(InvalidLogError, match="header"):
        judge(pack_file(pair(version).records, header))


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda log: [], "no charter"),
        (lambda log: [log[0], *log[2:]], "another head"),
        (lambda log: [*log[:2], *log[1:]], "another head"),
        (lambda log: [CHARTER, *log[1:]], "another game"),
        (lambda log: [["charter", log[0][1], log[0][2][::-1]]], "false signature"),
        (lambda log: [b"\xdc\x00\x03" + msgpack.packb(log[0])[1:]], "shortest form"),
        (lambda log: [*log[:-1], ["end", []]], "too few seals"),
        (lambda log: [*log, b""], "follows the end"),
    ],
)
def test_refuses_spoilt_records(spoil, complaint):
    with pytest.raises(InvalidLogError, match=complaint):
        verify(pack_file(spoil(unpack_sample("unwitnessed.ludo")), version=1))


def test_a_flipped_bit_never_yields_a_die():
    data = PAIR.file(PAIR.roll())
    for offset, byte in enumerate(data):
        try:
            result = verify(data[:offset] + bytes([byte ^ 1]) + data[offset + 1 :])
        except InvalidLogError:
            continue
        assert not result.dice  # A record that claims to be longer looks like a cut file.


def test_a_cut_file_is_valid_and_unfinished():
    data = (SAMPLES / "unwitnessed.ludo").read_bytes()
    assert verify(data[:-1]) == verify(data)._replace(finished=False)

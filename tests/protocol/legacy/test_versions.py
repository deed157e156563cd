"""Where versions 1 and 2 differ, but for `absences`."""

import msgpack
import pytest

from p2pludo.protocol.events import Unwitnessed
from p2pludo.protocol.legacy import doubts
from p2pludo.protocol.legacy.charter import OlderCharter
from p2pludo.protocol.legacy.claims import Act, Exit, Leave, Pass, Play, Play2
from p2pludo.protocol.wire.codec import decode, encode
from p2pludo.protocol.wire.errors import Illegal, Malformed, TooNew
from tests.older_tables import Signers, change, forged_win, play_of
from tests.simulation.shortcuts import shortcuts

both_versions = pytest.mark.parametrize("version", [1, 2])


def charter_with(version=2, rules=()):
    fields = msgpack.unpackb(Signers(2).charter.body)
    return msgpack.packb([version, fields[1], [rules, *fields[2][1:]], *fields[3:]])


@pytest.mark.parametrize(
    ("version", "rules"),
    [
        (2, [["three_tries", "on"], ["capture", "must"]]),
        (2, [["three_tries", "off"]]),
        (2, [["three_tries", "yes"]]),
        (2, [["three_tries", "on"]] * 2),
        (2, [True] * 11),
        (1, []),
    ],
)
def test_a_charter_has_one_form(version, rules):
    with pytest.raises(Malformed) as raised:
        OlderCharter(charter_with(version, rules), ()).open()
    assert not isinstance(raised.value, TooNew)


def test_an_added_field_is_there_or_left_out_but_never_nil():
    assert [msgpack.unpackb(encode(p)) for p in (Play(1), Play2(1, 2))] == [
        ["move", 1],
        ["move", 1, 2],
    ]
    with pytest.raises(Malformed):
        decode(Act, msgpack.packb(["move", 1, None]))


@both_versions
def test_a_move_of_the_other_version_is_refused(version):
    signers = Signers(version=version).play(lambda state: state.game.moves)
    move = play_of(signers.state.game.moves[0], 3 - version)
    with pytest.raises(Illegal, match="another version"):
        signers.ledger.append((signers.sign(signers.state.actor, move),))


def test_a_move_must_name_its_true_target():
    signers = Signers().play(lambda state: state.game.moves)
    source, target = signers.state.game.moves[0]
    with pytest.raises(Illegal, match="against the rules"):
        signers.ledger.append((signers.sign(signers.state.actor, Play2(source + 1, target + 2)),))


@both_versions
@pytest.mark.parametrize(("timer", "moves"), [(0, 1), (0, 2), (15, 1), (15, 2)])
def test_version_2_allows_a_pass_only_where_a_timer_can_run_out(version, timer, moves):
    signers = Signers(timer=timer, version=version).play(lambda s: len(s.game.moves) == moves)
    step, is_timed = (signers.sign(signers.state.actor, Pass()),), timer and moves > 1
    if version == 2 and not is_timed:
        with pytest.raises(Illegal, match="no timer running"):
            signers.ledger.append(step)
    else:
        signers.ledger.append(step)
        assert bool(doubts.untimed_passes(signers.ledger)) != bool(is_timed)


def test_a_leave_is_no_consent_where_the_log_lacks_its_head():
    forged, step = forged_win(version=2)
    with pytest.raises(Illegal, match="no majority"):
        forged.ledger.append(step)


def test_a_version_1_log_that_rests_on_such_a_leave_is_unwitnessed():
    forged, step = forged_win(version=1)
    forged.ledger.append(step)
    assert forged.play().ledger.finished and forged.state.unwitnessed
    assert Unwitnessed(("Ann",)) in forged.ledger.entries[21].events
    assert doubts.stray_leaves(forged.ledger) == [(21, forged.state.charter.keys[1:])]


@both_versions
def test_a_stray_leave_does_no_harm_beside_a_majority(version):
    signers = Signers(3, version=version)
    cy = signers.state.charter.keys[2]
    leave = signers.sign(cy, Leave(to_bot=False, kicked=False), head=bytes(32))
    signers.ledger.append(change(signers, [0, 1], exits=(Exit(cy, False),), leaves=(leave,)))
    assert not signers.state.unwitnessed and not doubts.stray_leaves(signers.ledger)


@both_versions
@pytest.mark.parametrize("count", [2, 3])
def test_a_game_of_two_that_lacks_only_a_seal_is_witnessed(version, count):
    with shortcuts():
        signers = Signers(count, version=version).play(lambda state: state.game.over)
    others = signers.state.charter.keys[1:]
    exits = tuple(Exit(key, False) for key in others)
    signers.ledger.append(change(signers, [0], exits=exits, unwitnessed=True))
    assert signers.play().state.unwitnessed == (count > 2)
    assert signers.ledger.unsealed() == others


def test_version_1_needs_a_majority_too():
    signers = Signers(3, version=1)
    with pytest.raises(Illegal, match="no majority"):
        signers.ledger.append(change(signers, [0]))


def test_a_change_that_is_marked_unwitnessed_does_not_rest_on_a_leave():
    forged, step = forged_win(version=1)
    quoted = {"exits": step[0].claim.exits, "leaves": step[0].claim.leaves}
    forged.ledger.append(change(forged, [0], unwitnessed=True, **quoted))
    assert doubts.stray_leaves(forged.ledger) == []

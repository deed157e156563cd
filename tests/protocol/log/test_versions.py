"""One ledger judges both versions. These are the places where they differ, but for `absences`."""

from dataclasses import dataclass, replace

import msgpack
import pytest

from p2pludo.protocol.events import Unwitnessed
from p2pludo.protocol.log import audit
from p2pludo.protocol.wire import rule_records
from p2pludo.protocol.wire.charter import Charter, Settings
from p2pludo.protocol.wire.claims import Claim, Exit, Leave, Pass, Play
from p2pludo.protocol.wire.codec import decode, encode
from p2pludo.protocol.wire.errors import Illegal, Malformed, TooNew
from p2pludo.rules import Rules
from p2pludo.rules.options import PRESETS
from tests.simulation.shortcuts import shortcuts
from tests.tables import Signers, change, forged_win, write_log

both_versions = pytest.mark.parametrize("version", [1, 2])


def charter_with(version=2, rules=()):
    fields = msgpack.unpackb(Signers(2).charter.body)
    return msgpack.packb([version, fields[1], [rules, *fields[2][1:]], *fields[3:]])


def test_a_charter_names_only_the_options_that_differ():
    rules = Rules(three_tries=True, capture="must", play_on=False)
    named = [["capture", "must"], ["play_on", "off"], ["three_tries", "on"]]
    assert Signers(2, rules).charter.body == charter_with(rules=named)
    assert decode(Charter, charter_with(rules=named)).settings.rules == rules


@pytest.mark.parametrize(
    ("body", "what"),
    [
        (charter_with(rules=[["jetpacks", "on"]]), "the rule 'jetpacks=on'"),
        (charter_with(rules=[["capture", "twice"]]), "the rule 'capture=twice'"),
        (msgpack.packb([3, "laid out", "in another way"]), "protocol 3"),
    ],
    ids=["option", "value", "version"],
)
def test_what_a_later_release_adds_needs_a_newer_program(body, what):
    with pytest.raises(TooNew, match=f"needs a newer p2pludo, for {what}"):
        decode(Charter, body)


@pytest.mark.parametrize(
    ("version", "rules"),
    [
        (2, [["three_tries", "on"], ["capture", "must"]]),
        (2, [["three_tries", "off"]]),
        (2, [["three_tries", "yes"]]),
        (2, [["three_tries", "on"]] * 2),
        (2, rule_records.write(Rules(), 1)),
        (1, []),
        (0, []),
        ("2", []),
    ],
)
def test_a_charter_has_one_form(version, rules):
    with pytest.raises(Malformed) as raised:
        decode(Charter, charter_with(version, rules))
    assert not isinstance(raised.value, TooNew)


@both_versions
def test_a_new_option_changes_no_charter(version, monkeypatch):
    @dataclass(frozen=True)
    class LaterRules(Rules):
        jetpacks: bool = False

    signed = Signers(2, Rules(three_tries=True), version=version).charter
    charter = signed.open()
    monkeypatch.setattr(rule_records, "Rules", LaterRules)
    monkeypatch.setattr("p2pludo.rules.options.OPTIONS", LaterRules.__match_args__)
    monkeypatch.setitem(PRESETS, "official", LaterRules())
    later = replace(charter, settings=Settings(LaterRules(three_tries=True)))
    assert encode(later) == signed.body and decode(Charter, encode(later)) == later

    flying = replace(charter, settings=Settings(LaterRules(jetpacks=True)))
    if version == 1:
        with pytest.raises(Illegal, match="protocol version 1"):
            flying.check()
    else:
        assert b"jetpacks" in encode(flying) and b"jetpacks" in encode(flying.settings)


def test_an_added_field_is_there_or_left_out_but_never_nil():
    assert [msgpack.unpackb(encode(p)) for p in (Play(1), Play(1, 2))] == [
        ["move", 1],
        ["move", 1, 2],
    ]
    with pytest.raises(Malformed):
        decode(Claim, msgpack.packb(["move", 1, None]))


@both_versions
def test_a_move_of_the_other_version_is_refused(version):
    signers = Signers(version=version).play(lambda state: state.game.moves)
    move = Play.of(signers.state.game.moves[0], 3 - version)
    with pytest.raises(Illegal, match="another version"):
        signers.ledger.append((signers.sign(signers.state.actor, move),))


def test_a_move_must_name_its_true_target():
    signers = Signers().play(lambda state: state.game.moves)
    source, target = signers.state.game.moves[0]
    with pytest.raises(Illegal, match="against the rules"):
        signers.ledger.append((signers.sign(signers.state.actor, Play(source + 1, target + 2)),))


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
        assert bool(audit.untimed_passes(signers.ledger)) != bool(is_timed)


@both_versions
def test_any_later_move_clears_a_time_out(version):
    signers = Signers(timer=15, version=version).play(lambda state: state.is_choice)
    key = signers.state.actor
    signers.ledger.append((signers.sign(key, Pass()),))
    while not (signers.state.actor == key and len(signers.state.game.moves) == 1):
        is_his_choice = signers.state.is_choice and signers.state.actor == key
        signers.ledger.append(
            (signers.sign(key, Pass()),) if is_his_choice else signers.next_step()
        )
    assert key in signers.state.timed_out
    signers.ledger.append(signers.next_step())
    assert key not in signers.state.timed_out


def test_a_leave_is_no_consent_where_the_log_lacks_its_head():
    forged, step = forged_win(version=2)
    with pytest.raises(Illegal, match="no majority"):
        forged.ledger.append(step)


def test_a_version_1_log_that_rests_on_such_a_leave_is_unwitnessed():
    forged, step = forged_win(version=1)
    forged.ledger.append(step)
    assert forged.play().ledger.finished and forged.state.unwitnessed
    assert Unwitnessed(("Ann",)) in forged.ledger.entries[21].events
    assert audit.stray_leaves(forged.ledger) == [(21, forged.state.charter.keys[1:])]


@both_versions
def test_a_stray_leave_does_no_harm_beside_a_majority(version):
    signers = Signers(3, version=version)
    cy = signers.state.charter.keys[2]
    leave = signers.sign(cy, Leave(to_bot=False, kicked=False), head=bytes(32))
    signers.ledger.append(change(signers, [0, 1], exits=(Exit(cy, False),), leaves=(leave,)))
    assert not signers.state.unwitnessed and not audit.stray_leaves(signers.ledger)


@both_versions
@pytest.mark.parametrize("count", [2, 3])
def test_a_game_of_two_that_lacks_only_a_seal_is_witnessed(version, count):
    with shortcuts():
        signers = Signers(count, version=version).play(lambda state: state.game.over)
    others = signers.state.charter.keys[1:]
    exits = tuple(Exit(key, False) for key in others)
    signers.ledger.append(change(signers, [0], exits=exits, unwitnessed=True))
    assert signers.play().state.unwitnessed == (count > 2)
    assert audit.unsealed(signers.ledger) == others


def test_a_log_of_version_2_is_hardly_larger(tmp_path):
    def bytes_per_statement(version):
        ledger = Signers(4, version=version).play(lambda state: state.length == 100).ledger
        statements = sum(len(entry.step) for entry in ledger.entries)
        return write_log(tmp_path / str(version), ledger).stat().st_size / statements

    assert bytes_per_statement(2) < 1.02 * bytes_per_statement(1)


def test_a_charter_of_version_0_has_no_version():
    with pytest.raises(Malformed, match="has no version"):
        decode(Charter, charter_with(version=0))


def test_version_1_needs_a_majority_too():
    signers = Signers(3, version=1)
    with pytest.raises(Illegal, match="no majority"):
        signers.ledger.append(change(signers, [0]))


def test_a_change_that_is_marked_unwitnessed_does_not_rest_on_a_leave():
    forged, step = forged_win(version=1)
    quoted = {"exits": step[0].claim.exits, "leaves": step[0].claim.leaves}
    forged.ledger.append(change(forged, [0], unwitnessed=True, **quoted))
    assert audit.stray_leaves(forged.ledger) == []

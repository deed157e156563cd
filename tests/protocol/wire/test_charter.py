"""A charter has one form, and says so when it needs a newer program."""

from dataclasses import dataclass, replace

import msgpack
import pytest

from p2pludo.protocol.wire.charter import Charter, Settings, SignedCharter
from p2pludo.protocol.wire.codec import decode, encode
from p2pludo.protocol.wire.errors import Malformed, TooNew
from p2pludo.rules import Rules
from p2pludo.rules.options import PRESETS
from tests.tables import Signers


def charter_with(version=3, rules=()):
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
        (msgpack.packb([4, "laid out", "in another way"]), "protocol 4"),
    ],
    ids=["option", "value", "version"],
)
def test_what_a_later_release_adds_needs_a_newer_program(body, what):
    with pytest.raises(TooNew, match=f"needs a newer p2pludo, for {what}"):
        SignedCharter(body, ()).open()


@pytest.mark.parametrize(
    ("version", "rules"),
    [
        (3, [["three_tries", "on"], ["capture", "must"]]),
        (3, [["three_tries", "off"]]),
        (3, [["three_tries", "yes"]]),
        (3, [["three_tries", "on"]] * 2),
        (3, [True] * 11),
        (0, []),
        ("3", []),
    ],
)
def test_a_charter_has_one_form(version, rules):
    with pytest.raises(Malformed) as raised:
        SignedCharter(charter_with(version, rules), ()).open()
    assert not isinstance(raised.value, TooNew)


def test_a_new_option_changes_no_charter(monkeypatch):
    @dataclass(frozen=True)
    class LaterRules(Rules):
        jetpacks: bool = False

    signed = Signers(2, Rules(three_tries=True)).charter
    charter = signed.open()
    monkeypatch.setattr("p2pludo.rules.options.OPTIONS", LaterRules.__match_args__)
    monkeypatch.setitem(PRESETS, "official", LaterRules())
    later = replace(charter, settings=Settings(LaterRules(three_tries=True)))
    assert encode(later) == signed.body and decode(Charter, encode(later)) == later
    assert b"jetpacks" in encode(replace(charter, settings=Settings(LaterRules(jetpacks=True))))

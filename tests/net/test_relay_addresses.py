"""How a relay is named."""

import pytest

from p2pludo.net.address import parse_relay
from p2pludo.net.invitation import join_line
from p2pludo.problem import Problem

WORDS = "lemon-robot-garden-apple-zebra-wolf-tulip"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("relay.example", "relay.example:4001"),
        ("tcp:relay.example:4002", "relay.example:4002"),
        ("TCP:[fd00::1]:4002", "[fd00::1]:4002"),
        ("tcp:4002", "tcp:4002"),  # a machine of that name
        ("wss://relay.example", "wss://relay.example"),
        ("wss://relay.example:443/", "wss://relay.example"),
        ("WSS://relay.example:8443/Transit", "wss://relay.example:8443/Transit"),
        ("wss://relay.example/transit/", "wss://relay.example/transit/"),
        ("ws://relay.example:443", "ws://relay.example:443"),
        ("ws://[fd00::1]:80", "ws://[fd00::1]"),
        (' "wss://relay.example" ', "wss://relay.example"),
    ],
)
def test_a_spelling(typed, meant):
    assert str(parse_relay(typed)) == meant
    assert parse_relay(meant) == parse_relay(typed)


@pytest.mark.parametrize(
    "typed",
    [
        "wss://",
        "wss:/relay.example",
        "https://relay.example",
        "wss://relay.example:0",
        "wss://relay.example:port",
        "wss://ann:secret@relay.example",
        "wss://relay.example/$(date)",
        "wss://relay.example/a?b=c&d",
    ],
)
def test_what_is_no_relay_is_not_dialled_as_one(typed):
    with pytest.raises(Problem, match="is not a relay's address"):
        parse_relay(typed)


@pytest.mark.parametrize(
    ("tail", "relays"),
    [
        ("--relay wss://a.example", ["wss://a.example"]),
        ("--relay wss://a.example:8443/transit see you!", ["wss://a.example:8443/transit"]),
        ("--relay wss://a.example, see you", ["wss://a.example"]),
        ("--relay wss://a.example.", ["wss://a.example"]),
        ('--relay "wss://[fd00::1]" --relay b:1', ["wss://[fd00::1]", "b:1"]),
        ("--relay wss://a.example,b:1 see you", ["wss://a.example", "b:1"]),
        ("--relay tcp:10.0.0.1:4002 see you", ["10.0.0.1:4002"]),
    ],
)
def test_a_pasted_line_names_its_relays_whatever_follows_them(tail, relays):
    listed = ",".join(join_line.read(f"p2pludo join {WORDS} {tail}").relays)
    assert [str(parse_relay(text)) for text in listed.split(",") if text] == relays

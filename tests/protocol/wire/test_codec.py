import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from p2pludo.protocol.wire.claims import Chat
from p2pludo.protocol.wire.codec import decode, encode
from p2pludo.protocol.wire.errors import Malformed
from p2pludo.protocol.wire.messages import Message, Ping
from tests.damage import damaged
from tests.simulation.shortcuts import shortcuts
from tests.simulation.world import World


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"\x93\xa4ping\xcc\x01\xc3",  # 1, in two bytes
        b"\x93\xd9\x04ping\x01\xc3",  # the kind, with a longer header
        b"\x93\xa4ping\x01\xc3\x00",  # something after the end
        b"\x93\xa4ping\xc3\xc3",  # true for a number
        b"\x93\xa4ping\x01\x01",  # a number for true
        b"\x93\xa4ping\xff\xc3",  # -1
        b"\x93\xa4pong\x01\xc3",
        b"\x92\xa4ping\x01",
        b"\x82\x01\x01\x01\x02",  # a map, with a repeated key
        b"\xdd\xff\xff\xff\xff",  # an array of four billion
        b"\x91" * 900 + b"\x00",
        b"\x91" * 100_000,
        b"\x91\xa1\xff",  # not UTF-8
        b"\x91\xd6\xff\x00\x00\x00\x00",  # a timestamp
    ],
)
def test_there_is_one_encoding_only(data):
    assert decode(Message, b"\x93\xa4ping\x01\xc3") == Ping(1, is_echo=True)
    with pytest.raises(Malformed):
        decode(Message, data)


def test_sizes_are_limited():
    with pytest.raises(Malformed, match="size limits"):
        decode(Message, msgpack.packb([[[]] * 200] * 200))
    assert decode(Chat, encode(Chat(1, "ä" * 200))).text == "ä" * 200
    with pytest.raises(Malformed, match="too long"):
        decode(Chat, encode(Chat(1, "a" * 201)))


@pytest.fixture(scope="module")
def traffic():
    """One real message of each kind, and of each kind of claim."""
    kinds = {}

    def tap(sender, receiver, message):
        claim = getattr(getattr(message, "statement", None), "claim", None)
        kinds[type(message), type(claim)] = encode(message)

    with shortcuts():
        world = World(3)
        world.loses = tap
        world.begin().peers[2].crash()
        world.run(15)
        world.peers[2].start()
        world.finish()
    return list(kinds.values())


def test_real_messages_round_trip(traffic):
    assert len(traffic) >= 12
    for data in traffic:
        assert encode(decode(Message, data)) == data


values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-5, 2**63)
    | st.floats()
    | st.binary(max_size=70)
    | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=6),
    max_leaves=12,
)
kinds = st.sampled_from(["status", "ping", "said", "steps", "charter", "refusal"])


@settings(max_examples=400)
@given(st.data())
def test_whatever_arrives_is_a_message_or_malformed(traffic, data):
    shaped = st.builds(lambda kind, rest: msgpack.packb([kind, *rest]), kinds, st.lists(values))
    sent = data.draw(st.binary() | shaped | st.sampled_from(traffic).flatmap(damaged))
    try:
        assert encode(decode(Message, sent)) == sent
    except Malformed as error:
        assert str(error)

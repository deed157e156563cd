from contextlib import suppress

import pytest
import trio
from hypothesis import given, settings
from hypothesis import strategies as st
from trio.testing import MockClock

from p2pludo.net.link import handshake
from p2pludo.net.link.admission import FREE_MISTAKES, PENALTY, Admission
from p2pludo.net.link.handshake import MAGIC, HandshakeFailed, WrongCode
from p2pludo.net.link.link import BROKEN
from p2pludo.protocol.wire.charter import VERSION
from p2pludo.protocol.wire.codec import MAX_BYTES
from p2pludo.protocol.wire.errors import Malformed
from tests.net.wires import CODE, accept, identity, linked, pair

GREETING = MAGIC + bytes([VERSION, 1])
OURS = (*BROKEN, HandshakeFailed)

FRAMES = st.lists(
    st.binary(max_size=70)
    | st.tuples(st.sampled_from([b"A", b"B"]), st.binary(min_size=32, max_size=32)).map(b"".join)
    | st.sampled_from([side + b"\x58" + b"\x66" * 31 for side in (b"A", b"B")]),  # a real point
    max_size=3,
).map(lambda frames: b"".join(len(frame).to_bytes(2) + frame for frame in frames))


async def meet(near, far, dialler=None, listener=None, dialled=CODE, asked=CODE):
    """What each side gets: a link, or one of the errors that end a connection."""
    results = {}

    async def side(stream, shake):
        try:
            results[stream] = await shake
        except OURS as error:
            results[stream] = error
            await stream.aclose()

    async with trio.open_nursery() as nursery:
        nursery.start_soon(side, near, handshake.dial(near, dialler or identity(), dialled))
        nursery.start_soon(side, far, accept(far, listener, asked))
    return results[near], results[far]


@pytest.mark.parametrize(("dialled", "asked"), [("Otter Piano", CODE), (None, None)])
async def test_each_side_learns_the_others_key_and_nobody_else_does(dialled, asked):
    ann, bob, (near, far) = identity(), identity(), pair()
    to_bob, to_ann = await meet(near, far, ann, bob, dialled, asked)
    assert (to_bob.key, to_ann.key) == (bob.key, ann.key)
    await to_bob.send([b"my name is Ann"])
    assert await to_ann.receive() == [b"my name is Ann"]
    assert not any(part in near.sent + far.sent for part in (ann.key, bob.key, b"name is"))


@pytest.mark.parametrize("dialled", ["otter-pianos", None])
async def test_a_wrong_code_gets_no_encrypted_byte(dialled):
    near, far = pair()
    assert all(isinstance(end, WrongCode) for end in await meet(near, far, dialled=dialled))
    assert len(far.sent) == len(GREETING) + 2 + 33 + 2  # then SPAKE2, and an empty frame


async def test_a_table_without_a_code_cannot_pose_as_one_that_has_it():
    assert "has no code" in str((await meet(*pair(), asked=None))[0])


@pytest.mark.parametrize(
    ("greeting", "cause"),
    [
        (b"GET / H" + GREETING[-2:], "other program"),
        (MAGIC + bytes([VERSION + 1, 1]), "newer p2pludo"),
        (MAGIC + bytes([VERSION - 1, 1]), "older p2pludo"),
    ],
)
async def test_a_listener_goes_no_further_with_a_wrong_greeting(greeting, cause):
    near, far = pair()
    await near.send_all(greeting)
    await near.send_eof()
    with pytest.raises(HandshakeFailed, match=cause):
        await accept(far)


async def test_each_guess_at_the_code_is_counted_and_slows_the_next(autojump_clock):
    admission = Admission()

    async def listen(stream):
        with admission.visit("192.0.2.1") as visit, pytest.raises(WrongCode):
            await handshake.accept(stream, identity(), CODE, visit)

    for _ in range(FREE_MISTAKES + 2):
        near, far = pair()
        async with trio.open_nursery() as nursery:
            nursery.start_soon(listen, far)
            with pytest.raises(WrongCode):
                await handshake.dial(near, identity(), "a guess")
    assert trio.current_time() == PENALTY


async def test_a_stranger_cannot_announce_a_long_frame(autojump_clock):
    near, far = pair()
    await near.send_all(GREETING + (257).to_bytes(2))
    with pytest.raises(Malformed, match="too long"):
        await accept(far)


async def test_a_frame_with_an_unknown_flag_is_malformed():
    near, far = await linked()
    await near._frames.send(near._noise.encrypt(b"\2more"), near._noise.encrypt(b"\0last"))
    with pytest.raises(Malformed):
        await far.receive()


async def test_a_peer_does_not_link_to_itself():
    me = identity()
    assert "your own key" in str((await meet(*pair(), me, me))[0])


async def test_a_key_must_sign_the_handshake():
    impostor = identity()
    impostor.key = identity().key
    assert "signature is false" in str((await meet(*pair(), impostor))[1])


async def test_messages_of_every_size_arrive_whole():
    near, far = await linked()
    messages = [b"x" * size for size in (1, 65517, 65518, 65519, 2 * 65518, MAX_BYTES)]
    await near.send(messages)
    arrived = []
    while len(arrived) < len(messages):
        arrived += await far.receive()
    assert arrived == messages


@pytest.mark.parametrize("size", [0, MAX_BYTES + 1])
async def test_an_empty_or_oversized_message_is_malformed(size):
    near, far = await linked()
    await near.send([b"x" * size])
    with pytest.raises(Malformed):
        await far.receive()


async def test_a_frame_cannot_be_sent_again():
    near, far = await linked()
    start = len(near.stream.sent)
    await near.send([b"once"])
    await far.receive()
    await near.stream.send_all(bytes(near.stream.sent[start:]))
    with pytest.raises(Malformed):
        await far.receive()


@settings(max_examples=80)
@given(st.booleans(), st.binary(max_size=40) | FRAMES.map(GREETING.__add__))
def test_any_bytes_end_in_one_of_our_errors(dialling, data):
    async def main():
        near, far = pair()
        await far.send_all(data)
        await far.send_eof()
        with pytest.raises(OURS):
            await (handshake.dial(near, identity(), CODE) if dialling else accept(near))

    trio.run(main, clock=MockClock(autojump_threshold=0))


@settings(max_examples=30)
@given(st.booleans(), st.integers(0, 200), st.integers(1, 255))
def test_a_byte_changed_on_its_way_never_gives_its_receiver_a_link(from_dialler, where, flip):
    async def main():
        ends = pair()
        sender = ends[not from_dialler]
        send_all = sender.send_all

        async def tamper(data):
            changed, at = bytearray(data), where - len(sender.sent)
            if 0 <= at < len(data):
                changed[at] ^= flip
            await send_all(changed)

        sender.send_all = tamper
        with trio.move_on_after(60):  # a longer length leaves both sides waiting
            result = (await meet(*ends))[from_dialler]
            assert result is None or isinstance(result, OURS)  # None: the listener gave up

    trio.run(main, clock=MockClock(autojump_threshold=0))


@pytest.mark.parametrize("is_expected", [True, False])
async def test_a_caller_shows_its_key_only_to_the_peer_that_it_expects(is_expected):
    (near, far), listener, links = pair(), identity(), []
    expected = listener.key if is_expected else identity().key

    async def listen():
        with suppress(EOFError):
            links.append(await accept(far, listener))

    async with trio.open_nursery() as nursery:
        nursery.start_soon(listen)
        with suppress(Malformed):
            links.append(await handshake.dial(near, identity(), CODE, expected))
        await near.send_eof()
    assert len(links) == (2 if is_expected else 0)

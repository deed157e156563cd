import random
import tracemalloc
import zlib

import pytest
import trio.testing

from p2pludo.net.address import Address
from p2pludo.protocol.wire.codec import MAX_BYTES
from p2pludo.protocol.wire.errors import Malformed
from tests.net.wires import linked, pair


@pytest.fixture
async def ends():
    streams = pair()
    for stream in streams:
        stream.relay = Address("relay.example")
    return await linked(streams)


async def send_packed(link, packed):
    await link._frames.send(link._noise.encrypt(packed))


def deflated(data, flush=zlib.Z_SYNC_FLUSH):
    deflater = zlib.compressobj(wbits=-15)
    return deflater.compress(data) + deflater.flush(flush)


async def test_messages_of_any_size_arrive_whole(ends, autojump_clock):
    noise, sizes = random.Random(0).randbytes, (1, 65532, 65533, 65535, 200_000, MAX_BYTES)
    for batch in ([bytes(65532)], [make(size) for size in sizes for make in (bytes, noise)]):
        await ends[0].send(batch)
        received = []
        with trio.fail_after(1):
            while len(received) < len(batch):
                received += await ends[1].receive()
        assert received == batch


async def test_what_was_sent_before_costs_little(ends):
    message = random.Random(0).randbytes(400)
    await ends[0].send([message])
    before = len(ends[0].stream.sent)
    await ends[0].send([message])
    assert len(ends[0].stream.sent) - before < 40


@pytest.mark.parametrize(
    "packed",
    [b"\xff\xff", deflated(b"\0\0\0"), deflated(b"\0\0\x09"), deflated(b"", zlib.Z_FINISH)],
    ids=["not deflate", "empty message", "too long", "the stream ends"],
)
async def test_a_bad_frame_ends_the_link(ends, packed, autojump_clock):
    await send_packed(ends[0], packed)
    with trio.fail_after(1), pytest.raises(Malformed):
        await ends[1].receive(limit=8)


async def test_a_frame_that_stands_for_megabytes_is_inflated_bit_by_bit(ends):
    await send_packed(ends[0], deflated((b"\0\xff\0" + bytes(0xFF00)) * 300))
    tracemalloc.start()
    try:
        assert await ends[1].receive() == [bytes(0xFF00)]
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()
    with trio.testing.assert_checkpoints():  # so the other links are served meanwhile
        await ends[1].receive()

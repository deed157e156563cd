"""Well-formed frames with bad contents, at each stage of a link. Each may cost only that link.

`P2PLUDO_FUZZ` multiplies the number of rounds.
"""

import os
import random
from contextlib import suppress

import msgpack
import pytest
import trio

from p2pludo.net.address import Address
from p2pludo.net.link import handshake
from p2pludo.net.link.link import BROKEN
from p2pludo.problem import Problem
from p2pludo.protocol.wire.codec import encode
from p2pludo.protocol.wire.crypto import Identity
from tests.net.wires import Machine, hears, machine, pair, until

ROUNDS = int(os.environ.get("P2PLUDO_FUZZ", "1"))
# Points of small order on Curve25519, and on the Edwards curve that SPAKE2 uses.
POINTS = [bytes(32), b"\1" + bytes(31), b"\xec" + b"\xff" * 30 + b"\x7f", b"\xff" * 32]
VALUES = [None, True, -1, 0, 2**64 - 1, 1.5, "", "\x1b[2J", b"", bytes(32), bytes(64), [], [[]], {}]


def spoiled(data, rng):
    cut, point = rng.randrange(len(data) + 1), rng.choice(POINTS)
    return rng.choice(
        [
            b"",
            data[:cut],
            data + rng.randbytes(rng.randrange(1, 40)),
            data[:cut] + rng.randbytes(1) + data[cut + 1 :],
            point + data[32:],
            data[:1] + point,
            rng.randbytes(len(data)),
        ]
    )


def with_another_field(value, rng):
    if not isinstance(value, list) or not value or rng.random() < 0.1:
        return rng.choice(VALUES)
    at = rng.randrange(len(value))
    changed = [[], [value[at]] * 2, *[[with_another_field(value[at], rng)]] * 6]
    return [*value[:at], *rng.choice(changed), *value[at + 1 :]]


@pytest.fixture
def meddle(monkeypatch):
    """Changes what one stream's side of the handshake produces, before or after it is encrypted."""
    plans = {}

    def wrap(owner, name, is_input):
        action = getattr(owner, name)

        def meddled(self, *arguments):
            change = plans.get(trio.lowlevel.current_task(), {}).get(name, lambda data: data)
            if is_input:
                return action(self, change(*arguments))
            return change(bytes(action(self, *arguments)))

        monkeypatch.setattr(owner, name, meddled)

    wrap(handshake.SPAKE2_A, "start", False)
    wrap(handshake.SPAKE2_B, "start", False)
    wrap(handshake.NoiseConnection, "write_message", False)
    wrap(handshake.NoiseConnection, "encrypt", True)
    return lambda stage, change: plans.update({trio.lowlevel.current_task(): {stage: change}})


STAGES = ["start", "write_message", "encrypt"]


@pytest.mark.parametrize("stage", STAGES)
async def test_a_callers_bad_handshake_costs_its_connection(wires, autojump_clock, meddle, stage):
    rng, ann = random.Random(stage), await wires.host("192.0.2.1", "Ann", 2)
    for number in range(25 * ROUNDS):
        meddle(stage, lambda data: spoiled(data, rng))
        with suppress(*BROKEN, Problem):
            await (await wires.intrude(f"198.51.100.{number % 250}", ann)).stream.aclose()
    meddle(None, None)
    await hears(ann, await wires.join("192.0.2.2", "Bob", through=ann))


@pytest.mark.parametrize("point", POINTS[:3])
async def test_a_key_of_small_order_under_the_right_code(wires, autojump_clock, monkeypatch, point):
    """Its tag is valid, so the listener fails only when it works out its answer."""
    ann, caller = await wires.host("192.0.2.1", "Ann", 2), trio.lowlevel.current_task()
    start = handshake.NoiseConnection.start_handshake

    def start_with_that_key(noise):
        start(noise)
        if trio.lowlevel.current_task() is caller:
            state = noise.noise_protocol.handshake_state
            state.e = noise.noise_protocol.dh_fn.generate_keypair()
            state.e.public_bytes = point

    with monkeypatch.context() as patched, pytest.raises(EOFError):
        patched.setattr(handshake.NoiseConnection, "start_handshake", start_with_that_key)
        await wires.intrude("198.51.100.1", ann)
    await hears(ann, await wires.join("192.0.2.2", "Bob", through=ann))


@pytest.mark.parametrize("stage", STAGES)
async def test_a_listeners_bad_handshake_is_a_problem(wires, autojump_clock, meddle, stage):
    rng, bob = random.Random(stage), await wires.start("192.0.2.2", "Bob")
    liar = (await wires.start("192.0.2.1", "Ann")).network.mesh
    accept, refused = liar.accept, 0

    async def accept_badly(stream):
        meddle(stage, lambda data: spoiled(data, rng))
        await accept(stream)

    liar.accept = accept_badly
    machine.set(Machine("192.0.2.2"))
    for _ in range(20 * ROUNDS):
        try:
            await bob.network.dial(Address("192.0.2.1"))
        except Problem:
            refused += 1
    assert refused > 15 * ROUNDS


@pytest.mark.parametrize("is_relayed", [False, True])
@pytest.mark.parametrize("is_playing", [False, True])
async def test_a_bad_message_costs_its_link(wires, autojump_clock, is_playing, is_relayed):
    def through_a_relay(here, there):
        ends = pair(here, there)
        for end in ends:
            end.relay = Address("203.0.113.1")
        return ends

    rng, heard = random.Random(f"{is_playing} {is_relayed}"), {}
    autoplay = "easy" if is_playing else None
    ann = await wires.host("192.0.2.1", "Ann", 2, pace=20, autoplay=autoplay)
    receive = ann.receive

    def overhear(key, message):
        heard[type(getattr(getattr(message, "statement", 0), "claim", message))] = encode(message)
        receive(key, message)

    ann.receive = overhear
    bob = await wires.join("192.0.2.2", "Bob", through=ann, pace=20, autoplay=autoplay)
    await until(lambda: ann.steps() > 3 or not is_playing, 300)
    await hears(ann, bob)
    ann.receive, wires.pair = receive, through_a_relay if is_relayed else pair
    for number in range(15 * ROUNDS):
        with suppress(*BROKEN):
            who = Identity(rng.randbytes(32), bytes(32))
            link = await wires.intrude(f"198.51.100.{number % 250}", ann, who)
            for real in rng.choices(list(heard.values()), k=3):
                if rng.random() < 0.2:  # below the messages: the flag of a chunk, or DEFLATE
                    await link._frames.send(link._noise.encrypt(spoiled(real, rng)))
                await link.send([msgpack.packb(with_another_field(msgpack.unpackb(real), rng))])
            await trio.sleep(0.3)
            await link.stream.aclose()
    assert len(heard) > 3
    await hears(ann, bob)

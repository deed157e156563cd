"""What today's peer says to a table or a log of a later release."""

import msgpack
import pytest
import trio

from p2pludo.net.link import handshake
from p2pludo.protocol.effects import Stop
from p2pludo.protocol.node import Node
from p2pludo.protocol.room.context import Preferences
from p2pludo.protocol.wire import rule_records, versions
from p2pludo.protocol.wire.charter import SignedCharter
from p2pludo.protocol.wire.codec import encode
from p2pludo.store.games import logfile
from tests.net.wires import identity, until
from tests.tables import Signers

JETPACKS = (("jetpacks", "on"),)


def charter_with_jetpacks():
    version, bots, settings, *rest = msgpack.unpackb(Signers(2).charter.body)
    return SignedCharter(msgpack.packb([version, bots, [JETPACKS, *settings[1:]], *rest]), ())


def test_a_log_with_an_unknown_option_says_to_upgrade(tmp_path):
    record = encode(charter_with_jetpacks())
    (tmp_path / "log").write_bytes(logfile.MAGIC + b"\2" + len(record).to_bytes(4) + record)
    assert str(logfile.read(tmp_path / "log").fault) == (
        "This game needs a newer p2pludo, for the rule 'jetpacks=on'. Upgrade, and try again."
    )


def test_a_spectator_of_a_game_with_an_unknown_option_is_told_to_upgrade():
    node = Node(identity(), Preferences(), 0, bytes)
    node.link_up(0, bytes(32))
    node.receive(0, bytes(32), charter_with_jetpacks())
    (stop,) = [effect for effect in node.take_effects() if isinstance(effect, Stop)]
    assert "jetpacks" in str(stop.problem)


async def test_a_guest_of_a_lobby_with_an_unknown_option_is_told_to_upgrade(
    wires, autojump_clock, monkeypatch
):
    monkeypatch.setattr(rule_records, "write", lambda rules, version: JETPACKS)
    ann = await wires.host("192.0.2.1", "Ann", 2)
    bob = await wires.start("192.0.2.2", "Bob")
    stops, carry_out = [], bob._carry_out
    bob._carry_out = lambda e: stops.append(e.problem) if isinstance(e, Stop) else carry_out(e)
    await wires.dial(bob, ann)
    await until(lambda: stops)
    assert "needs a newer p2pludo" in str(stops[0])


async def test_a_table_of_version_2_greets_so_and_a_lobby_does_not(
    wires, autojump_clock, monkeypatch
):
    ann = await wires.host("192.0.2.1", "Ann", 2, autoplay="easy")
    await trio.sleep(1)
    assert ann.network.mesh.least_version == 1
    await wires.join("192.0.2.2", "Bob", through=ann, autoplay="easy")
    await until(lambda: ann.saved)
    monkeypatch.setattr(versions, "NEWEST", 1)
    with pytest.raises(handshake.HandshakeFailed, match="speaks protocol 2, and this p2pludo 1"):
        await wires.intrude("192.0.2.3", through=ann)

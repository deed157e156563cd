"""What today's peer says to a table or a log of a later release."""

import msgpack

from p2pludo.protocol.effects import Stop
from p2pludo.protocol.node import Node
from p2pludo.protocol.room.context import Preferences
from p2pludo.protocol.wire import rule_records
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
    (tmp_path / "log").write_bytes(logfile.MAGIC + b"\3" + len(record).to_bytes(4) + record)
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
    monkeypatch.setattr(rule_records, "write", lambda rules: JETPACKS)
    ann = await wires.host("192.0.2.1", "Ann", 2)
    bob = await wires.start("192.0.2.2", "Bob")
    stops, carry_out = [], bob._carry_out
    bob._carry_out = lambda e: stops.append(e.problem) if isinstance(e, Stop) else carry_out(e)
    await wires.dial(bob, ann)
    await until(lambda: stops)
    assert "needs a newer p2pludo" in str(stops[0])

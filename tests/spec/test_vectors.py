"""The test vectors are read from `protocol.md` itself."""

import re
from pathlib import Path

from p2pludo.net.invitation.codes import password
from p2pludo.net.relays.doors import Door
from p2pludo.protocol.log import dice
from p2pludo.protocol.wire import crypto, versions
from p2pludo.protocol.wire.codec import encode
from p2pludo.protocol.wire.messages import Ping
from p2pludo.rules import Rules
from tests.tables import Signers, change

DOCUMENT = Path(__file__).parents[2] / "protocol.md"


def documented():
    (block,) = re.findall(r"```vectors\n(.*?)```", DOCUMENT.read_text(encoding="utf-8"), re.S)
    entries = re.findall(r"^(\S.*?) += ((?:[0-9a-f]+\n *)+)", block, re.M)
    return {name: bytes.fromhex(value) for name, value in entries}


def computed():
    signers = Signers(2, version=1)
    ann, bob = signers.identities
    game, step = signers.state.id, signers.next_step()
    signers.ledger.append(step)
    return {
        "ann.key": ann,
        "ann.fingerprint": bytes.fromhex(crypto.fingerprint(ann).replace("-", "")),
        "ann.value": step[1].claim.value,
        "ann.commitment": dice.commit(ann, step[1].claim.value),
        "bob.key": bob,
        "bob.value": step[0].claim.value,
        "charter": signers.charter.body,
        "game": game,
        "ann.signature": signers.charter.signatures[0],
        "bob.share.body": step[0].body,
        "bob.share.signature": step[0].signature,
        "bob.share.hash": step[0].digest,
        "ann.share.hash": step[1].digest,
        "head": signers.state.head,
        "block": dice.mix(game, 1, [step[1].claim.value, step[0].claim.value]),
        "die": bytes([signers.ledger.entries[1].events[0].die]),
        "password": password("Otter Piano-maple_WOLF"),
        "table.token": Door.of_table("lemon-robot-garden").token,
        "ann.token": Door.of_player(ann, "0" * 32).token,
        "ping": encode(Ping(1500, is_echo=False)),
    }


def computed_for_version_2():
    signers = Signers(3, Rules(three_tries=True, capture="must"), bot="normal")
    signers.play(until=lambda state: state.game.moves)
    move = signers.next_step()[0]
    signers.play(until=lambda state: state.roll and state.seat.bot and not state.roll_off)
    number, shares = signers.state.number, signers.next_step()[:-1]
    signers.ledger.append(change(signers, [1, 2], shares=shares))
    signers.ledger.append(step := change(signers, [0, 1, 2]))
    (held,) = signers.state.arrears.held.values()
    return {
        "v2.settings": encode(signers.state.charter.settings.to_wire(2)),
        "v2.game": signers.state.id,
        "v2.move.claim": encode(move.claim),
        "v2.held.number": bytes([number]),
        "v2.ann.handover": encode(step[0].claim.handovers[0].claim),
        "v2.held.die": bytes([held.die]),
        "badge": versions.BADGE,
    }


def test_the_document_and_the_code_agree():
    assert documented() == computed() | computed_for_version_2()

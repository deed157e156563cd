"""The test vectors are read from `protocol.md` itself."""

import re
from pathlib import Path

from p2pludo.net.codes import password
from p2pludo.net.relays.doors import Door
from p2pludo.protocol.log import dice
from p2pludo.protocol.wire import crypto
from p2pludo.protocol.wire.codec import encode
from p2pludo.protocol.wire.messages import Ping
from tests.tables import Signers

DOCUMENT = Path(__file__).parents[2] / "protocol.md"


def documented():
    (block,) = re.findall(r"```vectors\n(.*?)```", DOCUMENT.read_text(encoding="utf-8"), re.S)
    entries = re.findall(r"^(\S.*?) += ((?:[0-9a-f]+\n *)+)", block, re.M)
    return {name: bytes.fromhex(value) for name, value in entries}


def computed():
    signers = Signers(2)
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


def test_the_document_and_the_code_agree():
    assert documented() == computed()

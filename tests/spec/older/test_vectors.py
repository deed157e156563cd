"""The test vectors of versions 1 and 2 are read from `docs/older-logs.md` itself."""

import msgpack

from p2pludo.protocol.legacy import dice
from p2pludo.protocol.wire import crypto
from p2pludo.protocol.wire.codec import encode
from p2pludo.rules import Rules
from tests.older_tables import Signers, change
from tests.spec.pages import vectors_of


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
        "v2.settings": msgpack.packb(msgpack.unpackb(signers.charter.body)[2]),
        "v2.game": signers.state.id,
        "v2.move.claim": encode(move.claim),
        "v2.held.number": bytes([number]),
        "v2.ann.handover": encode(step[0].claim.handovers[0].claim),
        "v2.held.die": bytes([held.die]),
    }


def test_the_document_and_the_code_agree():
    assert vectors_of("docs/older-logs.md") == computed() | computed_for_version_2()

"""The test vectors are read from the pages themselves, and worked out in two ways."""

import hashlib
import re
import unicodedata

import msgpack

from p2pludo.net.invitation.codes import password
from p2pludo.net.relays.doors import Door
from p2pludo.protocol.events import Rolled
from p2pludo.protocol.wire import crypto
from p2pludo.protocol.wire.codec import encode
from p2pludo.protocol.wire.messages import Ping
from p2pludo.rules import Rules
from tests.spec.encoding import digest, u64
from tests.spec.handmade import ANN, BOB, CY, Writer, step
from tests.spec.pages import vectors_of
from tests.spec.signing import hash_of
from tests.tables import Signers

OPTIONS = {"capture": "must", "three_tries": True}
CODE = "Otter Piano-maple_WOLF"
PRINTED = vectors_of("protocol.md") | vectors_of("docs/transport.md")


def test_the_second_verifier_gives_the_vectors():
    writer = Writer([ANN, BOB, CY, "Botho"], OPTIONS, bots=1)
    _, body, signatures = writer.records[0]
    value, box_secret = writer.secrets(ANN)
    deals, (box,) = writer.deals(), writer.boxes(ANN)
    deals_head = writer.add(step(*deals)).log.head
    # There are no bots here, so Botho's moves are taken from the page.
    bothos_moves = (tuple(move[1:]) for move in msgpack.unpackb(PRINTED["run"])[3])
    run = writer.run(lambda moves: next(bothos_moves))
    seed = writer.draw.seed(run[2])
    writer.add(run)
    code = unicodedata.normalize("NFKC", CODE).casefold()
    made = {
        "ann.key": ANN.key,
        "ann.fingerprint": digest("fingerprint", ANN.key)[:8],
        "ann.value": value,
        "ann.box_secret": box_secret,
        "ann.commitment": ANN.commit()[0],
        "ann.box_key": ANN.commit()[1],
        "settings": msgpack.packb(msgpack.unpackb(body)[2]),
        "game": writer.log.charter.game,
        "ann.signature": signatures[0],
        "ann.box": box,
        "ann.deal.body": deals[0][0],
        "ann.deal.signature": deals[0][1],
        "ann.deal.hash": hash_of(deals[0]),
        "deals.head": deals_head,
        "seed": seed,
        "block": digest("die", seed, u64(1)),
        "dice": bytes(writer.table.dice.values()),
        "run": msgpack.packb(run),
        "run.head": writer.log.head,
        "password": re.sub(r"[-\s_.,/+]", "", code).encode(),
        "table.token": hashlib.sha256(b"p2pludo/door/table\0lemon-robot-garden").digest(),
        "ann.token": hashlib.sha256(b"p2pludo/door/player\0" + ANN.key + b"0" * 32).digest(),
        "ping": msgpack.packb(["ping", 1500, False]),
    }
    assert made == PRINTED


def test_the_program_gives_the_vectors():
    signers = Signers(3, Rules(**OPTIONS), bot="normal", bots=1)
    ann, body = signers.keys[0], msgpack.unpackb(signers.charter.body)
    commitment, box_key = body[5][0][2]
    secrets, deals = signers.secrets(ann), signers.next_step()
    deal = deals.statements[0]
    signers.ledger.append(deals)
    deals_head, run = signers.state.head, signers.next_step()
    signers.ledger.append(run)
    made = {
        "ann.key": ann,
        "ann.fingerprint": bytes.fromhex(crypto.fingerprint(ann).replace("-", "")),
        "ann.value": secrets.value,
        "ann.box_secret": secrets.box_secret,
        "ann.commitment": commitment,
        "ann.box_key": box_key,
        "settings": msgpack.packb(body[2]),
        "game": signers.state.id,
        "ann.signature": signers.charter.signatures[0],
        "ann.box": deal.claim.boxes[0],
        "ann.deal.body": deal.body,
        "ann.deal.signature": deal.signature,
        "ann.deal.hash": deal.digest,
        "deals.head": deals_head,
        "dice": bytes(rolled.die for _, rolled in signers.ledger.happenings(Rolled)),
        "run": encode(run),
        "run.head": signers.state.head,
        "password": password(CODE),
        "table.token": Door.of_table("lemon-robot-garden").token,
        "ann.token": Door.of_player(ann, "0" * 32).token,
        "ping": encode(Ping(1500, is_echo=False)),
    }
    # The program keeps these two to itself. They show in the sixteen dice that follow from them.
    assert made == {name: PRINTED[name] for name in PRINTED.keys() - {"seed", "block"}}

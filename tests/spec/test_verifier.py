"""The documents suffice: a verifier written from them alone agrees with the program."""

import ast
import hashlib
import hmac
import json
import re
import sys
import unicodedata
from pathlib import Path

import msgpack
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tests.processes import run
from tests.spec.verifier import MAGIC, InvalidLogError, digest, labelled, records, u64, verify

HERE = Path(__file__).parent
SAMPLES = HERE.parent / "samples"
OFFICIAL = [True, True, True, "optional", False, False, False, True, True, False, "uniform"]


def pack_file(items):
    packed = [item if isinstance(item, bytes) else msgpack.packb(item) for item in items]
    return MAGIC + b"".join(len(item).to_bytes(4, "big") + item for item in packed)


def unpack_sample(name):
    return [msgpack.unpackb(record) for record, _ in records((SAMPLES / name).read_bytes())]


def assert_agrees(paths):
    verdicts = run("verify", "--json", *map(str, paths)).stdout.splitlines()
    assert verdicts
    for path, verdict in zip(paths, map(json.loads, verdicts), strict=True):
        ours = verify(path.read_bytes())._asdict()
        dice = ours.pop("dice")
        assert ours == {name: verdict[name] for name in ours}, path.name
        export = json.loads(run("export", "--format", "json", str(path)).stdout)
        events = [event for step in export["steps"] for event in step["events"]]
        assert dice == {e["number"]: e["die"] for e in events if e["event"] == "roll"}, path.name


def test_agrees_on_the_samples():
    assert_agrees(sorted(SAMPLES.glob("*.ludo")))


def test_agrees_on_fresh_games(tmp_path):
    games = {
        tmp_path / "must.ludo": "--bots 1 --rule capture=must --rule capture_bonus=on"
        " --rule goal_jump=off",
        tmp_path / "pairs.ludo": "--players Ann,Bob --bots 0 --rules casual"
        " --rule two_colours=on --rule safe_starts=on",
    }
    for path, options in games.items():
        command = f"play --autoplay easy --pace 0 --ui json {options}"
        assert run(*command.split(), "--log", str(path)).returncode == 0
    assert_agrees(list(games))


def test_imports_nothing_of_the_program():
    imported = set()
    for name in ("verifier.py", "ludo.py"):
        for node in ast.walk(ast.parse((HERE / name).read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add("." * node.level + (node.module or ""))
    packages = {name.split(".")[0] for name in imported - {"tests.spec.ludo"}}
    assert packages - sys.stdlib_module_names == {"msgpack", "cryptography"}


class Player:
    """Ann or Bob, as the test vectors describe them."""

    def __init__(self, number):
        self.private = Ed25519PrivateKey.from_private_bytes(bytes([number]) * 32)
        self.key = self.private.public_key().public_bytes_raw()
        self.seed = bytes([0x64 + number]) * 32

    def value(self, number):
        return hmac.digest(self.seed, labelled("secret", bytes(32), u64(0), u64(number)), "sha256")

    def commitment(self, number):
        return digest("commitment", self.key, self.value(number))

    def sign(self, label, message):
        return self.private.sign(labelled(label, message))

    def say(self, claim, epoch=0):
        """A statement at the first head."""
        body = msgpack.packb([GAME, epoch, GAME, self.key, claim])
        return [body, self.sign("statement", body)]

    def share(self, seen=(), value=None):
        return self.say(["share", value or self.value(0), self.commitment(1), seen])


def hash_of(statement):
    return digest("statement", statement[0])


ANN, BOB = Player(1), Player(2)
SEATS = [["Ann", 0, ANN.key, None], ["Bob", 2, BOB.key, None]]
PLAYERS = [[player.key, bytes(32), player.commitment(0)] for player in (ANN, BOB)]
BODY = msgpack.packb([1, 1, [OFFICIAL, 0, True, True], ANN.key, SEATS, PLAYERS])
GAME = digest("game", BODY)
CHARTER = ["charter", BODY, [player.sign("charter", GAME) for player in (ANN, BOB)]]


def first_roll(bobs_share):
    return [bobs_share, ANN.share([hash_of(bobs_share)])]


def bob_alone(exits=(), leaves=(), proofs=(), unwitnessed=False, epoch=1):
    handover = BOB.say(["handover", 0, 0, [], bytes(32)], epoch)
    claim = ["proposal", [handover], BOB.key, exits, leaves, proofs, [], unwitnessed]
    proposal = BOB.say(claim, epoch)
    return [proposal, BOB.say(["endorsement", hash_of(proposal)], epoch)]


def test_reproduces_the_vectors():
    document = (HERE.parents[1] / "protocol.md").read_text(encoding="utf-8")
    block = document.split("```vectors\n")[1].split("```")[0]
    printed = dict(re.findall(r"(\S+) += (\w+)", re.sub(r"\n +", "", block)))
    bobs, anns = step = first_roll(BOB.share())
    result = verify(pack_file([CHARTER, ["step", step]]))
    code = unicodedata.normalize("NFKC", "Otter Piano-maple_WOLF").casefold()
    made = {
        "ann.key": ANN.key,
        "ann.fingerprint": digest("fingerprint", ANN.key)[:8],
        "ann.value": ANN.value(0),
        "ann.commitment": ANN.commitment(0),
        "bob.key": BOB.key,
        "bob.value": BOB.value(0),
        "charter": BODY,
        "game": bytes.fromhex(result.game),
        "ann.signature": CHARTER[2][0],
        "bob.share.body": bobs[0],
        "bob.share.signature": bobs[1],
        "bob.share.hash": hash_of(bobs),
        "ann.share.hash": hash_of(anns),
        "head": bytes.fromhex(result.head),
        "block": digest("die", GAME, u64(1), ANN.value(0), BOB.value(0)),
        "die": bytes([result.dice[1]]),
        "password": re.sub(r"[-\s_.,/+]", "", code).encode(),
        "table.token": hashlib.sha256(b"p2pludo/door/table\0lemon-robot-garden").digest(),
        "ann.token": hashlib.sha256(b"p2pludo/door/player\0" + ANN.key + b"0" * 32).digest(),
        "ping": msgpack.packb(["ping", 1500, False]),
    }
    assert {name: value.hex() for name, value in made.items()} == printed


ANN_EXITS = [[ANN.key, False]]


@pytest.mark.parametrize(
    ("step", "cheats", "unwitnessed"),
    [
        (bob_alone(ANN_EXITS, leaves=[ANN.say(["leave", False, False])]), [], False),
        (bob_alone(ANN_EXITS, proofs=[["proof", [ANN.say(["pass"])]]]), ["Ann"], False),
        (bob_alone(ANN_EXITS, unwitnessed=True), [], True),
    ],
)
def test_accepts_each_way_to_lose_an_opponent(step, cheats, unwitnessed):
    result = verify(pack_file([CHARTER, ["step", step]]))
    assert result.ranking == ["Bob", "Ann"]
    assert (result.cheats, result.unwitnessed) == (cheats, unwitnessed)


@pytest.mark.parametrize(
    ("kind", "statements", "complaint"),
    [
        ("step", first_roll(BOB.share(value=bytes(32))), "illegal"),
        ("step", [ANN.share(), BOB.share([hash_of(ANN.share())])], "illegal"),
        ("step", [ANN.say(["move", 1])], "illegal"),
        ("step", [ANN.share()], "contributors"),
        ("step", [BOB.share(), ANN.share()], "did not see"),
        ("step", first_roll(Player(3).share()), "stranger"),
        ("step", bob_alone(), "no majority"),
        ("step", bob_alone(ANN_EXITS), "no majority"),
        ("step", bob_alone(unwitnessed=True), "leaves someone away"),
        ("step", bob_alone(ANN_EXITS, unwitnessed=True, epoch=2), "wrong proposer"),
        ("step", bob_alone(ANN_EXITS, unwitnessed=True)[:1], "not endorsed"),
        ("step", bob_alone(ANN_EXITS, proofs=[["proof", [ANN.share()]]]), "proves nothing"),
        ("step", bob_alone(ANN_EXITS, proofs=[["proof", [ANN.share()] * 2]]), "proves nothing"),
        ("end", [ANN.say(["seal"]), BOB.say(["seal"])], "before the game is over"),
    ],
)
def test_refuses_well_signed_lies(kind, statements, complaint):
    with pytest.raises(InvalidLogError, match=complaint):
        verify(pack_file([CHARTER, [kind, statements]]))


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda log: [], "no charter"),
        (lambda log: [log[0], *log[2:]], "another head"),
        (lambda log: [*log[:2], *log[1:]], "another head"),
        (lambda log: [CHARTER, *log[1:]], "another game"),
        (lambda log: [["charter", log[0][1], log[0][2][::-1]]], "false signature"),
        (lambda log: [b"\xdc\x00\x03" + msgpack.packb(log[0])[1:]], "shortest form"),
        (lambda log: [*log[:-1], ["end", []]], "too few seals"),
        (lambda log: [*log, b""], "follows the end"),
    ],
)
def test_refuses_spoilt_records(spoil, complaint):
    with pytest.raises(InvalidLogError, match=complaint):
        verify(pack_file(spoil(unpack_sample("unwitnessed.ludo"))))


def test_a_flipped_bit_never_yields_a_die():
    data = pack_file([CHARTER, ["step", first_roll(BOB.share())]])
    for offset, byte in enumerate(data):
        try:
            result = verify(data[:offset] + bytes([byte ^ 1]) + data[offset + 1 :])
        except InvalidLogError:
            continue
        assert not result.dice  # A record that claims to be longer looks like a cut file.


def test_a_cut_file_is_valid_and_unfinished():
    data = (SAMPLES / "unwitnessed.ludo").read_bytes()
    assert verify(data[:-1]) == verify(data)._replace(finished=False)

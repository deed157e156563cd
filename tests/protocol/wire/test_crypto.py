from collections import Counter
from dataclasses import replace

import pytest
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from p2pludo.protocol.log import dice
from p2pludo.protocol.wire import crypto
from p2pludo.protocol.wire.charter import Commitment
from p2pludo.protocol.wire.errors import Illegal
from tests.tables import Signers

NEUTRAL = (1).to_bytes(32, "little")
SMALL_ORDER = [
    NEUTRAL,
    bytes(32),
    bytes.fromhex("ec" + "ff" * 30 + "7f"),
    bytes.fromhex("26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05"),
    bytes.fromhex("c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac03fa"),
    bytes.fromhex("ee" + "ff" * 30 + "7f"),  # the neutral point again, not reduced
]


@pytest.mark.parametrize("key", SMALL_ORDER)
def test_a_signature_that_anyone_can_make_is_refused(key):
    def fits(message):
        try:
            Ed25519PublicKey.from_public_bytes(key).verify(
                NEUTRAL + bytes(32), crypto.labelled("x", message)
            )
        except InvalidSignature:
            return False
        return True

    messages = [bytes([n]) for n in range(64)]
    assert not any(crypto.verify(key, NEUTRAL + bytes(32), "x", m) for m in filter(fits, messages))
    assert not crypto.is_sound(key)


def test_a_charter_with_such_a_key_is_refused():
    charter = Signers(2).state.charter
    seats = (charter.seats[0], replace(charter.seats[1], key=NEUTRAL))
    players = (charter.players[0], replace(charter.players[1], key=NEUTRAL))
    with pytest.raises(Illegal, match="small order"):
        replace(charter, seats=seats, players=players).check()


def test_a_signature_holds_under_its_own_label_only():
    identity = crypto.Identity(bytes(32), bytes(32))
    signature = identity.sign("link", b"x")
    assert crypto.verify(identity.key, signature, "link", b"x")
    assert not crypto.verify(identity.key, signature, "statement", b"x")


@pytest.mark.parametrize(("faces", "bound"), [(6, 20.52), (11, 29.59)])
def test_dice_pass_a_chi_square_test(faces, bound):
    """A fair die stays below each bound 999 times in 1,000."""
    rolls = 60_000
    counts = Counter(dice.index(dice.block(bytes(32), n), faces) for n in range(rolls))
    expected = rolls / faces
    assert sum((counts[face] - expected) ** 2 / expected for face in range(faces)) < bound


@pytest.mark.parametrize("faces", range(1, 13))
def test_every_face_has_as_many_bytes(faces):
    accepted = Counter(dice.index(bytes([byte]), faces) for byte in range(dice.limit(faces)))
    assert len(accepted) == faces and len(set(accepted.values())) == 1
    assert dice.index(bytes([255, 7]), 6) == 1


SMALL_ORDER_BOX_KEYS = [
    bytes(32),
    NEUTRAL,
    bytes.fromhex("ec" + "ff" * 30 + "7f"),
    bytes.fromhex("e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800"),
    bytes.fromhex("5f9c95bca3508c24b1d0b1559c83ef5b04445cc4581c8e86d8224eddd09f1157"),
    bytes.fromhex("ed" + "ff" * 30 + "7f"),  # zero again, not reduced
    bytes(31) + b"\x80",  # and with the bit that X25519 ignores
]


@pytest.mark.parametrize("key", SMALL_ORDER_BOX_KEYS)
def test_a_box_key_that_shares_nothing_is_refused(key):
    with pytest.raises(ValueError, match="shared key"):
        crypto.shared_secret(bytes([7]) * 32, key)
    charter = Signers(2).state.charter
    weak = replace(charter.players[1], commitment=Commitment(bytes(32), key))
    with pytest.raises(Illegal, match="box key is of small order"):
        replace(charter, players=(charter.players[0], weak)).check()

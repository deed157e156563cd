"""Tells a saved game of an older protocol from a current one, and picks the code that reads it."""

from p2pludo.protocol.log.chronicle import Chronicle
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.wire.charter import VERSION, SignedCharter
from p2pludo.protocol.wire.codec import decode

# The reader of older games is imported only when one is found, so the first board need not wait.


def is_older(charter: SignedCharter) -> bool:
    return charter.version < VERSION


def read_charter(data: bytes) -> SignedCharter:
    charter: SignedCharter = decode(SignedCharter, data)
    if is_older(charter):
        from p2pludo.protocol.legacy.charter import OlderCharter

        return OlderCharter(charter.body, charter.signatures)
    return charter


def empty_log(charter: SignedCharter) -> Chronicle:
    if is_older(charter):
        from p2pludo.protocol.legacy.ledger import OlderLedger

        return OlderLedger(charter)
    return Ledger(charter)

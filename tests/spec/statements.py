"""The signed envelope around a claim, which is the same in every version."""

from collections import namedtuple

from tests.spec.encoding import (
    HASH,
    KEY,
    SIGNATURE,
    array,
    binary,
    check_signature,
    decode,
    digest,
    require,
)

Statement = namedtuple("Statement", "hash epoch head author kind fields")

STATEMENT = (binary(0, 32 * 1024), SIGNATURE)
STATEMENTS = array(STATEMENT)


def read_statement(signed, charter, claims, kinds):
    """`claims` is the shape of the version's claims. If `kinds` names any, it must be of those."""
    body, signature = signed
    game, epoch, head, author, claim = decode(body, (HASH, int, HASH, KEY, claims))
    require(game == charter.game, "a statement of another game")
    require(author in charter.players or claim[0] == "sit", "a statement by a stranger")
    require(not kinds or claim[0] in kinds, "a claim out of place")
    check_signature(author, signature, "statement", body)
    return Statement(digest("statement", body), epoch, head, author, claim[0], claim[1:])


def authors(statements):
    return [statement.author for statement in statements]

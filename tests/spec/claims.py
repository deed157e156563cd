"""The claims and records that a log of version 3 may hold."""

from collections import namedtuple

from tests.spec.encoding import HASH, KEY, array, either
from tests.spec.statements import STATEMENT, STATEMENTS, read_statement

Handover = namedtuple("Handover", "log_epoch log_length deals commitment forgot agreed")
Proposal = namedtuple(
    "Proposal", "handovers host exits leaves proofs resignations unwitnessed motion"
)
Proof = namedtuple("Proof", "statements box_secrets")

DECISIONS = ("move", "pass")
PLAY = ("deal", "confirmation", "reveal", *DECISIONS)
MOTIONS = ("take-back", "sit")

BOX_KEY = BOX_SECRET = HASH
COMMITMENT = (HASH, BOX_KEY)
MOVE = ("move", int, int)
EXITS = array((KEY, bool))
PROOFS = array(("proof", array(STATEMENT, 1, 2), array((KEY, BOX_SECRET))))
CLAIM = either(
    ("deal", array(HASH, 0, 5), COMMITMENT),
    MOVE,
    ("pass",),
    ("confirmation", int),
    ("reveal", HASH, BOX_SECRET),
    ("seal",),
    ("handover", int, int, STATEMENTS, COMMITMENT, bool, array(HASH)),
    (
        "proposal",
        STATEMENTS,
        KEY,
        EXITS,
        STATEMENTS,
        PROOFS,
        STATEMENTS,
        bool,
        either(None, STATEMENT),
    ),
    ("endorsement", HASH),
    ("resignation", int, bool),
    ("leave", bool, bool),
    ("take-back", HASH),
    ("sit", str, int, HASH, COMMITMENT),
)
RECORD = either(
    ("step", array(STATEMENT, 1, 7)),
    ("run", HASH, array(HASH), array(MOVE, 0, 16)),
    ("stand-in", HASH, MOVE),
    ("end", STATEMENTS),
)


def read_all(charter, signed, *kinds):
    """These statements, each checked together with all that it quotes."""
    return [_with_quotes(charter, read_statement(s, charter, CLAIM, kinds)) for s in signed]


def _with_quotes(charter, statement):
    if statement.kind == "handover":
        handover = Handover(*statement.fields)
        deals = read_all(charter, handover.deals, "deal")
        return statement._replace(fields=handover._replace(deals=deals))
    if statement.kind == "proposal":
        proposal = Proposal(*statement.fields)
        proposal = proposal._replace(
            handovers=read_all(charter, proposal.handovers, "handover"),
            leaves=read_all(charter, proposal.leaves, "leave"),
            proofs=[
                Proof(read_all(charter, quoted, *PLAY, "handover", "endorsement"), box_secrets)
                for _, quoted, box_secrets in proposal.proofs
            ],
            resignations=read_all(charter, proposal.resignations, "resignation"),
            motion=proposal.motion and read_all(charter, [proposal.motion], *MOTIONS)[0],
        )
        return statement._replace(fields=proposal)
    return statement

"""The versions of the protocol, and how a peer tells which of them another can play.

A game keeps the version of its charter for ever. Links, labels and the lobby's records are the same
in both versions, so a peer of the first release can sit down with newer ones. Version 2 differs
from version 1 in these places, and nowhere else:

    wire.rule_records      options are listed by name
    wire.claims            moves name their target, handovers reveal old values, and `Hurry` exists
    log.state              a pass is allowed only where a timer can run out
    log.change_steps       a leave counts as consent only if the log holds the leave's head
    log.interruptions      `log.absences` applies to a value that is missing from a roll
    table.change.recovery  a peer without a journal leaps to an epoch that was never used
    table.play.signer      each handover holds the values that its author owes
    table.play.tempo       a peer tells the others of a `skip`, with `Hurry`
    table.table            the timer stands still while the table cannot go on, and a player who
                           quits can count on the others to hurry through the bots' rolls
"""

FIRST = 1
SECOND = 2
NEWEST = SECOND

_BADGE_PREFIX = b"p2pludo"

BADGE = _BADGE_PREFIX + bytes([NEWEST])
"""Says which version this peer can play. The first release refuses any field that it does not know,
so the badge goes where that release expects random bytes: at the start of an applicant's ticket,
and among the hashes in a spectator's status."""


def shown_by(data: bytes) -> int:
    """The newest version that this peer has in common with the one that these bytes are from."""
    shown = data[len(_BADGE_PREFIX) : len(BADGE)] if data.startswith(_BADGE_PREFIX) else b""
    return max(FIRST, min(int.from_bytes(shown), NEWEST))

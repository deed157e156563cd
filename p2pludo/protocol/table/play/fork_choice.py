"""Which of two logs of one game a peer keeps.

Two honest logs can end differently. A peer that was cut off may hold a move or a change that never
reached the others, who meanwhile changed the table without it. Every peer chooses by the same
rule, so all end up with the same log. The rule, in order:

1. A finished log wins. Enough players have sealed it that no change can take its end back.
2. The higher epoch wins. Its change carries the handovers of a quorum, who no longer play in the
   lower epoch, so the other branch soon stops.
3. The longer log wins. Within one epoch only one step can follow each head, so the shorter log is
   simply behind.
4. The higher head wins. This decides only if a cheat signed two things for one step. Either branch
   would do, but the peers need the same one to agree on removing the cheat.

Whatever the rule says, a peer never drops a *settled* head: one on which all who were present have
dealt. Honest players keep every settled head (see `change.view_change`), so a better log that lacks
one was made by cheats.

An *unwitnessed* change, made without a quorum, stands outside the rule. Any single player can make
one, with as high an epoch as they like, so no player follows it who did not sign it. And those who
did sign have removed the others for good, so they never go back. A spectator or a latecomer follows
it unless they hear someone whom it removes, since otherwise it is the only game that they can see.
"""

from collections.abc import Callable, Sequence

from p2pludo.protocol.log.ledger import Entry, Ledger
from p2pludo.protocol.wire.crypto import Key


def prefers(other: Ledger, own: Ledger, common: int) -> bool:
    """Whether to give up `own` for `other`. They have their first `common` steps in common."""
    return (
        (other.finished or other.state.rank > own.state.rank)
        and common >= own.state.settled
        and not any(e.change and e.change.unwitnessed for e in own.entries[common + 1 :])
    )


def who_split_off(me: Key, steps: Sequence[Entry], is_heard: Callable[[Key], bool]) -> Key | None:
    """The proposer of an unwitnessed change in `steps` that this peer refuses, if there is one."""
    for entry in steps:
        if (change := entry.change) and change.unwitnessed and me not in change.present:
            was_player = me in entry.state.charter.keys
            if was_player or any(is_heard(exit.player) for exit in change.exits):
                return entry.statements[0].author
    return None

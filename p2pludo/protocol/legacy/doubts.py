"""What version 1 allows and later versions do not, so that `verify` can point it out."""

from itertools import pairwise

from p2pludo.protocol.events import Passed
from p2pludo.protocol.legacy import change_steps
from p2pludo.protocol.legacy.ledger import OlderLedger
from p2pludo.protocol.wire.crypto import Key


def untimed_passes(ledger: OlderLedger) -> list[str]:
    """The player's name for each pass made with no timer running. Only version 1 allows that."""
    return [
        passed.player
        for step, passed in ledger.happenings(Passed)
        if passed.reason == "timeout" and not ledger.entries[step - 1].state.is_timed
    ]


def stray_leaves(ledger: OlderLedger) -> list[tuple[int, tuple[Key, ...]]]:
    """Each change that needed a leave signed outside this log: its step, and who signed those."""
    found = []
    for earlier, entry in pairwise(ledger.entries):
        if (change := entry.change) and change.leaves:
            history = ledger.branch(earlier.state.length).at
            if change_steps.rests_on_stray_leave(history, earlier.state, change):
                authors = (leave.author for leave in change.leaves if not history(leave.head))
                found.append((entry.state.length, tuple(authors)))
    return found

"""Counts what storms reach. A promise that held on a path that no storm took was not tested."""

from collections import Counter
from itertools import pairwise

from p2pludo.protocol import events
from p2pludo.protocol.log import change_steps
from p2pludo.protocol.wire.claims import Handover
from p2pludo.protocol.wire.steps import Run
from p2pludo.rules import YARD

KINDS = (
    "captures",
    "pieces that enter",
    "penalties",
    "bots' rolls",
    "time-outs",
    "rewinds",
    "ends that a fault disturbed",
    "players set away",
    "players who return",
    "new hosts",
    "moves by a stand-in",
    "take-backs",
    "latecomers seated",
    "seats given back",
    "motions that failed",
    "draws begun again",
    "dealt draws begun again",
    "deals recorded in a change",
    "changes during a dealt draw",
    "values of away dealers",
    "handovers marked forgot",
    "false boxes proved",
    "confirmations gone back on",
    "draws that cheats worked out",
    "second dice, for a proof or a majority",
    "long standstills",
    "games with further options",
    "games of teams",
    "exits: resigned",
    "exits: kicked",
    "exits: cheated",
    "exits: unreachable",
    "exits: left when out of the race",
    "exits: a bot takes the seat",
)

RARE = (
    "long standstills",
    "false boxes proved",
    "confirmations gone back on",
    "dealt draws begun again",
)
"""Hardly one storm in a hundred has these, so only a sweep of `ENOUGH_FOR_RARE` seeds must."""
ENOUGH_FOR_RARE = 1000


def census(storm):
    """What happened by one honest peer's log, and how often any of them rewound.

    That is an unwitnessed log if there is one, since those are rare, and otherwise the longest.
    """
    honest = [peer for peer in storm.world if peer.honest and peer.table]
    counts = Counter(rewinds=sum(len(peer.saw(events.Rewound)) for peer in honest))
    ledger = max(honest, key=lambda peer: (peer.state.unwitnessed, peer.state.length)).table.ledger
    state = ledger.state
    counts["motions that failed"] += any(peer.saw(events.Declined) for peer in honest)
    counts["long standstills"] += storm.calm.longest_standstill >= 240
    counts["games with further options"] += not state.game.rules.is_basic
    counts["games of teams"] += state.game.rules.teams
    if ledger.finished and (
        state.head != state.deciding_head or len(ledger.seals) < len(state.seating.present)
    ):
        counts["ends that a fault disturbed"] += 1
    for before, position in pairwise(ledger.positions):
        for event in position.events:
            counts.update(_kinds(event, before.state))
    for before, entry in pairwise(ledger.entries):
        counts.update(_of_step(before.state, entry))
    for restart in ledger.restarts():
        counts["dealt draws begun again" if restart.was_dealt else "draws begun again"] += 1
    counts["draws that cheats worked out"] += len(storm.world.promises.onlooker.foreseen)
    counts["second dice, for a proof or a majority"] += len(storm.world.promises.second_dice)
    return counts


def _of_step(before, entry):
    if isinstance(entry.step, Run) and not set(before.draw.dealers) <= set(before.seating.present):
        yield "values of away dealers"
    if change := entry.change:
        yield from ["changes during a dealt draw"] * bool(before.dealt)
        yield from ["deals recorded in a change"] * bool(change_steps.recorded(before, change))
        yield from ("handovers marked forgot" for each in change.handovers if each.claim.forgot)
        for proof in change.proofs:
            yield from ["false boxes proved"] * bool(proof.openers)
            if proof.is_conflict and any(isinstance(s.claim, Handover) for s in proof.quoted):
                yield "confirmations gone back on"


def _kinds(event, before):
    match event:
        case events.Moved(stand_in=True):
            return ["moves by a stand-in"]
        case events.Moved(move=move, captured=captured):
            return ["captures"] * bool(captured) + ["pieces that enter"] * (move.source == YARD)
        case events.Penalised():
            return ["penalties"]
        case events.Rolled() if before.seat.bot:
            return ["bots' rolls"]
        case events.Passed(reason="timeout"):
            return ["time-outs"]
        case events.Away():
            return ["players set away"]
        case events.Undone():
            return ["take-backs"]
        case events.Seated(is_back=is_back):
            return ["seats given back" if is_back else "latecomers seated"]
        case events.Back():
            return ["players who return"]
        case events.NewHost():
            return ["new hosts"]
        case events.Removed(reason=reason, to_bot=to_bot):
            return [f"exits: {reason}"] + ["exits: a bot takes the seat"] * to_bot
        case events.Left():
            return ["exits: left when out of the race"]
    return []

"""Counts what storms reach. A promise that held on a path that no storm took was not tested."""

from collections import Counter
from itertools import pairwise

from p2pludo.protocol import events
from p2pludo.protocol.wire.claims import Proposal
from p2pludo.rules import YARD

KINDS = (
    "captures",
    "pieces that enter",
    "penalties",
    "penalties in a table change",
    "bots' rolls",
    "time-outs",
    "rewinds",
    "ends that a fault disturbed",
    "players set away",
    "players who return",
    "new hosts",
    "rolls forfeited",
    "rolls redrawn",
    "rolls reduced",
    "rolls spoiled",
    "rolls held for a bot",
    "dice held for a person",
    "held dice played",
    "turns sat out",
    "long standstills",
    "games of version 1",
    "games of version 2",
    "games with further options",
    "games of teams",
    "exits: resigned",
    "exits: kicked",
    "exits: cheated",
    "exits: unreachable",
    "exits: left when out of the race",
    "exits: a bot takes the seat",
)

RARE = ("long standstills",)
"""Hardly one storm in a hundred has one, so only a sweep of `ENOUGH_FOR_RARE` seeds must."""
ENOUGH_FOR_RARE = 200


def census(storm):
    """What happened by one honest peer's log, and how often any of them rewound.

    That is an unwitnessed log if there is one, since those are rare, and otherwise the longest.
    """
    honest = [peer for peer in storm.world if peer.honest and peer.table]
    counts = Counter(rewinds=sum(len(peer.saw(events.Rewound)) for peer in honest))
    ledger = max(honest, key=lambda peer: (peer.state.unwitnessed, peer.state.length)).table.ledger
    state = ledger.state
    counts["long standstills"] += storm.calm.longest_standstill >= 240
    counts[f"games of version {state.charter.version}"] += 1
    counts["games with further options"] += not state.game.rules.is_basic
    counts["games of teams"] += state.game.rules.teams
    if ledger.finished and (
        state.head != state.deciding_head or len(ledger.seals) < len(state.seating.present)
    ):
        counts["ends that a fault disturbed"] += 1
    for before, entry in pairwise(ledger.entries):
        for event in entry.events:
            counts.update(_kinds(event, before.state, isinstance(entry.step[0].claim, Proposal)))
    return counts


def _kinds(event, before, in_a_change):
    match event:
        case events.Moved(move=move, captured=captured):
            return ["captures"] * bool(captured) + ["pieces that enter"] * (move.source == YARD)
        case events.Penalised():
            return ["penalties in a table change" if in_a_change else "penalties"]
        case events.Rolled() if before.seat.bot:
            return ["bots' rolls"]
        case events.Passed(reason="timeout"):
            return ["time-outs"]
        case events.Away():
            return ["players set away"]
        case events.Back():
            return ["players who return"]
        case events.NewHost():
            return ["new hosts"]
        case events.RollDisturbed(how=how):
            return [f"rolls {how}"]
        case events.RollSpoiled():
            return ["rolls spoiled"]
        case events.RollHeld():
            return ["rolls held for a bot" if before.seat.bot else "dice held for a person"]
        case events.HoldEnded(played=True):
            return ["held dice played"]
        case events.Passed(cause="owed"):
            return ["turns sat out"]
        case events.Removed(reason=reason, to_bot=to_bot):
            return [f"exits: {reason}"] + ["exits: a bot takes the seat"] * to_bot
        case events.Left():
            return ["exits: left when out of the race"]
    return []

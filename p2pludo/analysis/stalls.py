"""Each time that a player dropped out of a roll, in a log of version 1 or 2.

In those versions such a stall could change a die, so this module finds what the die would have
been, and whom the change helped. A broken link explains any one stall. Only many, or one that was
worth a lot, point to a cheat.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from p2pludo.analysis.luck import best_move_for
from p2pludo.bots.evaluation import CERTAIN, chances
from p2pludo.protocol.events import Rolled
from p2pludo.protocol.legacy import absences, dice, interruptions
from p2pludo.protocol.legacy.claims import Proposal, Share
from p2pludo.protocol.legacy.events import RollDisturbed, RollHeld, RollSpoiled
from p2pludo.protocol.legacy.ledger import Entry, OlderLedger
from p2pludo.protocol.legacy.state import State
from p2pludo.protocol.log.chronicle import Chronicle
from p2pludo.protocol.wire.charter import Seat
from p2pludo.protocol.wire.crypto import Hash, Key

OFTEN = 3
"""So many stalls of one player deserve a look."""

MUCH = 5
"""So does one seat gaining so many points of winning chance from one player's stalls."""

Outcome = Literal["forfeited", "held", "spoiled", "reduced", "redrawn"]


class Stall(NamedTuple):
    step: int  # of the change
    number: int  # of the roll
    players: tuple[Key, ...]  # who dropped out
    seat: Seat  # whose roll it was
    outcome: Outcome
    would_have_been: int | None  # None while a value is not revealed
    instead: int | None  # the die that the seat got, if it did not lose the turn
    helped: str | None = None  # the seat whose chance of winning rose the most
    points: int = 0  # by how much, in hundredths


def find(ledger: Chronicle) -> list[Stall]:
    if not isinstance(ledger, OlderLedger):
        return []
    values = _revealed(ledger)
    dice_rolled = {rolled.number: rolled for _step, rolled in ledger.happenings(Rolled)}
    found = []
    for earlier, entry in pairwise(ledger.entries):
        before = earlier.state
        if entry.change and (players := _dropped_out(ledger, before, entry.state, entry.change)):
            outcome = _outcome(entry, before)
            offset = {"reduced": 0, "redrawn": 1}.get(outcome)
            rolled = None if offset is None else dice_rolled.get(before.number + offset)
            instead = rolled.die if rolled and rolled.player == before.seat.name else None
            would = _die_of(before, values)
            stall = Stall(
                entry.state.length, before.number, players, before.seat, outcome, would, instead
            )
            found.append(_weighed(stall, before))
    return found


def suspects(stalls: list[Stall]) -> list[Key]:
    """Whose stalls were so many, or worth so much, that people should look at them."""
    counts = Counter(key for stall in stalls for key in stall.players)
    gifts: Counter[tuple[Key, str | None]] = Counter()
    for stall in stalls:
        gifts.update({(key, stall.helped): stall.points for key in stall.players})
    generous = {key for (key, _seat), points in gifts.items() if points >= MUCH}
    return [key for key, count in counts.items() if count >= OFTEN or key in generous]


def _dropped_out(
    ledger: OlderLedger, before: State, after: State, change: Proposal
) -> tuple[Key, ...]:
    """The roller if it was set away, or else all who went without revealing their values."""
    seat, gone = before.seat, set(before.seating.present) - set(change.present)
    if not before.actor or after.game.over or seat not in after.seating.seats:
        return ()
    if seat.key in gone:
        return after.seating.among([seat.key] if seat.key else [])
    if not before.roll or seat.colour not in after.game.seats_racing:
        return ()
    missing = (before.roll.counted & gone) - interruptions.recorded(
        ledger.at, before, change
    ).keys()
    return before.seating.among(missing)


def _outcome(entry: Entry, before: State) -> Outcome:
    for event in entry.events:
        match event:
            case RollDisturbed(how=how):
                return how
            case RollSpoiled():
                return "spoiled"
            case RollHeld() if before.seat.bot:
                return "held"
    return "forfeited"


def _revealed(ledger: OlderLedger) -> dict[Hash, Hash]:
    """The values in the changes and the steps after them, by the commitments that they open."""
    values: dict[Hash, Hash] = {}
    for entry, following in pairwise([*ledger.entries, None]):
        if entry and entry.change:
            for handover in entry.change.handovers:
                values |= absences.opened_by(handover)
            values.update(_opened_by_shares(entry.change, following))
    return values


def _opened_by_shares(change: Proposal, following: Entry | None) -> Iterator[tuple[Hash, Hash]]:
    quoted = (share for handover in change.handovers for share in handover.claim.shares)
    for statement in (*quoted, *(following.step if following else ())):
        if isinstance(share := statement.claim, Share):
            yield dice.commit(statement.author, share.value), share.value


def _die_of(before: State, values: dict[Hash, Hash]) -> int | None:
    roll = before.roll
    if roll is None or roll.held_die:
        return roll.held_die if roll else before.game.die
    wanted = [roll.commitments[key].digest for key in before.charter.keys if key in roll.counted]
    if not values.keys() >= set(wanted):
        return None
    return dice.roll(before.id, before.number, map(values.__getitem__, wanted), before.bag)[0]


def _weighed(stall: Stall, before: State) -> Stall:
    """Compare the best move with the die that would have been to what the seat got instead."""
    lost_turn = stall.outcome in ("forfeited", "held", "spoiled")
    if before.roll_off or not stall.would_have_been or not (lost_turn or stall.instead):
        return stall
    game = before.game._replace(die=0, moves=())
    would = best_move_for(game, stall.would_have_been)[1]
    got = (
        best_move_for(game, stall.instead)[1] if stall.instead else chances(before.game.pass_turn())
    )
    side = max(would, key=lambda side: got[side] - would[side])
    points = round(100 * (got[side] - would[side]) / CERTAIN)
    return stall._replace(helped=before.seating.seat(side).name, points=points) if points else stall

"""What a table change does to the roll or the move that was due."""

from typing import Literal

from p2pludo.protocol.events import Event
from p2pludo.protocol.legacy import absences, play_steps, proofs
from p2pludo.protocol.legacy.claims import Proposal
from p2pludo.protocol.legacy.dice import OpenRoll
from p2pludo.protocol.legacy.events import RollDisturbed, Skipped
from p2pludo.protocol.legacy.proofs import History
from p2pludo.protocol.legacy.state import State
from p2pludo.protocol.wire.charter import Seat
from p2pludo.protocol.wire.crypto import Hash, Key

_Fate = absences.Fate | Literal["undisturbed", "forfeited"]


def resume(
    history: History, before: State, after: State, change: Proposal, events: list[Event]
) -> State:
    """The state in which play goes on. `after` has the new seating, and the turn as it was."""
    if after.game.over:
        return play_steps.proceed(after, events)
    seat = before.seat
    fate: _Fate = "undisturbed"
    if before.roll:
        roll = before.roll._replace(recorded=recorded(history, before, change))
        after, fate = _fate(after, seat, roll, change, events)
        _tell(before, fate, roll.counted - _remaining(roll, change), events)
        if fate in ("undisturbed", "reduced"):
            kept = {k: c for k, c in roll.commitments.items() if k in _remaining(roll, change)}
            return after._replace(roll=roll._replace(commitments=kept))
    elif before.game.moves and after.game.moves and _keeps_die(after, seat):
        after = absences.hold_own_die(after, seat, events)

    if before.roll or (before.game.moves and not after.game.moves):
        after = after._replace(number=after.number + 1)  # the roll has ended without its move
    # The turn has moved on if this seat left the board, or the piece that it could only capture.
    has_turn = before.actor and not before.roll_off and after.game.turn == before.game.turn
    if has_turn and (fate == "spoiled" or not _still_plays(after, seat)):
        events.append(_lost_turn(after, seat, fate))
        after = play_steps.pass_turn(after, events)
    return play_steps.proceed(after, events)


def recorded(history: History, before: State, change: Proposal) -> dict[Key, Hash]:
    """The values that are already out. They stay in the roll, even if their authors are now away.

    Otherwise a player could reveal, and then change the die by dropping out.
    """
    shares = [
        share
        for handover in change.handovers
        for share in handover.claim.shares
        if (share.epoch, share.head) == (before.epoch, before.head)
        and not proofs.is_illegal(history, share)
    ]
    return play_steps.revealed(before, shares)


def _remaining(roll: OpenRoll, change: Proposal) -> set[Key]:
    return roll.commitments.keys() & {*change.present, *roll.recorded}


def _fate(
    after: State, seat: Seat, roll: OpenRoll, change: Proposal, events: list[Event]
) -> tuple[State, _Fate]:
    # A cheat who forked the log may have seen this die, so nothing is kept of the roll.
    forked = change.proves_fork
    if not _still_plays(after, seat):
        if _keeps_die(after, seat) and not forked:
            after = absences.hold_own_roll(after, seat, roll, events)
        return after, "forfeited"
    if forked or not roll.commitments.keys() & set(change.present):
        return after, "redrawn"
    if roll.counted <= _remaining(roll, change):
        return after, "undisturbed"
    if after.charter.version == 1:
        return after, "reduced"
    return absences.leave_short(after, seat, roll, events)


def _tell(before: State, fate: _Fate, missing: set[Key], events: list[Event]) -> None:
    if fate == "reduced":
        events.append(RollDisturbed(before.number, fate, before.names(missing)))
    elif fate == "forfeited" or fate == "redrawn":
        events.append(RollDisturbed(before.number, fate, (before.seat.name,)))


def _lost_turn(after: State, seat: Seat, fate: _Fate) -> Skipped:
    if fate == "spoiled":
        return Skipped(seat.name, fate)
    return Skipped(seat.name, None if seat in after.seating.seats else "replaced")


def _still_plays(state: State, seat: Seat) -> bool:
    return _is_in_race(state, seat) and state.seating.can_play(seat)


def _keeps_die(state: State, seat: Seat) -> bool:
    """Whether the seat's player is only away, at a table that holds their die for them."""
    is_away = _is_in_race(state, seat) and not state.seating.can_play(seat)
    return is_away and state.charter.version != 1


def _is_in_race(state: State, seat: Seat) -> bool:
    return seat in state.seating.seats and seat.colour in state.game.seats_racing

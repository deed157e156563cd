"""What it costs to drop out of a roll, so that doing it on purpose does not pay.

Whoever reveals last can work out the die, and then go silent. So can an accomplice of theirs.
Nobody can tell that from a broken link. Version 1 lets the roll go on without the missing value,
which gives another die, and so a pick between two. Version 2 has these rules instead:

A bot's roll is *held*. The bot is skipped until the missing value is revealed, and then plays that
very die. Skipping a rival is worth something too, so the absentee sits out as many turns as the bot
did. After `LONGEST_WAIT` turns the bot rolls afresh.

A person who drops out of their own turn loses it, and their die is held too. So going away is no
way to be rid of a bad die.

A person's roll goes on without another's value once. The second time it is *spoiled*: the roller
loses the turn, since a second pick must not pay, and so does the absentee, since making a rival
lose a turn must not pay either.

After two misses on one seat's rolls, a player's value is *ignored* in that seat's later rolls.
Their absence then changes nothing, so nobody can hold a rival back for a whole game. If too few
values would be left, it is still needed, and a roll that lacks it is drawn again. That is no pick,
for a bot's roll is ended by whoever has missed it least, and so the absentee has not seen the die.

Every value that a roll had to do without is revealed in its author's next handover. So an absentee
cannot return without it, and the log shows the die that would have been.
"""

from collections.abc import Collection, Iterable
from typing import Literal

from p2pludo.protocol.events import Event
from p2pludo.protocol.legacy import dice
from p2pludo.protocol.legacy.arrears import HeldRoll
from p2pludo.protocol.legacy.claims import Handover, Handover2
from p2pludo.protocol.legacy.dice import OpenRoll
from p2pludo.protocol.legacy.events import HoldEnded, RollHeld, RollSpoiled, Skipped
from p2pludo.protocol.legacy.state import State
from p2pludo.protocol.wire.charter import Seat
from p2pludo.protocol.wire.crypto import Hash, Key
from p2pludo.protocol.wire.statement import Statement

LONGEST_WAIT = 5
"""The most turns that a bot loses for one held roll. It is also the price of a second die."""

_MISSES_TO_BE_IGNORED = 2
_FEWEST_VALUES = 2  # in a die, since one player alone could choose it

Fate = Literal["reduced", "redrawn", "held", "spoiled"]


# In a table change.


def opened_by(handover: Statement[Handover]) -> dict[Hash, Hash]:
    """The values that a handover reveals, by the commitments that they open."""
    values = handover.claim.values if isinstance(handover.claim, Handover2) else ()
    return {dice.commit(handover.author, value): value for value in values}


def pays_values(state: State, handover: Statement[Handover]) -> bool:
    """Whether a handover reveals all that its author owes."""
    owed = state.arrears.values.get(handover.author, ())
    return {commitment.digest for commitment in owed} <= opened_by(handover).keys()


def take_values(state: State, handovers: Iterable[Statement[Handover]]) -> State:
    """Note what the handovers reveal, and draw each held die whose values are now all known."""
    opened = {handover.author: opened_by(handover) for handover in handovers}
    for colour, held in state.arrears.held.items():
        if paying := held.missing & opened.keys():
            values = {key: opened[key][held.roll.commitments[key].digest] for key in paying}
            roll = held.roll._replace(recorded={**held.roll.recorded, **values})
            state = _with_held(state, colour, held._replace(roll=roll))
    still_owed = {key: owed for key, owed in state.arrears.values.items() if key not in opened}
    return state._replace(arrears=state.arrears._replace(values=still_owed))


def hold_own_roll(state: State, seat: Seat, roll: OpenRoll, events: list[Event]) -> State:
    """The seat's player was set away during its roll."""
    state = _owe_values(state, roll, roll.unrevealed)
    if state.roll_off:
        return state
    events.append(RollHeld(state.number, seat.name, (seat.name,)))
    return state if roll.held_die else _hold(state, seat, roll)


def hold_own_die(state: State, seat: Seat, events: list[Event]) -> State:
    """The seat's player was set away with its die showing."""
    events.append(RollHeld(state.number, seat.name, (seat.name,)))
    return _hold(state, seat, OpenRoll({}, {}), state.game.die)


def leave_short(
    state: State, seat: Seat, roll: OpenRoll, events: list[Event]
) -> tuple[State, Fate]:
    """What becomes of a seat's roll if others who have a value in it are no longer present.

    One who has left the table for good can be charged nothing, and will never reveal.
    """
    unrevealed = roll.unrevealed
    missing = unrevealed - set(state.seating.present)
    absent = state.seating.among(missing)
    misses = {key: state.arrears.misses.get((key, seat.colour), 0) for key in absent}
    repeaters = [key for key in absent if misses[key]]
    state = _count_misses(state, seat, absent)

    fate: Fate
    if absent and min(misses.values()) >= _MISSES_TO_BE_IGNORED:
        fate = "redrawn"
    elif seat.bot and absent and state.roll_off:
        state, fate = _owe_turns(state, absent, LONGEST_WAIT), "redrawn"
    elif seat.bot and absent:
        events.append(RollHeld(state.number, seat.name, state.names(absent)))
        state, fate = _hold(state, seat, roll), "held"
    elif repeaters and not state.roll_off:
        events.append(RollSpoiled(state.number, seat.name, state.names(repeaters)))
        state, fate = _owe_turns(state, repeaters, 1), "spoiled"
    elif not repeaters and len(roll.counted - missing) >= _FEWEST_VALUES:
        return _owe_values(state, roll, absent), "reduced"
    else:
        fate = "redrawn"
    return _owe_values(state, roll, unrevealed if absent else ()), fate


# When a seat's turn comes.


def end_futile_hold(state: State, events: list[Event]) -> State:
    """Let the seat whose turn it is roll afresh, if its held die is no longer worth waiting for."""
    seat = state.seat
    if not (_waits(state, seat) and state.seating.can_play(seat)):
        return state
    held = state.arrears.held[seat.colour]
    if seat.key:  # or else two players could be rid of any number of dice between them
        state = _count_misses(state, seat, state.seating.among(held.missing))
    elif held.missing <= set(state.seating.members) and held.skips < LONGEST_WAIT:
        racing = map(state.seating.seat, state.game.seats_racing)
        if any(state.seating.can_play(other) and not _waits(state, other) for other in racing):
            return state
        state = _owe_turns(state, _absentees(state, held), LONGEST_WAIT - held.skips)
    return end_hold(state, events)


def end_hold(state: State, events: list[Event]) -> State:
    seat, held = state.seat, dict(state.arrears.held)
    ended = held.pop(seat.colour)
    events.append(HoldEnded(ended.number, seat.name, played=bool(ended.die)))
    return state._replace(arrears=state.arrears._replace(held=held))


def skip(state: State) -> Skipped | None:
    """Why the seat whose turn it is must be skipped, if it must."""
    seat = state.seat
    if not state.seating.can_play(seat):
        return Skipped(seat.name, bars=state.blocks)
    if _waits(state, seat):
        return Skipped(seat.name, "held")
    if seat.colour in state.arrears.turns and (seat.key or state.game.rules.teams):
        return Skipped(seat.name, "owed")
    return None


def count_skip(state: State) -> State:
    """Charge a waiting bot's lost turn to the absentees. Any other skip pays off an owed turn."""
    seat, arrears = state.seat, state.arrears
    if seat.bot and _waits(state, seat):
        held = arrears.held[seat.colour]
        state = _with_held(state, seat.colour, held._replace(skips=held.skips + 1))
        return _owe_turns(state, _absentees(state, held), 1)
    left = {colour: n - (colour == seat.colour) for colour, n in arrears.turns.items()}
    return state._replace(arrears=arrears._replace(turns={c: n for c, n in left.items() if n}))


def open_roll(state: State) -> OpenRoll:
    """The next roll, with the standing commitments of all who are present."""
    commitments, arrears = state.commitments, state.arrears
    if not arrears.held and not arrears.misses:
        return OpenRoll(commitments, {})
    colour = state.seat.colour
    if held := arrears.held.get(colour):
        return OpenRoll(commitments, {}, frozenset(commitments), held.die)
    misses = {key: arrears.misses.get((key, colour), 0) for key in state.seating.present}
    worst = sorted(misses, key=lambda key: -misses[key])[:-_FEWEST_VALUES]
    return OpenRoll(
        commitments, {}, frozenset(k for k in worst if misses[k] >= _MISSES_TO_BE_IGNORED)
    )


def _waits(state: State, seat: Seat) -> bool:
    held = state.arrears.held.get(seat.colour)
    return held is not None and not held.die


def _absentees(state: State, held: HeldRoll) -> set[Key]:
    """Those present are not to blame. They reveal in the change that brings the others back."""
    return held.missing - set(state.seating.present)


def _hold(state: State, seat: Seat, roll: OpenRoll, die: int = 0) -> State:
    return _with_held(state, seat.colour, HeldRoll(state.number, roll, die, sixes=state.game.sixes))


def _with_held(state: State, colour: int, held: HeldRoll) -> State:
    if not held.die and not held.missing:
        values = [held.roll.recorded[key] for key in state.charter.keys if key in held.roll.counted]
        die, bag = dice.roll(state.id, held.number, values, state.bags[colour])
        state, held = state.with_bag(colour, bag), held._replace(die=die)
    return state._replace(arrears=state.arrears._replace(held={**state.arrears.held, colour: held}))


def _owe_values(state: State, roll: OpenRoll, keys: Iterable[Key]) -> State:
    owed = state.arrears.values
    more = {key: (*owed.get(key, ()), roll.commitments[key]) for key in state.seating.among(keys)}
    return state._replace(arrears=state.arrears._replace(values={**owed, **more}))


def _owe_turns(state: State, keys: Collection[Key], count: int) -> State:
    owed = state.arrears.turns
    more = {colour: owed.get(colour, 0) + count for colour in _payers(state, keys)}
    return state._replace(arrears=state.arrears._replace(turns={**owed, **more}))


def _payers(state: State, keys: Collection[Key]) -> list[int]:
    """The seats that sit out for these players.

    Under `teams` a player who is home, or has left the seat to a bot, can still win. So the price
    falls on whoever races for them.
    """
    game = state.game
    if not game.rules.teams:
        return [seat.colour for seat in state.seating.seats if seat.key in keys]
    own = [seat.colour for seat in state.charter.seats if seat.key in keys]
    home = {game.side(colour) for colour in own if game.is_home(colour)}
    return [colour for colour in game.seats_racing if colour in own or game.side(colour) in home]


def _count_misses(state: State, seat: Seat, keys: Iterable[Key]) -> State:
    misses = state.arrears.misses
    more = {(key, seat.colour): misses.get((key, seat.colour), 0) + 1 for key in keys}
    return state._replace(arrears=state.arrears._replace(misses={**misses, **more}))

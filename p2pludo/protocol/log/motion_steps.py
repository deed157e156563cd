"""Checks a *motion*, and works out what it does: a choice is taken back, or a bot's seat is taken.

A change carries a motion out only if every member's handover agrees to it. A take-back gives new
dice, and a newcomer could be a cheat's second key, so a majority is not enough for either.
"""

from dataclasses import replace

from p2pludo.protocol.events import Event, Seated, Undone
from p2pludo.protocol.log.draws import DatedCommitment
from p2pludo.protocol.log.proofs import History
from p2pludo.protocol.log.state import State
from p2pludo.protocol.wire import crypto
from p2pludo.protocol.wire.charter import Player, Seat
from p2pludo.protocol.wire.claims import Motion, Proposal, Sit, TakeBack
from p2pludo.protocol.wire.crypto import Key
from p2pludo.protocol.wire.errors import Illegal
from p2pludo.protocol.wire.statement import Statement


def last_choice_of(history: History, state: State, player: Key) -> State | None:
    """The state at which a player's latest choice was due, if that can still be taken back."""
    due: State | None = None if state.game.over else state
    while due and due.last_choice:
        due = history(due.last_choice)
        if due and due.chooser == player:
            return due
    return None


def open_seats(state: State, player: Key) -> list[Seat]:
    """The bots' seats that a player may take. One that a member gave up is kept for that member."""
    others = set(state.seating.members) - {player}
    return [
        seat
        for seat, original in zip(state.seating.seats, state.charter.seats, strict=True)
        if seat.bot
        and seat.colour in state.game.seats_racing
        and original.key not in others
        and player not in state.cheats
    ]


def is_in_order(history: History, state: State, motion: Statement[Motion]) -> bool:
    """Whether a motion's own conditions hold at this state.

    It may still have to wait, for a dealt draw to be played or for `has_room_for`.
    """
    author, claim = motion.author, motion.claim
    if isinstance(claim, TakeBack):
        due = last_choice_of(history, state, author)
        return due is not None and due.head == motion.head
    asked_at = history(motion.head)
    return (
        asked_at is not None
        # The author has taken no seat since asking, so one request cannot be used twice.
        and asked_at.seated_in.get(author) == state.seated_in.get(author)
        and any(seat.colour == claim.colour for seat in open_seats(state, author))
        and all(s.name != claim.name for s in state.seating.seats if s.colour != claim.colour)
        and crypto.is_sound(author)
        and crypto.is_sound_box_key(claim.commitment.box_key)
    )


def has_room_for(state: State, motion: Statement[Motion]) -> bool:
    """Whether the asker may become a member now. Members come one at a time: see `Seating`."""
    return motion.author in state.seating.members or state.seating.is_settled


def check(history: History, state: State, change: Proposal) -> None:
    """Raise `Illegal` unless a change may carry out its motion."""
    motion = change.motion
    assert motion
    is_unanimous = change.present == state.seating.members and all(
        motion.digest in handover.claim.agreed for handover in change.handovers
    )
    if not is_unanimous:
        raise Illegal("the change needs a yes from everyone at the table")
    if state.dealt:
        raise Illegal("the change takes away dice that have been dealt")
    is_alone = not (change.vacates_seats or change.unwitnessed)
    if not (is_alone and is_in_order(history, state, motion) and has_room_for(state, motion)):
        raise Illegal("the change takes a choice back or gives a seat where it may not")


def apply(history: History, state: State, motion: Statement[Motion], events: list[Event]) -> State:
    """Carry a motion out, on the state that the rest of its change has made."""
    if isinstance(motion.claim, Sit):
        return _seat(state, motion.author, motion.claim, events)
    due = history(motion.head)
    assert due
    events.append(Undone(due.seat.name, due.number, due.game))
    return state._replace(
        game=due.game,
        bags=due.bags,
        last_choice=due.last_choice,
        kept_roll=due.number,
        take_backs=state.take_backs + 1,
        run_began=state.position,  # so that no screen lingers over what is taken back
    )


def _seat(state: State, key: Key, sit: Sit, events: list[Event]) -> State:
    """Give a bot's seat to a player, and amend the charter to say so."""
    seating, charter, seat = state.seating, state.charter, Seat(sit.name, sit.colour, key)
    events.append(Seated(sit.name, seating.seat(sit.colour).name, is_back=seat in charter.seats))
    displaced = (s for s in charter.seats if s.colour == sit.colour and s.key)
    former = (s for s in (*state.former_seats, *displaced) if (s.key, s.name) != (key, sit.name))
    state = state._replace(
        charter=replace(charter, seats=_with_seat(seat, charter.seats)),
        seating=seating._replace(seats=_with_seat(seat, seating.seats)),
        former_seats=tuple(former),
        seated_in={**state.seated_in, key: state.epoch},
        last_choice=None,
    )
    if key in seating.members:
        return state
    return _admit(state, Player(key, sit.nonce, sit.commitment))


def _admit(state: State, player: Player) -> State:
    """Make a player a present member, and the newcomer."""
    key = player.key
    players = {each.key: each for each in state.charter.players} | {key: player}
    members = tuple(each for each in players if each == key or each in state.seating.members)
    return state._replace(
        charter=replace(state.charter, players=tuple(players.values())),
        seating=state.seating._replace(
            present=members, members=members, counted=members, newcomer=key
        ),
        commitments={**state.commitments, key: DatedCommitment.of(player.commitment, 0, 0)},
        timed_out=state.timed_out - {key},
    )


def _with_seat(seat: Seat, seats: tuple[Seat, ...]) -> tuple[Seat, ...]:
    return tuple(seat if other.colour == seat.colour else other for other in seats)

"""Checks the steps of normal play, and works out what follows them.

Play goes round three kinds of step: the deals of a draw, the run of rolls that its values give, and
the choice at which that run ends. A player signs a choice, or a bot stands in for one who is away.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from p2pludo import bots
from p2pludo.protocol.events import Event, Moved, Rolled
from p2pludo.protocol.log import dice, turns
from p2pludo.protocol.log.chronicle import Position
from p2pludo.protocol.log.draws import DatedCommitment, Draw
from p2pludo.protocol.log.seating import Seating
from p2pludo.protocol.log.state import State
from p2pludo.protocol.wire import crypto
from p2pludo.protocol.wire.charter import Charter
from p2pludo.protocol.wire.claims import Confirmation, Deal, Pass, Play, Reveal
from p2pludo.protocol.wire.crypto import Hash
from p2pludo.protocol.wire.errors import Illegal
from p2pludo.protocol.wire.statement import Statement
from p2pludo.protocol.wire.steps import LONGEST_RUN, Run, StandIn
from p2pludo.rules import Bag, Game, Move

STAND_IN = "normal"
"""The level of the bot that chooses for a player who is away."""


def first_position(game_id: Hash, charter: Charter) -> Position:
    start, game = charter.start, charter.opening()
    full = Bag.full(game.rules)
    bags = (full,) * game.board.colours
    if start:
        game = start.placement.game(game.rules)
        bags = tuple(full._replace(faces=faces) for faces in start.bags)
    state = State(
        id=game_id,
        charter=charter,
        head=game_id,
        game=game,
        seating=Seating(charter.seats, charter.host, charter.keys, charter.keys, charter.keys),
        roll_off=dict.fromkeys(game.seats_racing if not start or start.roll_off else (), 0),
        bags=bags,
        commitments={p.key: DatedCommitment.of(p.commitment, 0, 0) for p in charter.players},
        rolls=int(bool(game.die)),
        unwitnessed=bool(start and start.purpose == "unwitnessed"),
        deciding_head=game_id if game.over else None,
    )
    events: list[Event] = []
    if game.die:  # the start shows a die; with just one possible face, it counts as nobody's luck
        before = game._replace(die=0, moves=())
        events.append(Rolled(1, state.seat.name, game.die, before, faces=(game.die,)))
    state = open_draw(turns.advance_roll_off(state, events))
    return Position(state, tuple(events))


def open_draw(state: State) -> State:
    """Open the next draw, if a roll is due and has none."""
    if state.draw or state.game.moves or state.game.over:
        return state
    number, seating = state.draws + 1, state.seating
    commitments = {key: state.commitments[key] for key in seating.members}
    draw = Draw(state.id, number, commitments, seating.present, owing=seating.present)
    return state._replace(draw=draw, draws=number)


def check_act(state: State, act: Statement[Any]) -> None:
    """Raise `Illegal` unless the author may make this statement at this state's head."""
    author, draw = act.author, state.draw
    is_present = author in state.seating.present
    match act.claim:
        case Deal(boxes, commitment) if draw and author in draw.owing:
            has_all_boxes = len(boxes) == len(draw.groups(author))
            if not (has_all_boxes and crypto.is_sound_box_key(commitment.box_key)):
                raise Illegal("{name}'s deal is faulty", name=state.name(author))
        case Confirmation(length) if state.dealt and is_present and length == state.length:
            pass
        case Reveal(value, secret) if draw and draw.is_dealt and is_present:
            if not (draw.is_value_of(author, value) and draw.is_box_secret_of(author, secret)):
                raise _false_value(state.name(author))
        case Play() if author == state.chooser:
            _move_of(state, act.claim)
        case Pass() if author == state.chooser:
            if not state.is_timed:
                raise Illegal("{name} passed with no timer running", name=state.name(author))
            if not state.may_pass:
                raise Illegal("{name} passed while blocking the way", name=state.name(author))
        case _:
            raise Illegal("{name} acted out of turn", name=state.name(author))


# Deals.


def deal(state: State, deals: Sequence[Statement[Any]]) -> State:
    """The state after the step that has a draw's remaining deals."""
    _check_acts(state, deals, state.draw.owing if state.draw else ())
    # If everyone present has signed on this head, it is settled. So are the exits before it, and
    # those who left need no longer be counted.
    if len(deals) == len(state.seating.present):
        seating = state.seating
        if not seating.is_settled:  # otherwise keep the same object, to spare memory
            seating = seating._replace(counted=seating.members, newcomer=None)
        state = state._replace(settled=state.length, seating=seating)
    return with_deals(state, deals)


def with_deals(state: State, deals: Sequence[Statement[Deal]]) -> State:
    """Give legal deals to the open draw, and take their commitments as the standing ones."""
    if not (draw := state.draw):
        return state
    fresh = {d.author: DatedCommitment.of(d.claim.commitment, d.epoch, draw.number) for d in deals}
    return state._replace(
        draw=draw._replace(owing=tuple(key for key in draw.owing if key not in fresh)),
        commitments={**state.commitments, **fresh},
    )


# Runs.


def make_run(state: State, values: Iterable[Hash]) -> Run:
    """The step for the dealt draw's values, with the moves that this program's bots make."""
    values, names = tuple(values), {seat.name for seat in state.seating.seats if seat.bot}
    events = (event for each in _play_run(state, values, _unsigned_move) for event in each.events)
    moves = (Play.of(e.move) for e in events if isinstance(e, Moved) and e.player in names)
    return Run(state.head, values, tuple(moves))


def run(state: State, step: Run) -> list[Position]:
    draw, listed = state.dealt, iter(step.moves)
    if draw is None or len(step.values) != len(draw.dealers):
        raise Illegal("the values are not those of a draw that has been dealt")
    for dealer, value in zip(draw.dealers, step.values, strict=True):
        if not draw.is_value_of(dealer, value):
            raise _false_value(state.name(dealer))

    def next_listed(state: State) -> Move:
        if (play := next(listed, None)) is None:
            raise Illegal("a run does not list exactly the moves of its bots")
        return _checked_unsigned_move(state, play)

    positions = list(_play_run(state, step.values, next_listed))
    if next(listed, None):
        raise Illegal("a run does not list exactly the moves of its bots")
    return positions


def _play_run(
    state: State, values: Sequence[Hash], bots_move: Callable[[State], Move]
) -> Iterator[Position]:
    assert state.draw
    seed = dice.seed(state.id, state.draw.number, values)
    state = state._replace(draw=None, run_began=state.position)
    for _ in range(LONGEST_RUN):
        yield (position := turns.roll(state, seed))
        state = position.state
        if state.is_choice:
            return
        if moves := state.game.moves:
            yield (position := turns.move(state, bots_move(state) if state.seat.bot else moves[0]))
            state = position.state
        if state.game.over:
            return


# Choices.


def decide(state: State, step: Sequence[Statement[Any]]) -> Position:
    _check_acts(state, step, (state.chooser,))
    (decision,) = step
    if isinstance(decision.claim, Pass):
        return turns.time_out(state._replace(timed_out=state.timed_out | {decision.author}))
    chosen = state._replace(timed_out=state.timed_out - {decision.author}, last_choice=state.head)
    return turns.move(chosen, _move_of(state, decision.claim))


def make_stand_in(state: State) -> StandIn:
    return StandIn(state.head, Play.of(_unsigned_move(state)))


def stand_in(state: State, step: StandIn) -> Position:
    if not state.needs_stand_in:
        raise Illegal("a bot moves where it may not stand in")
    return turns.move(state, _checked_unsigned_move(state, step.move), stand_in=state.is_choice)


def _check_acts(state: State, acts: Sequence[Statement[Any]], owed_by: Sequence[object]) -> None:
    for act in acts:
        if act.epoch != state.epoch:
            raise Illegal("a statement names another epoch")
        check_act(state, act)
    if tuple(act.author for act in acts) != owed_by:
        raise Illegal("the step does not hold exactly the statements that are owed")


def _checked_unsigned_move(state: State, play: Play) -> Move:
    move = _move_of(state, play)
    if state.charter.has_known_bots and move != _unsigned_move(state):
        raise Illegal("the move for {name} is not the bot's own", name=state.seat.name)
    return move


def _unsigned_move(state: State) -> Move:
    return _choice_of(state.seat.bot or STAND_IN, state.game)


@lru_cache(maxsize=LONGEST_RUN)  # a peer asks twice: to make a run, and then to check it
def _choice_of(level: str, game: Game) -> Move:
    return bots.choose(level, game)


def _move_of(state: State, play: Play) -> Move:
    move = Move(play.source - 1, play.target - 1)
    if move not in state.game.moves:
        raise Illegal("{name}'s move is against the rules", name=state.seat.name)
    return move


def _false_value(name: str) -> Illegal:
    return Illegal("{name}'s value does not open its commitment", name=name)

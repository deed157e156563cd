"""Checks the steps of normal play, a roll or a decision, and works out what follows them."""

from collections.abc import Sequence
from typing import Any

from p2pludo import bots
from p2pludo.protocol.events import Begins, Event, Home, Moved, Passed, Penalised, Rolled
from p2pludo.protocol.legacy import absences, dice
from p2pludo.protocol.legacy.claims import Pass, Play, Play2, Share
from p2pludo.protocol.legacy.dice import Commitment
from p2pludo.protocol.legacy.seating import Seating
from p2pludo.protocol.legacy.state import State
from p2pludo.protocol.wire.charter import Charter
from p2pludo.protocol.wire.crypto import Hash, Key
from p2pludo.protocol.wire.errors import Illegal
from p2pludo.protocol.wire.statement import Statement
from p2pludo.rules import Bag, Move


def first_state(game_id: Hash, charter: Charter) -> State:
    game = charter.opening()
    state = State(
        id=game_id,
        charter=charter,
        head=game_id,
        game=game,
        seating=Seating(charter.seats, charter.host, charter.keys, charter.keys, charter.keys),
        roll_off=dict.fromkeys(game.seats, 0),
        bags=(Bag.full(game.rules),) * game.board.colours,
        commitments={
            p.key: Commitment(p.commitment.digest, epoch=0, roll=0) for p in charter.players
        },
    )
    return proceed(state, [])


def check_act(state: State, act: Statement[Any]) -> None:
    """Raise `Illegal` unless the author may make this statement at this state's head."""
    match act.claim:
        case Share(value, _, seen) if state.is_contributor(act.author):
            assert state.roll
            if dice.commit(act.author, value) != state.roll.commitments[act.author].digest:
                raise Illegal(
                    "{name}'s share does not open its commitment", name=state.name(act.author)
                )
            if bool(seen) and act.author != state.actor:
                raise Illegal("{name} rolled out of turn", name=state.name(act.author))
        case Play() if state.game.moves and act.author == state.actor:
            move, level = _move(state, act.claim), state.seat.bot
            if level and state.charter.has_known_bots and move != bots.choose(level, state.game):
                raise Illegal("{name} did not play the bot's own move", name=state.name(act.author))
        case Pass() if state.game.moves and act.author == state.seat.key:
            if not state.may_pass and state.is_timed:
                raise Illegal("{name} passed while blocking the way", name=state.name(act.author))
            if not state.may_pass:
                raise Illegal("{name} passed with no timer running", name=state.name(act.author))
        case _:
            raise Illegal("{name} acted out of turn", name=state.name(act.author))


def apply(state: State, step: Sequence[Statement[Any]], events: list[Event]) -> State:
    """The state after a roll or a decision. What happened is added to `events`."""
    for act in step:
        if act.epoch != state.epoch:
            raise Illegal("a statement names another epoch")
        check_act(state, act)
    if tuple(act.author for act in step) != state.owing:
        raise Illegal("the step does not hold exactly the statements that are owed")
    if state.roll:
        return proceed(_roll(state, step, events), events)
    return proceed(_decide(state, step[0].claim, events), events)


def revealed(state: State, shares: Sequence[Statement[Any]]) -> dict[Key, Hash]:
    """The values that go into the open roll, in the charter's order."""
    values = dict(state.roll.recorded if state.roll else {})
    values.update((share.author, share.claim.value) for share in shares)
    ignored = state.roll.ignored if state.roll else ()
    return {key: values[key] for key in state.charter.keys if key in values and key not in ignored}


def proceed(state: State, events: list[Event]) -> State:
    """Skip the turns of those who cannot play, and open the next roll if one is due."""
    if state.roll_off:
        state = _proceed_roll_off(state, events)
    game, seating = state.game, state.seating
    if game.over:
        return state._replace(roll=None)
    while not state.roll_off:
        state = absences.end_futile_hold(state, events) if state.arrears.held else state
        if not (skipped := absences.skip(state)):
            break
        if not any(seating.can_play(seating.seat(colour)) for colour in game.seats_racing):
            return state._replace(roll=None)
        events.append(skipped)
        state = pass_turn(absences.count_skip(state), events)
    return state._replace(roll=None if state.game.moves else absences.open_roll(state))


def pass_turn(state: State, events: list[Event]) -> State:
    game = state.game
    if game.at_risk is not None:
        events.append(Penalised(state.seat.name, game.at_risk, game))
    return state._replace(game=game.pass_turn(), number=state.number + bool(game.moves))


def _roll(state: State, shares: Sequence[Statement[Any]], events: list[Event]) -> State:
    *others, last = shares
    if last.claim.seen != tuple(share.digest for share in others):
        raise Illegal("the roller's share does not name all the others")
    game, seat, number = state.game, state.seat, state.number
    faces = state.bag.faces if state.bag.balanced else None
    if state.roll and state.roll.held_die:
        faces = (state.roll.held_die,)  # it was known by then, so there is no luck in it
        game = game._replace(sixes=state.arrears.held[seat.colour].sixes)
        die, state = state.roll.held_die, absences.end_hold(state, events)
    else:
        die, bag = dice.roll(state.id, number, revealed(state, shares).values(), state.bag)
        state = state.with_bag(game.turn, bag) if bag.balanced else state
    events.append(Rolled(number, seat.name, die, None if state.roll_off else game, faces))

    fresh = {s.author: Commitment(s.claim.commitment, state.epoch, number) for s in shares}
    state = state._replace(commitments={**state.commitments, **fresh})
    # If everyone present has signed on this head, it is settled. So are the exits before it, and
    # those who left need no longer be counted.
    if len(shares) == len(state.seating.present):
        seating = state.seating
        if seating.counted != seating.members:  # else the states of a log can share one
            seating = seating._replace(counted=seating.members)
        state = state._replace(settled=state.length, seating=seating)
    if state.roll_off:
        return state._replace(roll_off={**state.roll_off, seat.colour: die}, number=number + 1)

    game, is_third_six = game.roll(die), game.is_third_six(die)
    if not game.moves:
        events.append(Passed(seat.name, "no-move", "third-six" if is_third_six else None))
    return state._replace(game=game, number=number + (not game.moves))


def _decide(state: State, decision: Play | Pass, events: list[Event]) -> State:
    game, seat = state.game, state.seat
    if isinstance(decision, Pass):
        events.append(Passed(seat.name, "timeout"))
        return pass_turn(state, events)

    move = _move(state, decision)
    victim = game.victim(move)
    events.append(Moved(seat.name, move, state.seat_of(victim[0]).name if victim else None, game))
    if not victim and game.at_risk is not None:
        events.append(Penalised(seat.name, game.at_risk, game))
    after = game.play(move)
    if after.ranking != game.ranking:
        place = len(game.ranking) + 1
        events += (Home(each.name, place) for each in state.seats_of(game.side(game.turn)))
    return state._replace(game=after, number=state.number + 1)


def _move(state: State, play: Play) -> Move:
    for move in state.game.moves:
        target = play.target if isinstance(play, Play2) else move.target + 1
        if (move.source + 1, move.target + 1) == (play.source, target):
            return move
    raise Illegal("{name}'s move is against the rules", name=state.seat.name)


def _proceed_roll_off(state: State, events: list[Event]) -> State:
    """Advance the roll-off. A seat that is away at its roll drops out; the highest tied reroll."""
    if state.game.over:
        return state._replace(roll_off={})
    racing, seating = state.game.seats_racing, state.seating
    rolled = {colour: die for colour, die in state.roll_off.items() if colour in racing}
    while True:
        due = [colour for colour, die in rolled.items() if not die]
        if due and not seating.can_play(seating.seat(due[0])):
            del rolled[due[0]]
        elif due and len(rolled) > 1:
            return state._replace(roll_off=rolled)
        elif len(rolled) > 1:
            rolled = {colour: 0 for colour, die in rolled.items() if die == max(rolled.values())}
        else:
            first = next(iter(rolled), racing[0])
            events.append(Begins(seating.seat(first).name))
            return state._replace(roll_off={}, game=state.game.begun_by(first))

"""What one roll, move or pass does to the game, and the events that tell of it."""

from p2pludo.protocol.events import Begins, Event, Home, Moved, Passed, Penalised, Rolled
from p2pludo.protocol.log import dice
from p2pludo.protocol.log.chronicle import Position
from p2pludo.protocol.log.state import State
from p2pludo.protocol.wire.crypto import Hash
from p2pludo.rules import Move


def roll(state: State, seed: Hash) -> Position:
    game, seat, number, bag = state.game, state.seat, state.rolls + 1, state.bag
    die, rest = bag.draw(dice.index(dice.block(seed, number), len(bag.faces)))
    if state.roll_off:
        events: list[Event] = [Rolled(number, seat.name, die, None)]
        after = state._replace(rolls=number, roll_off={**state.roll_off, seat.colour: die})
        return Position(advance_roll_off(after, events), tuple(events))
    events = [Rolled(number, seat.name, die, game, bag.faces if bag.balanced else None)]
    if bag.balanced:
        state = state.with_bag(game.turn, rest)
    if not (rolled := game.roll(die)).moves:
        events.append(Passed(seat.name, "no-move", "third-six" if game.is_third_six(die) else None))
    return Position(state._replace(game=rolled, rolls=number, kept_roll=0), tuple(events))


def move(state: State, move: Move, stand_in: bool = False) -> Position:
    game, name = state.game, state.seat.name
    victim = game.victim(move)
    captured = state.seat_of(victim[0]).name if victim else None
    events: list[Event] = [Moved(name, move, captured, game, stand_in)]
    if not victim and game.at_risk is not None:
        events.append(Penalised(name, game.at_risk, game))
    after = game.play(move)
    if after.ranking != game.ranking:
        place = len(game.ranking) + 1
        events += (Home(each.name, place) for each in state.seats_of(game.side(game.turn)))
    return Position(state._replace(game=after), tuple(events))


def time_out(state: State) -> Position:
    game, name = state.game, state.seat.name
    events: list[Event] = [Passed(name, "timeout")]
    if game.at_risk is not None:
        events.append(Penalised(name, game.at_risk, game))
    return Position(state._replace(game=game.pass_turn()), tuple(events))


def advance_roll_off(state: State, events: list[Event]) -> State:
    """Drop the seats that have left the race, let the highest roll again, or name who begins."""
    if state.game.over or not state.roll_off:
        return state._replace(roll_off={})
    racing = state.game.seats_racing
    rolled = {colour: die for colour, die in state.roll_off.items() if colour in racing}
    if all(rolled.values()):
        rolled = {colour: 0 for colour, die in rolled.items() if die == max(rolled.values())}
    if len(rolled) > 1:
        return state._replace(roll_off=rolled)
    first = next(iter(rolled), racing[0])
    events.append(Begins(state.seating.seat(first).name))
    game = state.game
    colour = next(c for c in game.colours if game.seat(c) == first and not game.is_home(c))
    return state._replace(roll_off={}, game=game.begun_by(colour))

"""The seats and the start of a practice game, from a position of a log or from the notation."""

from collections.abc import Iterator, Sequence
from itertools import chain, repeat

from p2pludo.cli.errors import as_usage
from p2pludo.cli.options import TableOptions
from p2pludo.problem import Problem
from p2pludo.protocol.lobby.plans import BOT_NAMES
from p2pludo.protocol.log.state import State
from p2pludo.protocol.wire.charter import Seat, Seats, Settings, find_seat, free_name
from p2pludo.protocol.wire.claims import Plan
from p2pludo.protocol.wire.crypto import Key
from p2pludo.protocol.wire.start import Origin, Placement, Start
from p2pludo.rules import Bag, Game, sides
from p2pludo.store import keys
from p2pludo.store.games.game_list import find_log
from p2pludo.ui.screens.playback import Playback


def position_in(log: str, step: int | None) -> State:
    """The log's position with the number `step`, or its last position if `step` is None."""
    from p2pludo.cli import progress  # slow to import, and an ordinary game reads no log

    playback = Playback(progress.read(find_log(log, skips_practice=True)).valid())
    with as_usage():
        playback.go_to(playback.last if step is None else step)
    return playback.view.state


def plan(position: State | Game, table: TableOptions, key: Key, people: Sequence[str]) -> Plan:
    """The plan for practice from a log's position (a `State`) or a written one (a `Game`)."""
    if isinstance(position, State):
        rules = position.game.rules
        seats, start = _from_log(position, key, people, table.levels)
    else:
        rules = position.rules
        seats, start = _from_notation(position, key, people, table.levels)
    settings = Settings(rules, table.timer or 0, table.auto_move, table.hints)
    return Plan(0, 0, key, settings, 0, seats, start)


def _from_log(
    state: State, key: Key, people: Sequence[str], levels: Sequence[str]
) -> tuple[Seats, Start]:
    """The log's seats, in which bots of these `levels` replace the people who are not here.

    Each seat keeps its name, except that a lone person who takes a bot's seat keeps their own.
    """
    if state.game.over:
        raise Problem("The game is over at that position. Name an earlier one with --step.")
    own, bot_levels = _own_seats(state, people), _repeating_the_last(levels)
    other_names = [seat.name for seat in state.seating.seats if seat not in own]

    def for_practice(seat: Seat) -> Seat:
        if seat not in own:
            return Seat(seat.name, seat.colour, bot=seat.bot or next(bot_levels))
        name = free_name(people[0], other_names) if seat.bot and len(people) == 1 else seat.name
        return Seat(name, seat.colour, key)

    seats = tuple(map(for_practice, state.seating.seats))
    bags, origin = tuple(bag.faces for bag in state.bags), Origin(state.id, state.head)
    return seats, Start(Placement.of(state.game), bags, bool(state.roll_off), "practice", origin)


def _from_notation(
    game: Game, key: Key, people: Sequence[str], levels: Sequence[str]
) -> tuple[Seats, Start]:
    """The people take the seat that is to move and those after it, and bots take the rest."""
    if game.over:
        raise Problem("The game is over at that position.")
    rules, size = game.rules, len(game.pieces)
    gone = (c for c in range(size) if sides.side_of(rules, size, c) in game.retired)
    colours = sorted({sides.seat_of(rules, colour) for colour in (*game.colours, *gone)})
    bags = (Bag.full(rules).faces,) * size
    start = Start(Placement.of(game), bags, False, "practice", None)
    is_board_too_big = size > 4 and len(colours) <= 4
    if is_board_too_big or not start.fits(Game.new(rules, len(colours), colours)):
        raise Problem("No table can play that position: its colours do not fit its board.")
    racing = sorted(game.seats_racing, key=lambda seat: seat < game.seat(game.turn))
    if len(people) > len(racing):
        raise Problem(
            "The table has {size} seats, too few for {count}.", size=len(racing), count=len(people)
        )
    seats = [Seat(name, colour, key) for name, colour in zip(people, racing, strict=False)]
    free = sorted(set(colours) - {seat.colour for seat in seats})
    for name, colour, level in zip(BOT_NAMES, free, _repeating_the_last(levels), strict=False):
        seats.append(Seat(free_name(name, people), colour, bot=level))
    return tuple(sorted(seats, key=lambda seat: seat.colour)), start


def _repeating_the_last(levels: Sequence[str]) -> Iterator[str]:
    return chain(levels, repeat(levels[-1]))


def _own_seats(state: State, people: Sequence[str]) -> list[Seat]:
    """The seats that the people take. Several people take the seats that they name.

    A lone person takes a seat that is still racing: the one with their name, or else one whose
    key is in this data folder, or else the one that is to move.
    """
    if len(people) > 1:
        return [find_seat(state.seating.seats, name) for name in people]
    own_keys, holders = keys.names_by_key(), {s.colour: s.key for s in state.charter.seats}

    def preference(seat: Seat) -> tuple[bool, bool, bool]:
        is_named = seat.name.casefold() == people[0].casefold()
        return is_named, holders[seat.colour] in own_keys, seat == state.seat

    racing = (seat for seat in state.seating.seats if seat.colour in state.game.seats_racing)
    return [max(racing, key=preference)]

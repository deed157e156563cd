"""The state of a game at one point of its log, and what the next step must be."""

from collections.abc import Collection, Iterable, Mapping
from types import MappingProxyType
from typing import NamedTuple

from p2pludo.protocol.log.draws import DatedCommitment, Draw
from p2pludo.protocol.log.seating import Seating
from p2pludo.protocol.wire.charter import Charter, Player, Seat
from p2pludo.protocol.wire.crypto import Hash, Key, fingerprint
from p2pludo.protocol.wire.statement import Statement
from p2pludo.rules import Bag, Game, sides

Moment = tuple[int, int, Seat, Game]
"""A point in the game itself: the take-backs so far, the roll's number, the seat, the position."""


class State(NamedTuple):
    """Unless the game is over, either a `draw` is open or a move is due.

    The exception is a state between two rolls of a run, which has neither. Only screens see those.
    """

    id: Hash
    charter: Charter  # amended by each person who has taken a bot's seat
    head: Hash
    game: Game
    seating: Seating
    roll_off: Mapping[int, int]  # each remaining seat's die in the roll-off; 0 until rolled
    bags: tuple[Bag, ...]  # per colour
    commitments: Mapping[Key, DatedCommitment] = MappingProxyType({})  # for the next draw to open
    draw: Draw | None = None
    draws: int = 0  # how many have opened
    rolls: int = 0  # how many have been made
    position: int = 0  # counts rolls, moves and changes, as the screens do
    run_began: int = 0  # the position before the latest run
    length: int = 0  # counts the steps of the log
    epoch: int = 0
    settled: int = 0  # the length at the last head on which everyone present dealt
    set_away: tuple[Key, ...] = ()  # each player once for each time
    timed_out: frozenset[Key] = frozenset()  # who let a timer run out, and have not chosen since
    cheats: tuple[Key, ...] = ()
    unwitnessed: bool = False
    deciding_head: Hash | None = None
    last_choice: Hash | None = None  # the head before the latest move that can be taken back
    kept_roll: int = 0  # after a take-back, the number of the roll whose die is showing again
    take_backs: int = 0
    seated_in: Mapping[Key, int] = MappingProxyType({})  # each player's epoch of their last `sit`
    former_seats: tuple[Seat, ...] = ()  # people's seats that others have taken since

    @property
    def rank(self) -> tuple[int, int, Hash]:
        """Of two logs, peers keep the higher in rank. `table.play.fork_choice` says why."""
        return self.epoch, self.length, self.head

    @property
    def number(self) -> int:
        """The number of the roll that is to be moved, or else of the next one."""
        return (self.kept_roll or self.rolls) if self.game.moves else self.rolls + 1

    @property
    def moment(self) -> Moment:
        """Where the game stands. Unlike the head, it survives a change that keeps the turn."""
        return self.take_backs, self.number, self.seat, self.game

    @property
    def seat(self) -> Seat:
        """Whose turn it is."""
        if self.roll_off:
            for colour, die in self.roll_off.items():
                if not die:
                    return self.seating.seat(colour)
        game = self.game
        return self.seating.seat(sides.seat_of(game.rules, game.turn))

    @property
    def bag(self) -> Bag:
        """What the next roll draws from. The roll-off is always uniform."""
        return Bag() if self.roll_off else self.bags[self.game.turn]

    @property
    def dealt(self) -> Draw | None:
        """The open draw, if it has all its deals. Its dice are then fixed."""
        return self.draw if self.draw and self.draw.is_dealt else None

    @property
    def is_choice(self) -> bool:
        """Whether the move that is due is a person's to choose, present or away."""
        needed = 2 if self.charter.settings.auto_move else 1
        return len(self.game.moves) >= needed and self.seat.key is not None

    @property
    def chooser(self) -> Key | None:
        """The present player who must choose a move."""
        key = self.seat.key if self.is_choice else None
        return key if key in self.seating.present else None

    @property
    def awaits_return(self) -> bool:
        """Whether an away player must choose, and no present player has a seat in the race.

        No bot stands in then, since it would finish the game with nobody there to play.
        """
        return self.is_choice and not any(map(self.racing_seats, self.seating.present))

    @property
    def needs_stand_in(self) -> bool:
        """Whether the move that is due is a `StandIn` step, which nobody signs."""
        return bool(self.game.moves) and not (self.chooser or self.awaits_return)

    @property
    def is_timed(self) -> bool:
        """Whether a timer can run out on the move that is due."""
        return self.is_choice and self.charter.settings.timer > 0

    @property
    def may_pass(self) -> bool:
        return self.is_timed and not self.blocks

    @property
    def blocks(self) -> bool:
        """Whether the colour to move could hold the table by never moving."""
        return self.game.view_of(self.game.turn).blocks()

    @property
    def lacks_only_a_seal(self) -> bool:
        """Whether a game of two is over, so that its result stays witnessed if one seals it alone.

        Both have signed every draw and change, so there can be no other history. At a larger table
        the others may have dropped the last move, and played on.
        """
        return self.game.over and len(self.seating.counted) == 2

    @property
    def ranking(self) -> tuple[str, ...]:
        """The names by place. A side of two goes by its first seat; `partners` has the second."""
        return tuple(self.seating.seat(side).name for side in self.game.ranking)

    @property
    def partners(self) -> tuple[str, ...]:
        """Under `teams`, who shares each place of the `ranking`."""
        return tuple(seat.name for side in self.game.ranking for seat in self.seats_of(side)[1:])

    @property
    def homecomers(self) -> list[list[str]]:
        """For each place of the ranking so far, the names of all the seats that share it."""
        return [[seat.name for seat in self.seats_of(side)] for side in self.game.ranking]

    @property
    def replaced(self) -> tuple[str, ...]:
        """The players whose seat a bot has taken over."""
        seats = self.charter.seats
        return tuple(s.name for s in seats if s.key != self.seating.seat(s.colour).key)

    def next_to_deal(self, dealt: Collection[Key]) -> list[Key]:
        """Whose turn it is to deal, once those in `dealt` have.

        Whoever has been set away more often deals earlier. A majority of conspirators can see the
        dice once the honest players have dealt, and one of them can then drop out to have the draw
        begin again. This order lets each of them do that only once.
        """
        missing = [key for key in (self.draw.owing if self.draw else ()) if key not in dealt]
        most = max(map(self.set_away.count, missing), default=0)
        return [key for key in missing if self.set_away.count(key) == most]

    def with_bag(self, colour: int, bag: Bag) -> "State":
        return self._replace(bags=(*self.bags[:colour], bag, *self.bags[colour + 1 :]))

    def seat_of(self, colour: int) -> Seat:
        return self.seating.seat(self.game.seat(colour))

    def seats_of(self, side: int) -> tuple[Seat, ...]:
        return tuple(seat for seat in self.seating.seats if self.game.side(seat.colour) == side)

    def racing_seats(self, key: Key) -> tuple[Seat, ...]:
        racing = self.game.seats_racing
        return tuple(s for s in self.seating.seats if s.key == key and s.colour in racing)

    def name(self, key: Key) -> str:
        """The name of a player's first seat, or the key's fingerprint if they have had no seat."""
        return next(iter(self.names([key])), None) or fingerprint(key)

    def names(self, keys: Iterable[Key]) -> tuple[str, ...]:
        """Everyone at these players' keyboards, in seat order."""
        wanted = set(keys)
        return tuple(s.name for s in (*self.charter.seats, *self.former_seats) if s.key in wanted)

    def player(self, key: Key) -> Player:
        return self.charter.players[self.charter.keys.index(key)]

    def is_outdated(self, statement: Statement[object]) -> bool:
        """Whether a leave or a resignation is from before its author last took a seat."""
        return statement.epoch < self.seated_in.get(statement.author, 0)

"""The state of a game after one step of its log, and who must sign the next step."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from p2pludo.protocol.legacy.arrears import Arrears
from p2pludo.protocol.legacy.dice import Commitment, OpenRoll
from p2pludo.protocol.legacy.seating import Seating
from p2pludo.protocol.wire.charter import Charter, Seat
from p2pludo.protocol.wire.crypto import Hash, Key
from p2pludo.rules import Bag, Game, sides


class State(NamedTuple):
    id: Hash
    charter: Charter
    head: Hash
    game: Game
    seating: Seating
    roll_off: Mapping[int, int]  # each remaining seat's die in the roll-off; 0 until rolled
    bags: tuple[Bag, ...]  # per colour
    commitments: Mapping[Key, Commitment]  # of those present, for the next roll to open
    roll: OpenRoll | None = None  # None while a move is due, and while nobody can play
    number: int = 1  # of the open roll, or of the one that is to be moved
    length: int = 0
    epoch: int = 0
    settled: int = 0  # the length at the last head that everyone present signed
    cheats: tuple[Key, ...] = ()
    unwitnessed: bool = False
    deciding_head: Hash | None = None
    arrears: Arrears = Arrears()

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
        """What the open roll draws from. The roll-off is always uniform."""
        return Bag() if self.roll_off else self.bags[self.game.turn]

    @property
    def actor(self) -> Key | None:
        """Who signs the turn's last share or its move: the seat's player, or the bot's keeper.

        A bot's *keeper* is the first present player. But the last share of a bot's roll falls to
        the contributor who has dropped out of that bot's rolls least often.
        """
        if self.roll:
            return self.seat.key or self._steadiest_contributor()
        if self.game.moves:
            return self.seat.key or self.seating.present[0]
        return None

    @property
    def contributors(self) -> tuple[Key, ...]:
        """Who owes a share of the open roll, the roller included."""
        committed = self.roll.commitments if self.roll else ()
        return tuple([key for key in self.seating.present if key in committed])

    @property
    def owing(self) -> tuple[Key, ...]:
        """The authors of the next step, in order."""
        if not (actor := self.actor):
            return ()
        return (*filter(actor.__ne__, self.contributors), actor) if self.roll else (actor,)

    @property
    def is_choice(self) -> bool:
        """Whether a person is asked for the move that is due."""
        needed = 2 if self.charter.settings.auto_move else 1
        return len(self.game.moves) >= needed and self.seat.key is not None

    @property
    def is_timed(self) -> bool:
        """Whether a timer can run out on the move that is due."""
        return self.is_choice and self.charter.settings.timer > 0

    @property
    def may_pass(self) -> bool:
        """Whether the move that is due may be passed. Version 1 allows that even with no timer."""
        return (self.is_timed and not self.blocks) or self.charter.version == 1

    @property
    def blocks(self) -> bool:
        """Whether the colour to move could hold the table by never moving."""
        return self.game.view_of(self.game.turn).blocks()

    @property
    def lacks_only_a_seal(self) -> bool:
        """Whether one of two players could finish the log alone, and it still be witnessed.

        Both have signed every roll and change, so there can be no other history. At a larger table
        the others may have dropped the last move, and played on.
        """
        return self.game.over and len(self.seating.counted) == 2

    def is_contributor(self, key: Key) -> bool:
        return (
            self.roll is not None and key in self.roll.commitments and key in self.seating.present
        )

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
        """A player goes by the name of their first seat."""
        return self.charter.names(key)[0]

    def names(self, keys: Iterable[Key]) -> tuple[str, ...]:
        """Everyone at these players' keyboards, in seat order."""
        wanted = set(keys)
        return tuple(seat.name for seat in self.charter.seats if seat.key in wanted)

    def _steadiest_contributor(self) -> Key:
        colour, misses = self.seat.colour, self.arrears.misses
        return min(self.contributors, key=lambda key: misses.get((key, colour), 0))

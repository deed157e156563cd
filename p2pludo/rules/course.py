"""The course of a game, roll by roll, and how to get one by letting bots play."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from p2pludo.rules import Bag, Game, Move

Chooser = Callable[[Game], Move]


class PlayedRoll(NamedTuple):
    """One roll, and what was done with it.

    With neither `move` nor `passed`, the roll allowed no move or still waits for one.
    """

    step: int
    game: Game  # before the roll
    die: int
    faces: tuple[int, ...] | None = None  # the bag before the draw; None for a uniform die
    move: Move | None = None
    passed: bool = False  # the player let the turn go instead of moving
    player: str = ""  # who had the seat then
    by_bot: bool = False  # a bot had the seat, or stood in

    @property
    def side(self) -> int:
        return self.game.side(self.game.turn)

    def outcome(self) -> Game:
        """The position that followed. It has `moves` if the roll still waits for one."""
        rolled = self.game.roll(self.die)
        if self.move:
            return rolled.play(self.move)
        return rolled.pass_turn() if self.passed and rolled.moves else rolled


def play_out(
    game: Game, players: Mapping[int, Chooser], pick: Callable[[int], int]
) -> Iterator[PlayedRoll]:
    """Play to the end, with a player for each seat. `pick(n)` gives a random number below n."""
    bags = dict.fromkeys(game.colours, Bag.full(game.rules))
    step = 0
    while not game.over:
        step += 1
        bag = bags[game.turn]
        die, bags[game.turn] = bag.draw(pick(len(bag.faces)))
        after = game.roll(die)
        move = None
        if moves := after.moves:
            move = players[game.seat(game.turn)](after) if len(moves) > 1 else moves[0]
            after = after.play(move)
        yield PlayedRoll(step, game, die, bag.faces if bag.balanced else None, move)
        game = after

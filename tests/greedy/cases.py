"""The tables at which greedy cheats are measured."""

import random
from typing import NamedTuple

from p2pludo.rules import Rules
from tests.greedy.gang import Gang
from tests.greedy.table import Table


class Case(NamedTuple):
    people: int
    cheats: int = 1
    teams: bool = False  # the cheats are partners
    helps: bool = True  # an accomplice also chooses its moves for the other's sake

    @property
    def is_minority(self):
        return 2 * self.cheats <= self.people

    @property
    def means(self):
        """A proof is of use only where an honest player can be kept from confirming."""
        can_go_back = self.is_minority and self.people > 2
        return ("moves", "dropping out", "a proof")[: 2 + can_go_back]

    def play(self, means, seed):
        """Whether the cheats won, how often they tried for other dice, and how often they did."""
        rng = random.Random(seed)
        table = Table(rng, Rules(play_on=False, teams=self.teams), self.people)
        seats = table.opening.charter.seats
        chosen = seats[rng.randrange(2) :: 2] if self.teams else rng.sample(seats, self.cheats)
        gang = Gang(table, [seat.key for seat in chosen], chosen[0].colour, means, self.helps)
        return gang.play(), gang.tries, gang.second_dice


CASES = (
    Case(2),
    Case(3),
    Case(4),
    Case(4, cheats=2),
    Case(4, cheats=2, teams=True),
    Case(3, cheats=2),
    Case(3, cheats=2, helps=False),
)

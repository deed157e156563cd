"""The tables at which greedy cheats are measured."""

import random
from typing import NamedTuple

from p2pludo.rules import Rules
from tests.greedy.gang import Gang
from tests.greedy.table import Table


class Case(NamedTuple):
    people: int
    bots: int = 0
    cheats: int = 1
    favoured: int = 1  # for how many of the cheats they all play
    preset: str = "official"
    version: int = 2
    only_by_picks: bool = False

    @property
    def fair(self):
        return self.favoured / (self.people + self.bots)

    def play(self, seed):
        """Whether the cheats won, and how many tricks they used."""
        rng, rules = random.Random(seed), Rules.preset(self.preset, play_on=False)
        table = Table(rng, self.version, rules, self.people, self.bots)
        keeper, *others = keys = table.state.charter.keys
        # The seats differ, so each is a cheat's as often. With a bot, one cheat is its keeper.
        if self.bots and self.people > 2:
            members = rng.sample([keeper, *rng.sample(others, self.cheats - 1)], self.cheats)
        else:
            members = rng.sample(keys, self.cheats)
        favoured = [table.state.racing_seats(key)[0].colour for key in members[: self.favoured]]
        gang = Gang(table, members, favoured, self.only_by_picks)
        return gang.play(), gang.tricks


CASES = (
    Case(2, preset="casual"),
    Case(2, bots=1),
    Case(2, bots=2),
    Case(3),
    Case(3, preset="casual"),
    Case(3, bots=1),
    Case(4),
    Case(4, cheats=2, only_by_picks=True),
    Case(3, cheats=2),
    Case(3, bots=1, cheats=2),
    Case(4, cheats=2),
    Case(4, cheats=2, favoured=2),
    Case(2, preset="casual", version=1),
    Case(3, bots=1, version=1),
    Case(4, cheats=2, version=1, only_by_picks=True),
)

"""How long a default game takes for the person who plays it, on a simulated clock."""

import random
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from benchmarks.report import Figure, at_most, ratio, under
from p2pludo import Rules, choose
from p2pludo.protocol.commands import Pick
from p2pludo.protocol.effects import Begin
from p2pludo.protocol.events import Choice, Home, Over
from p2pludo.protocol.lobby import plans
from p2pludo.protocol.node import Node
from p2pludo.protocol.room.context import Preferences
from p2pludo.protocol.wire.charter import Settings
from p2pludo.protocol.wire.crypto import Identity
from p2pludo.store.settings import USUAL_PACE
from tests.simulation.shortcuts import cheap_signatures
from tests.simulation.world import World

GAMES = 100
TO_RELAY = 0.1  # seconds from each home, one way
THINKING = 2.0  # seconds for a choice


class Evening(NamedTuple):
    seconds: float  # until the person's place is certain
    gaps: list[float]  # with nothing to choose; the first and the last count too


@cheap_signatures()
def play(seed: int) -> Evening:
    """The person chooses as the `normal` bot would, and never skips."""
    entropy = random.Random(seed).randbytes
    identity = Identity(entropy(32), entropy(32))
    node = Node(identity, Preferences(("Ann",), pace=USUAL_PACE, attended=True), 0, entropy)
    plan = plans.first_plan(identity.key, ["Ann"], Settings(Rules()), bots=["normal"] * 3)
    node.open_lobby(plan, ready=True)
    now, marks = 0.0, [0.0]  # where a gap begins, where it ends, and so on
    while True:
        for effect in (effects := node.take_effects()):
            match effect:
                case Begin(charter):
                    node.begin(charter, [])
                case Choice(game=game):
                    marks += now, now + THINKING
                    now += THINKING
                    node.command(now, Pick(game.moves.index(choose("normal", game)) + 1))
                case Home("Ann") | Over():
                    return Evening(now, [b - a for a, b in pairwise([*marks, now])][::2])
        if not effects:
            now += node.next_tick_in
            node.tick(now)


@cheap_signatures()
def four_homes(seed: int) -> list[float]:
    """The minutes of one default game of four people, through a far relay and on loopback."""

    def minutes(delay: float) -> float:
        world = World(4, seed, pace=USUAL_PACE, attended=True).begin()
        world.delay, began = lambda: delay, world.now
        for peer in world:
            peer.thinks, peer.picks = lambda: THINKING, partial(choose, "normal")
        world.until(lambda: all(peer.finished for peer in world), 3 * 3600)
        return (world.now - began) / 60

    return [minutes(2 * TO_RELAY), minutes(0.001)]


def figures() -> Iterator[Figure]:
    """The games are seeded and their clock is simulated, so each run gives the same figures."""
    with ProcessPoolExecutor() as pool:
        evenings = list(pool.map(play, range(GAMES)))
        homes = list(pool.map(four_homes, range(2)))
    minutes = [evening.seconds / 60 for evening in evenings]
    yield Figure("Until the person's result", minutes, "minutes", at_most(7))
    gaps = sorted(gap for evening in evenings for gap in evening.gaps)
    usual = gaps[len(gaps) * 95 // 100]
    yield Figure(f"95% of the {len(gaps):,} gaps between choices, up to", [usual], "s", under(30))
    yield Figure("The longest gap", gaps[-1:], "s", under(90))
    means = [[sum(column) / len(homes) for column in zip(*homes, strict=True)]]
    yield ratio("Four people through a far relay", "loopback", means, "minutes", at_most(1.15))

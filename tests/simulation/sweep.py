"""Runs many storms on all cores, and says whether they held and whether they were worth running."""

import gc
import multiprocessing
from collections import Counter
from dataclasses import dataclass, field

from tests import soak
from tests.simulation.census import ENOUGH_FOR_RARE, KINDS, RARE, census
from tests.simulation.storms import weather

MOST_WAIVED = 0.1
"""The part of the seeds in which people may go on unwitnessed, which excuses a split table."""


@dataclass
class Sweep:
    seeds: int = 0
    waived: int = 0
    broken: list[str] = field(default_factory=list)
    counts: Counter = field(default_factory=Counter)

    def complaints(self):
        wanted = [kind for kind in KINDS if kind not in RARE or self.seeds >= ENOUGH_FOR_RARE]
        found = [
            *self.broken,
            *(f"no storm had {kind}" for kind in wanted if not self.counts[kind]),
        ]
        if self.waived > MOST_WAIVED * self.seeds:
            found.append(f"{self.waived} of {self.seeds} seeds allowed an unwitnessed result")
        return found


def sweep(seeds, on_broken=lambda line: None):
    total = Sweep(len(seeds))
    with multiprocessing.get_context("spawn").Pool(initializer=_collect_seldom) as pool:
        for one in soak.results(f"storms from {seeds[0]}", _one, seeds, pool):
            total.waived += one.waived
            total.counts += one.counts
            total.broken += one.broken
            for line in one.broken:
                on_broken(line)
    return total


def _collect_seldom():
    """A storm makes many objects that live to its end, and looking at them all is a fifth of it."""
    gc.set_threshold(200_000)


def _one(seed):
    try:
        storm = weather(seed)
    except AssertionError as error:
        return Sweep(1, broken=[f"seed {seed}: {str(error).splitlines()[-1]}"])
    return Sweep(1, waived=int(storm.forced), counts=census(storm))

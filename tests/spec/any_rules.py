"""Seeded combinations of options, and tables that can play them."""

import pytest

from tests.spec.charter import SPELLINGS


def seeds(quick, slow):
    return [*range(quick), *(pytest.param(100 + n, marks=pytest.mark.slow) for n in range(slow))]


def any_options(rng):
    """A combination that can be played."""
    options = {name: rng.choice(list(values.values())) for name, values in SPELLINGS.items()}
    options["two_colours"] &= not options["teams"] and rng.random() < 0.5
    return options


def any_seat_count(rng, options):
    if options["two_colours"]:
        return 2
    most = 4 if options["board"] == "ludo" else 6
    return rng.choice(range(4, most + 1, 2) if options["teams"] else range(2, most + 1))

"""Rules and tables, drawn from all that can be played."""

from p2pludo import Game, Rules
from p2pludo.rules.options import OPTIONS, values_of
from p2pludo.rules.sides import table_sizes


def any_rules(rng, **fixed):
    options = {option: rng.choice(values_of(option)) for option in OPTIONS}
    partners = rng.choice(["two_colours", "teams", None, None])
    options |= {option: option == partners for option in ("two_colours", "teams")}
    return Rules(**options | fixed)


def any_opening(rng):
    rules = any_rules(rng)
    return Game.new(rules, rng.choice(table_sizes(rules)))

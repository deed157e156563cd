"""Flags become values. A mistake in them is a `Usage` problem."""

import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from p2pludo.problem import Problem
from p2pludo.rules import Rules, sides

PACE = 1.2
USUAL_TABLE = 4


class Usage(Problem):
    """The command line is wrong."""


@contextmanager
def as_usage() -> Iterator[None]:
    try:
        yield
    except Problem as problem:
        raise Usage(problem.template, **problem.values) from None


def usual_bots(rules: Rules, people: int) -> int:
    """One person gets a table of four, and several get only the bots that they need."""
    usual = min(USUAL_TABLE, sides.capacity(rules))
    return (usual if people == 1 else sides.next_size(rules, people)) - people


def rules_of(args: Namespace) -> Rules:
    with as_usage():
        rules = Rules.preset(args.rules or "official")
        for change in args.rule:
            option, equals, value = change.partition("=")
            rules = rules.changed(**{option: value if equals else "on"})
    return rules


def given_code(args: Namespace, pasted: str | None = None) -> str | None:
    if args.code == "":
        raise Usage("A code cannot be empty. For a table without one, use: host --open")
    return args.code or pasted or os.environ.get("P2PLUDO_CODE") or None

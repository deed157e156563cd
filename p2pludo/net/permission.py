"""macOS keeps a program off the local network until the person has allowed it there."""

import sys

from p2pludo.rules.problem import Problem, together


def may_be_denied(problem: Problem) -> Problem:
    """For a failure on the local network. On a Mac it adds the likeliest cause.

    A denial looks like a missing route, or like silence, so it cannot be told for certain.
    """
    if sys.platform != "darwin":
        return problem
    advice = Problem(
        "macOS may be keeping your terminal off the local network. "
        "Allow it in System Settings, under Privacy & Security, Local Network."
    )
    return together([problem, advice])

"""Bots: each sees only the position, and makes the same choice on every machine."""

from collections.abc import Iterable

from p2pludo.bots.evaluation import family_of
from p2pludo.bots.levels import easy, hard, normal
from p2pludo.problem import GameWords, Problem
from p2pludo.rules import Game, Move, Rules

_PLAYERS = {"easy": easy, "normal": normal, "hard": hard}

LEVELS = tuple(_PLAYERS)
VERSION = 2
"""The bots' version, which every game's terms name. Raise it with any change to their choices,
and say in `are_unchanged_since` which games the change leaves alone."""


def read_level(text: str, known: tuple[str, ...] = LEVELS) -> str:
    level = text.strip().lower()
    if level not in known:
        raise Problem(
            "There is no level {name!r}. Choose from: {good}.",
            name=text,
            good=GameWords(", ".join(known)),
        )
    return level


def choose(level: str, game: Game) -> Move:
    """The move that a bot of this level plays."""
    player = _PLAYERS[read_level(level)]
    if not game.moves:
        raise Problem("There is no move to choose.")
    return player(game) if len(game.moves) > 1 else game.moves[0]


def are_unchanged_since(version: int, rules: Rules, levels: Iterable[str | None]) -> bool:
    """Whether today's bots of these levels choose as those of that version did, under these rules.

    If so, their moves in a log of that version can still be checked, and its game can go on.
    """
    if version == VERSION:
        return True
    # Version 1 had other weights for `mobile`, which only `hard` uses.
    return version == 1 and ("hard" not in levels or family_of(rules) != "mobile")

"""Bots: each sees only the position, and makes the same choice on every machine."""

from p2pludo.rules import Game, Move, Problem

LEVELS = ("easy", "normal", "hard")
VERSION = 1
"""Named in every charter. It goes up with any change to what a bot chooses."""


def read_level(text: str) -> str:
    level = text.strip().lower()
    if level not in LEVELS:
        raise Problem(
            "There is no level {name!r}. Choose from: {good}.", name=text, good=", ".join(LEVELS)
        )
    return level


def choose(level: str, game: Game) -> Move:
    """The move that a bot of this level plays."""
    read_level(level)
    if not game.moves:
        raise Problem("There is no move to choose.")
    return max(game.moves, key=lambda move: (game.victim(move) is not None, move.source))

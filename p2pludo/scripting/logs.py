"""Reads a game's log for a script: checks it, and gives its players, turns and result."""

import os
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from p2pludo.progress import Progress, unwatched
from p2pludo.protocol.log.chronicle import Chronicle
from p2pludo.rules import Game, Move, Rules
from p2pludo.store.games import logfile
from p2pludo.store.games.game_list import find_log


class Turn(NamedTuple):
    """One roll of the game proper, and what was done with it."""

    player: str
    game: Game  # the position before the roll
    die: int
    move: Move | None  # None if there was no move to make, or the player made none
    step: int  # of the log, as `replay --step` counts


class Log:
    """A game whose signatures, dice and moves have all been checked."""

    def __init__(self, ledger: Chronicle) -> None:
        self.ledger = ledger  # the protocol's view, which is not public

    @property
    def players(self) -> list[str]:
        """The names of all seats, those of bots included, in the order of their colours."""
        return [seat.name for seat in self.ledger.state.charter.seats]

    @property
    def rules(self) -> Rules:
        return self.ledger.state.game.rules

    @property
    def ranking(self) -> list[str]:
        """The names of those who have a place so far, the winner first."""
        return list(self.ledger.state.ranking)

    @property
    def finished(self) -> bool:
        return self.ledger.finished

    @property
    def unwitnessed(self) -> bool:
        """Whether somebody went on without a majority, so that other logs may differ."""
        return bool(self.ledger.state.unwitnessed)

    @property
    def head(self) -> str:
        """The hash of the game up to its result, in hex. All players' logs have the same."""
        state = self.ledger.state
        return (state.deciding_head or state.head).hex()

    @cached_property
    def turns(self) -> list[Turn]:
        """Every roll in order, except those that decided who begins or were taken back."""
        return [
            Turn(roll.player, roll.game, roll.die, roll.move, roll.step)
            for roll in self.ledger.course()
        ]


def read_log(file: str | os.PathLike[str], *, progress: Progress = unwatched) -> Log:
    """Read a log and check all of it, as `p2pludo verify` does.

    As on the command line, a string may also be `last`, the start of a saved game's id, or `-` for
    standard input. `progress` is called now and then with the share that is done, from 0 to 1.

    Raises a `ValueError` that names the cause if the file cannot be read or is no valid log. One
    that is only cut short is valid as far as it goes, but not `finished`.
    """
    path = find_log(file) if isinstance(file, str) else Path(file)
    return Log(logfile.read(path, lean=True, progress=progress).valid())

"""Bots that other people wrote. Whatever goes wrong in one becomes a `Problem` of one line."""

import inspect
import random
import reprlib
import threading
import time
import traceback
from collections.abc import Iterable, Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from types import FrameType
from typing import NamedTuple

from p2pludo.problem import Problem
from p2pludo.rules import Game, Move, notation
from p2pludo.rules.course import Chooser
from p2pludo.scripting.isolation import Isolation
from p2pludo.store import disk

SUFFIX = ".py"


@dataclass(frozen=True)
class BotFile:
    """A bot that is the function `choose` in a file. Each process runs the file once.

    The file is the user's own code, with all their rights. So only a name on the command line may
    ever become a `BotFile`: never one from a setting, a peer or a log.
    """

    path: Path  # absolute, since a bot may change the working folder
    name: str  # as it was typed, which is what errors call it

    def load(self) -> "_Loaded":
        return _load(self.path, self.name)

    def __call__(self, game: Game) -> Move:
        choose, isolation = self.load()
        with isolation.entered():
            return _ask(choose, game)


class _Loaded(NamedTuple):
    choose: Chooser
    isolation: Isolation


_Stack = Iterable[tuple[FrameType, int]]  # with the line that each is at, the innermost last


class Thought(NamedTuple):
    """A call to a bot that has not returned yet."""

    choose: Chooser
    game: Game
    began: float

    def is_slow(self, seconds: float, stack: _Stack) -> Problem:
        return Problem(
            "{place}: the bot has not chosen after {seconds} s. Ctrl-C stops it. "
            "The position: {position}",
            place=_place_in(stack, *_definition(self.choose)),
            seconds=int(seconds),
            position=notation.write(self.game),
        )


thoughts: dict[int, Thought] = {}
"""The calls under way, by the id of their thread. `workers` reads this to notice a slow bot."""


def ask(bot: Chooser, game: Game) -> Move:
    """The bot's move, which is certain to be legal."""
    return bot(game) if isinstance(bot, BotFile) else _ask(bot, game)


@contextmanager
def random_seeded(seed: str) -> Iterator[None]:
    """Seed the module `random` for bots that use it, and restore its state afterwards."""
    before = random.getstate()
    random.seed(seed)
    try:
        yield
    finally:
        random.setstate(before)


def _ask(choose: Chooser, game: Game) -> Move:
    thoughts[threading.get_ident()] = Thought(choose, game, time.monotonic())
    try:
        answer = choose(game)
        if answer in game.moves:
            return game.moves[game.moves.index(answer)]  # it may have been a plain tuple
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise Problem(
            "{place}: {error}. The position: {position}",
            place=_place_of_error(error, *_definition(choose)),
            error=_in_one_line(error),
            position=notation.write(game),
        ) from error
    finally:
        thoughts.pop(threading.get_ident(), None)
    raise Problem(
        "{place}: the bot returned {answer}, which is not one of game.moves. "
        "The position: {position}",
        place=_place(*_definition(choose)),
        answer=repr(answer) if isinstance(answer, Move) else reprlib.repr(answer),
        position=notation.write(game),
    )


@cache
def _load(path: Path, name: str) -> _Loaded:
    try:
        source = path.read_bytes()
    except OSError as error:
        raise disk.unreadable(name, error) from None
    if source.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise Problem("{path} is saved as UTF-16, but Python needs UTF-8.", path=name)
    isolation = Isolation(path)
    try:
        # The seed makes each process load the same bot. `chdir` undoes a change of folder.
        with isolation.entered(), random_seeded("loading"), chdir("."):
            exec(compile(source, name, "exec"), vars(isolation.module))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        place = _place_of_error(error, name, 1)
        raise Problem("{place}: {error}.", place=place, error=_in_one_line(error)) from error
    if not callable(choose := getattr(isolation.module, "choose", None)):
        raise Problem("{path} has no function choose(game).", path=name)
    return _Loaded(choose, isolation)


def stopped_while_loading(name: str, interrupt: KeyboardInterrupt) -> Problem:
    return Problem("{place}: the bot was still loading.", place=_place_of_error(interrupt, name, 1))


def _definition(choose: Chooser) -> tuple[str, int]:
    """The file and the line at which a function, or the class of a callable object, begins."""
    function = inspect.unwrap(choose.func if isinstance(choose, partial) else choose)
    code = getattr(function, "__code__", None) or getattr(type(function).__call__, "__code__", None)
    return (code.co_filename, code.co_firstlineno) if code else (repr(choose), 1)


def _place_of_error(error: BaseException, file: str, line: int) -> Problem:
    if isinstance(error, SyntaxError) and error.filename == file and error.lineno:
        return _place(file, error.lineno)
    return _place_in(traceback.walk_tb(error.__traceback__), file, line)


def _place_in(stack: _Stack, file: str, line: int) -> Problem:
    """The innermost place in `stack` that is in the bot's `file`, or else `line` of that file."""
    lines = [number for frame, number in stack if frame.f_code.co_filename == file]
    return _place(file, lines[-1] if lines else line)


def _place(file: str, line: int) -> Problem:
    return Problem("{file}, line {line}", file=file, line=line)


def _in_one_line(error: BaseException) -> str:
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    return ": ".join(filter(None, [type(error).__name__, " ".join(text.split()).rstrip(".")]))

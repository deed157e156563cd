"""Writes lines, questions and JSON to standard output, and side remarks to standard error."""

import json
import os
import sys
from collections.abc import Iterable, Mapping
from typing import TextIO

from p2pludo.ui.drawing.spans import flowed
from p2pludo.ui.text.characters import printable


def write(lines: Iterable[str]) -> None:
    print("".join(_for(sys.stdout, line) + "\n" for line in lines), end="", flush=True)


def write_json(record: Mapping[str, object]) -> None:
    print(json.dumps(record) + "\n", end="", flush=True)  # one write, also if it is unbuffered


def write_aside(line: str) -> None:
    """To standard error, so that the line stays out of any JSON."""
    print(_for(sys.stderr, line), file=sys.stderr)


def ask(question: str) -> None:
    """Print a question without a newline, so that the answer is typed on the same line."""
    print(_for(sys.stdout, question), end=" ", flush=True)


def _for(stream: TextIO, line: str) -> str:
    try:
        columns = os.get_terminal_size(stream.fileno()).columns
    except (OSError, ValueError):  # it is no terminal
        columns = 0
    return flowed(printable(line), columns) if columns else printable(line)

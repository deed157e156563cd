"""Text from other players stays text."""

import unicodedata
from collections.abc import Iterable

from p2pludo.ui.language import _

_UNSAFE = {"Cc", "Cf", "Cs", "Co", "Zl", "Zp"}  # controls, direction overrides, line breaks


def harmless(line: str) -> str:
    """One line in which nothing can steer a terminal. All that is printed goes through here."""
    if line.isascii() and line.isprintable():
        return line
    return "".join("?" if unicodedata.category(c) in _UNSAFE else c for c in line)


def listed(names: Iterable[str]) -> str:
    """Ann, Bob and Cy."""
    *others, last = list(names) or [""]
    return _("{some} and {last}", some=", ".join(others), last=last) if others else last

"""Makes text safe to print: no control characters, and only what the terminal can show."""

import unicodedata
from collections.abc import Iterable

from p2pludo.ui.text.language import _, in_use

_UNSAFE = {"Cc", "Cf", "Cs", "Co", "Zl", "Zp"}  # controls, direction overrides, line breaks
_JOINERS = "\u200c\u200d"  # part of Persian and Indic spelling, and of many emoji

# An ASCII stand-in for each sign that the screens draw with. `_IN_ASCII` adds the German letters.
_PLAIN_SIGNS = {
    **str.maketrans("○◉●•·─━│┃╱╲╭╮╰╯►◄▲▼»«×…", "o@O:.-=||/\\++++><^v><x~"),  # noqa: RUF001
    **str.maketrans("★░┌┐└┘├┤┬┴┼", "*#+++++++++"),
}
_IN_ASCII: dict[int, int | str] = {
    **_PLAIN_SIGNS,
    **str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "ß": "ss"}),
}

_ascii_only = False
_plain_signs = False


def harmless(line: str) -> str:
    """The line with a "?" for each character that could control a terminal or break the line."""
    if line.isprintable():
        return line
    return "".join(
        "?" if unicodedata.category(c) in _UNSAFE and c not in _JOINERS else c for c in line
    )


def printable(line: str) -> str:
    """The line made harmless, and reduced to ASCII or plain signs if that is switched on."""
    if _ascii_only:
        return in_ascii(harmless(line))
    return harmless(line).translate(_PLAIN_SIGNS) if _plain_signs else harmless(line)


def keep_to_ascii(wanted: bool) -> None:
    global _ascii_only
    _ascii_only = wanted


def keep_to_plain_signs(wanted: bool) -> None:
    """Draw in ASCII, but leave people's letters as they are."""
    global _plain_signs
    _plain_signs = wanted


def printable_lines(lines: Iterable[str]) -> str:
    return "".join(printable(line) + "\n" for line in lines)


def draws_in_ascii() -> bool:
    return _ascii_only or _plain_signs


def cache_key() -> tuple[str, bool, bool]:
    """The language and the ASCII settings. Every cache of text must have them in its key."""
    return in_use(), _ascii_only, _plain_signs


def in_ascii(line: str) -> str:
    """The line in ASCII. Accents are dropped, and what has no likeness becomes a question mark."""
    parts = unicodedata.normalize("NFKD", line.translate(_IN_ASCII))
    letters = "".join(c for c in parts if unicodedata.category(c) not in ("Mn", "Cf"))
    return letters.encode("ascii", "replace").decode()


def listed(names: Iterable[str]) -> str:
    """Join names as in "Ann, Bob and Cy"."""
    *others, last = list(names) or [""]
    return _("{some} and {last}", some=", ".join(others), last=last) if others else last

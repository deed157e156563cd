"""Text from other players stays text, and all text keeps to what the terminal can show."""

import unicodedata
from collections.abc import Iterable

from p2pludo.ui.text.language import _, spoken_now

_UNSAFE = {"Cc", "Cf", "Cs", "Co", "Zl", "Zp"}  # controls, direction overrides, line breaks
_JOINERS = "\u200c\u200d"  # part of Persian and Indic spelling, and of many emoji

# What the screens draw with, one character for one, and then the letters that German spells out.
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
    """One line in which nothing can steer a terminal."""
    if line.isprintable():
        return line
    return "".join(
        "?" if unicodedata.category(c) in _UNSAFE and c not in _JOINERS else c for c in line
    )


def printable(line: str) -> str:
    """A line as this terminal may get it. All that is printed goes through here."""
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
    """The language and the two switches. Every cache of text must have them in its key."""
    return spoken_now(), _ascii_only, _plain_signs


def in_ascii(line: str) -> str:
    """Accents are dropped. What has no likeness in ASCII becomes a question mark."""
    parts = unicodedata.normalize("NFKD", line.translate(_IN_ASCII))
    letters = "".join(c for c in parts if unicodedata.category(c) not in ("Mn", "Cf"))
    return letters.encode("ascii", "replace").decode()


def listed(names: Iterable[str]) -> str:
    """Ann, Bob and Cy."""
    *others, last = list(names) or [""]
    return _("{some} and {last}", some=", ".join(others), last=last) if others else last

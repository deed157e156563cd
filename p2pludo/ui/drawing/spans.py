"""Styled text, measured in a terminal's cells, so that wide characters shift nothing."""

import re
from collections.abc import Iterable
from functools import partial

import wcwidth

from p2pludo.ui.text.characters import printable

Span = tuple[str, str]  # a style, as prompt-toolkit spells it, and a text
Line = list[Span]

PLAIN, BOLD, FAINT, LOUD = "", "bold", "class:faint", "reverse bold"
_MOVE = "class:move"  # tags the cells of a move; no palette gives this class a look

# Terminals disagree about the width of joined emoji, skin tones and flags. They agree about the
# parts, so the parts are shown, and a flag is shown as its two letters.
_STEADY = {
    **dict.fromkeys([0x200C, 0x200D, 0x20E3, *range(0xFE00, 0xFE10), *range(0x1F3FB, 0x1F400)]),
    **{0x1F1E6 + n: ord("A") + n for n in range(26)},
}

# A word, or a path. A path may hold spaces, if a word with a slash or a file ending soon follows.
_PATH = r"[^ ]*[/\\][^ ]*(?:(?: [^ ]+){0,2}? [^ ]*(?:[/\\]|\.\w)[^ ]*)*"
_UNBROKEN = re.compile(rf"(?:{_PATH}|[^ ]+) ?| ")


def ink(colour: int) -> str:
    """The style of lines and letters in a player's colour."""
    return f"class:ink{colour}"


def solid(colour: int) -> str:
    """The style of a patch that is filled with a player's colour."""
    return f"class:solid{colour}"


def clickable(style: str, numbers: Iterable[int]) -> str:
    """Tag a style with move numbers, so that a click on its cells can play those moves."""
    return style + "".join(f" {_MOVE}{number}" for number in numbers)


def moves_in(style: str) -> set[int]:
    return {int(part.removeprefix(_MOVE)) for part in style.split() if part.startswith(_MOVE)}


def steady(text: str) -> str:
    """The text without control characters, and in a form whose width all terminals agree on."""
    text = printable(text)
    return text if text.isascii() else text.translate(_STEADY)


def width(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_width_of, text))


def cells(text: str) -> list[str]:
    """What goes into each cell: a character with its accents, or nothing after a wide one."""
    found: list[str] = []
    base = 0
    for character in text:
        if size := _width_of(character):
            base = len(found)
            found += [character, ""][:size]
        elif found:
            found[base] += character
    return found


def length(line: Line) -> int:
    return sum(width(text) for _style, text in line)


def style_at(line: Line, cell: int) -> str:
    for style, text in line:
        if (cell := cell - width(text)) < 0:
            return style
    return PLAIN


def padded(text: str, room: int) -> str:
    """The text, cut or filled up to exactly so many cells."""
    text = steady(text)
    if width(text) > room:
        text = _head(text, room - 1) + steady("…")
    return text + " " * (room - width(text))


def fitted(line: Line, room: int) -> Line:
    """Cut a line to `room` cells, and pass its text through `steady`."""
    kept = []
    for style, text in line:
        kept.append((style, _head(steady(text), room)))
        room -= width(kept[-1][1])
    return kept


def wrapped(text: str, room: int) -> list[str]:
    """Break at spaces where there are any. Each line keeps the first one's indent."""
    text = steady(text)
    indent = " " * min(len(text) - len(text.lstrip()), room // 2)
    room = max(room - len(indent), 2)
    wrap = partial(wcwidth.wrap, width=room, line_break="ascii", break_on_hyphens=False)
    # A word that is too long, such as a link, gets lines of its own, and is only then broken.
    by_words = wrap(text.lstrip(), break_long_words=False)
    lines = [part for line in by_words for part in (wrap(line) if width(line) > room else [line])]
    return [indent + line for line in lines or [""]]


def flowed(text: str, room: int) -> str:
    """Pad a text with spaces so that a terminal of this width wraps it between words.

    The text stays one line, and no path is padded, so a command or a path can still be copied.
    """
    if width(text) <= room:
        return text
    parts, column = [], 0
    for word in _UNBROKEN.findall(text):
        if width(word) <= room < column + width(word):
            parts.append(" " * (room - column))
            column = 0
        parts.append(word)
        column = (column + width(word)) % room
    return "".join(parts)


def paragraph(text: str, room: int, style: str = PLAIN, lead: Line | None = None) -> list[Line]:
    """Wrap a text, with `lead` before the first line and the other lines indented to match."""
    lead = lead or []
    first, *others = wrapped(text, room - length(lead))
    hanging = (PLAIN, " " * length(lead))
    return [[*lead, (style, first)], *([hanging, (style, line)] for line in others)]


def paragraphs(texts: Iterable[str], room: int, style: str = PLAIN) -> list[Line]:
    return [line for text in texts for line in paragraph(text, room, style)]


def is_command(text: str) -> bool:
    return text.lstrip().startswith("p2pludo ")


def command_lines(text: str, room: int) -> list[Line]:
    """A command line, continued with backslashes, so that it can still be pasted into a shell."""
    if width(text) <= room:
        return [[(BOLD, text)]]
    lines, rest = [], text.strip()
    for part in wrapped(rest, room - 2):
        rest = rest[len(part) :]
        lines.append(part + (" \\" if rest.startswith(" ") else "\\" if rest else ""))
        rest = rest.lstrip(" ")
    return [[(BOLD, line)] for line in lines]


def _width_of(character: str) -> int:
    """Widths are added up character by character, because prompt-toolkit places text that way."""
    return max(wcwidth.wcwidth(character), 0)


def _head(text: str, room: int) -> str:
    return text if width(text) <= room else wcwidth.clip(text, 0, max(room, 0), fillchar="")

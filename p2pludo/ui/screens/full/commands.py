"""A command line on the screen, wrapped so that it can still be pasted into a shell."""

from p2pludo.ui.drawing import spans
from p2pludo.ui.drawing.spans import BOLD, Line


def is_command(text: str) -> bool:
    return text.lstrip().startswith("p2pludo ")


def command(text: str, width: int) -> list[Line]:
    """One that is too long for one line is continued with backslashes."""
    if spans.width(text) <= width:
        return [[(BOLD, text)]]
    lines, rest = [], text.strip()
    for part in spans.wrapped(rest, width - 2):
        rest = rest[len(part) :]
        lines.append(part + (" \\" if rest.startswith(" ") else "\\" if rest else ""))
        rest = rest.lstrip(" ")
    return [[(BOLD, line)] for line in lines]

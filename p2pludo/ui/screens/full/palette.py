"""The colours, chosen to be legible on dark and light. Plain text keeps the terminal's own."""

import os
import sys

from prompt_toolkit.output import ColorDepth
from prompt_toolkit.styles import Style

# For each colour of the board: its ink, its fill, and the letters on that fill.
_OF_256 = (
    ("#ff0000", "#d70000", "#ffffff"),
    ("#0087ff", "#005fd7", "#ffffff"),
    ("#008700", "#008700", "#ffffff"),
    ("#af8700", "#ffd700", "#000000"),
    ("#af5fd7", "#8700d7", "#ffffff"),
    ("#008787", "#00d7d7", "#000000"),
)
_OF_16 = (
    ("ansibrightred", "ansired", "ansiwhite"),
    ("ansibrightblue", "ansiblue", "ansiwhite"),
    ("ansigreen", "ansigreen", "ansiblack"),
    ("ansiyellow", "ansiyellow", "ansiblack"),
    ("ansimagenta", "ansimagenta", "ansiwhite"),
    ("ansicyan", "ansicyan", "ansiblack"),
)


def depth_of_terminal() -> ColorDepth:
    if os.environ.get("NO_COLOR"):
        return ColorDepth.MONOCHROME
    rich = "256" in os.environ.get("TERM", "") or os.environ.get("COLORTERM")
    return ColorDepth.DEPTH_8_BIT if rich or sys.platform == "win32" else ColorDepth.DEPTH_4_BIT


def style(depth: ColorDepth) -> Style:
    """The styles for a colour depth. Fills use reverse video, so they show without colours too."""
    rich = depth == ColorDepth.DEPTH_8_BIT
    rules = {
        "faint": "#808080" if rich else "",  # in 16 colours, dark grey is often the background
        "toolbar": "#4e4e4e bg:#ffffff reverse" if rich else "reverse",
        "completion-menu.completion.current": "bold",
    }
    for colour, (ink, fill, letters) in enumerate(_OF_256 if rich else _OF_16):
        rules[f"ink{colour}"] = ink
        rules[f"solid{colour}"] = f"{fill} bg:{letters} reverse" + (" bold" if rich else "")
    return Style.from_dict(rules)

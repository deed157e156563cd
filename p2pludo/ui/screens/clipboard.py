"""Asks the terminal to put text on the clipboard, which works over ssh too."""

from base64 import b64encode

from prompt_toolkit.output import Output


def copy(output: Output, text: str) -> None:
    """By OSC 52. A terminal that does not allow it says nothing, so success is never known."""
    output.write_raw(f"\x1b]52;c;{b64encode(text.encode()).decode()}\x1b\\")
    output.flush()

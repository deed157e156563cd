"""Recognises what people name in place of a log, so that the error can say what to do."""

import re

from p2pludo.rules import Problem

EXPORT_TITLE = "p2pludo export"

_EXPORTS = (EXPORT_TITLE, "p2pludo: ", '{"export"', '{"version"')  # how each kind begins
_MANGLED = re.compile(rb"[\x80-\xff?]+p2p")  # whatever an encoding made of the first byte


def advice_for(header: bytes, magic: bytes) -> Problem:
    """For a file that begins with `header`, where a log has `magic` and its version."""
    if any(_looks_like(header, start) for start in _EXPORTS):
        return Problem(
            "The file is an export, which has no signatures. Use the log that it came from."
        )
    if _looks_like(header.lower(), "<!doctype"):
        return Problem("The file is a web page, such as an export. Use the game's log.")
    if not header.startswith(magic) and is_mangled(header):
        return Problem(
            "The log was damaged by being copied as text. Copy it again, as a binary file."
        )
    if header.startswith((b"PK\3\4", b"\x1f\x8b")):
        return Problem("The file is packed. Unpack it first.")
    return Problem("The file is not a p2pludo log. See your logs with: p2pludo games")


def is_mangled(header: bytes) -> bool:
    return bool(_MANGLED.match(header.replace(b"\0", b"")))


def _looks_like(header: bytes, text: str) -> bool:
    """Whether a file begins with this text, also as PowerShell saves it, in UTF-16."""
    bare = header.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    return len(bare) > 4 and text.encode().startswith(bare[: len(text)])

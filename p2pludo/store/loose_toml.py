"""TOML as people write it, by hand or in a word processor."""

import json
import re
import tomllib
from contextlib import suppress
from functools import cache
from itertools import accumulate
from typing import Any

DEEPEST = 24
"""The limit on nested brackets and on dots in a key. More costs a parser its stack, or minutes."""

_BARE_WORD = re.compile(r"^([\w\- \t]+=[ \t]*)([^\W\d]\w*)(?=[ \t]*(#|$))", re.MULTILINE)
_ASSIGNMENT = re.compile(r"\s*(?P<key>[\w.-]+)\s*=\s*(?P<value>[^\s\[{#].*)")
_CURLY_QUOTES = "\u2018\u2019\u201a\u201c\u201d\u201e\u00ab\u00bb"
_QUOTES = "\"'" + _CURLY_QUOTES
_QUOTED = re.compile(rf"[{_QUOTES}](.*?)[{_QUOTES}]\s*(#.*)?")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\ufeff]")
_NO_STRUCTURE = re.compile(  # strings of each kind, and comments
    r'"""(?:[^\\]|\\.)*?(?:"{3,5}|\Z)|"(?:[^"\\\n]|\\.)*+"?'
    r"|'''.*?(?:'{3,5}|\Z)|'[^'\n]*'?"
    rf"|[{_CURLY_QUOTES}][^{_CURLY_QUOTES}\n]*[{_CURLY_QUOTES}]|#[^\n]*",
    re.DOTALL,
)


def loads(text: str) -> dict[str, Any]:
    """Parse TOML, mending common slips. A single word such as `True`, `on` or `DE` needs no quotes.

    What cannot be mended raises the `ValueError` of `tomllib`, which names the line.
    """
    return tomllib.loads(_mended(text))


def with_value(text: str, key: str, value: str | bool) -> str:
    """The text with one top-level key set, in whatever letter case it has there.

    Every other line stays as it was written, also one that had to be mended to be read.
    """
    import tomlkit  # slow to import, and only the menu saves a setting

    mended = _mended(text)
    document = tomlkit.parse(mended)
    for spelling in [other for other in document if other.strip().lower() == key] or [key]:
        document[spelling] = value
    as_written = dict(zip(mended.split("\n"), text.split("\n"), strict=True))
    return "\n".join(as_written.get(line, line) for line in document.as_string().split("\n"))


def line_of(text: str, key: str, first: int = 1) -> int:
    """Where a key is set, in the `first` line or after it; 0 if nowhere."""
    name = rf"""\s*["']?{re.escape(key)}["']?\s*"""
    in_front = rf"^([^=.]*\.)?{name}(=|\.[^=]*=)"
    as_heading = rf"^\s*\[+([^=.]*\.)?{name}[.\]]"
    in_braces = rf"[{{,]{name}="
    setting = re.compile(f"{in_front}|{as_heading}|{in_braces}", re.IGNORECASE)
    lines = enumerate(re.sub("#.*", "", _INVISIBLE.sub("", text)).split("\n"), 1)
    return next((number for number, line in lines if number >= first and setting.search(line)), 0)


def too_deep(text: str) -> int:
    """The first line that goes past `DEEPEST`; 0 if none does."""
    depth = 0
    structure = _NO_STRUCTURE.sub(lambda found: "\n" * found[0].count("\n"), text)
    for number, line in enumerate(structure.split("\n"), 1):
        steps = (1 if sign in "[{" else -1 for sign in re.findall(r"[][{}]", line))
        depths = list(accumulate(steps, initial=depth))
        dots = (part.count(".") for part in re.split(r"[][{}=,]", line))
        if max(*depths, *dots) > DEEPEST:
            return number
        depth = depths[-1]
    return 0


def _mended(text: str) -> str:
    """The text as TOML, line for line, as far as it can be mended."""
    text = _BARE_WORD.sub(r'\1"\2"', text)
    with suppress(tomllib.TOMLDecodeError):
        tomllib.loads(text)
        return text
    return "\n".join(map(cache(_as_meant), text.split("\n")))


def _as_meant(line: str) -> str:
    """The line as valid TOML if it can be mended, as for curly or missing quotes."""
    with suppress(tomllib.TOMLDecodeError):
        tomllib.loads(line)
        return line
    line = re.sub(r"[^\S\t]", " ", _INVISIBLE.sub("", line))
    if not (found := _ASSIGNMENT.fullmatch(line)):  # it may be part of a list
        return re.sub(f"[{_CURLY_QUOTES}]", '"', line)
    if quoted := _QUOTED.fullmatch(found["value"]):
        value, comment = quoted[1], quoted[2]
    elif found["value"][0] in _QUOTES:
        return line
    else:
        value, comment, *_ = *re.split(r"\s(?=#)", found["value"], maxsplit=1), None
        value = value.strip()
    return f"{found['key']} = {json.dumps(value, ensure_ascii=False)}  {comment or ''}".rstrip()

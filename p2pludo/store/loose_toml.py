"""TOML as people write it, by hand or in a word processor."""

import json
import re
from contextlib import suppress
from typing import Any

_BARE_WORD = re.compile(r"^([\w\- \t]+=[ \t]*)([^\W\d]\w*)(?=[ \t]*(#|$))", re.MULTILINE)
_ASSIGNMENT = re.compile(r"\s*(?P<key>[\w.-]+)\s*=\s*(?P<value>[^\s\[{#].*)")
_CURLY_QUOTES = "\u2018\u2019\u201a\u201c\u201d\u201e\u00ab\u00bb"
_QUOTES = "\"'" + _CURLY_QUOTES
_QUOTED = re.compile(rf"[{_QUOTES}](.*?)[{_QUOTES}]\s*(#.*)?")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\ufeff]")


def loads(text: str) -> dict[str, Any]:
    """A single word needs no quotes, so that `True`, `on` and `DE` are read as they are meant.

    What cannot be mended raises the `ValueError` of `tomllib`, which names the line.
    """
    import tomllib

    text = _BARE_WORD.sub(r'\1"\2"', text)
    with suppress(tomllib.TOMLDecodeError):
        return tomllib.loads(text)
    return tomllib.loads("\n".join(map(_as_meant, text.split("\n"))))


def line_of(text: str, key: str, first: int = 1) -> int:
    """Where a key is set, in the `first` line or after it; 0 if nowhere."""
    setting = re.compile(rf"""(^|[{{,.\[])\s*["']?{re.escape(key)}["']?\s*[=.\]]""", re.IGNORECASE)
    lines = enumerate((line.partition("#")[0] for line in _INVISIBLE.sub("", text).splitlines()), 1)
    return next((number for number, line in lines if number >= first and setting.search(line)), 0)


def _as_meant(line: str) -> str:
    """A line in TOML, if a person or a word processor wrote it another way."""
    import tomllib

    with suppress(tomllib.TOMLDecodeError):
        tomllib.loads(line)
        return line
    line = re.sub(r"[^\S\t]", " ", _INVISIBLE.sub("", line))
    if not (found := _ASSIGNMENT.fullmatch(line)):  # it may be part of a list
        return re.sub(f"[{_CURLY_QUOTES}]", '"', line)
    if quoted := _QUOTED.fullmatch(found["value"]):
        value = quoted[1]
    elif found["value"][0] in _QUOTES:
        return line
    else:
        value = re.split(r"\s#", found["value"])[0].strip()
    return f"{found['key']} = {json.dumps(value, ensure_ascii=False)}"

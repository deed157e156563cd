"""A person's own defaults, in one TOML file that they edit by hand."""

import json
import re
import unicodedata
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from p2pludo.languages import LANGUAGES, named_by
from p2pludo.problem import Problem
from p2pludo.protocol.commands import read_pace
from p2pludo.protocol.wire.charter import MAX_NAME
from p2pludo.rules import Rules
from p2pludo.rules.options import OPTIONS, read_option, read_value
from p2pludo.store import disk, loose_toml, places

VERSION = 1
"""The version of the file's format. It is assumed if the file names no `version`."""

MAX_BYTES = 1 << 20
USUAL_PACE = 1.2

_SWITCHES = ("ascii", "bell", "manual_roll", "screen_reader", "internet")
_KEYS = ("name", "language", "pace", *_SWITCHES, "relays", "rules")
_SPACING = re.compile("[ \u00a0\u3000\u200c\u200d]")


@dataclass(frozen=True)
class Saved:
    name: str | None = None
    language: str | None = None
    pace: float | None = None
    ascii: bool = False
    bell: bool = True
    manual_roll: bool = False
    screen_reader: bool = False
    rules: Rules = field(default_factory=Rules)
    internet: bool | None = None  # the last answer to the menu's question
    relays: tuple[str, ...] | None = None  # in place of the default ones


class BadSettings(Problem):
    """The file has a mistake."""


def path() -> Path:
    return places.settings_file()


def load() -> Saved:
    """The saved settings. The file is read each time, since the menu changes it."""
    return _saved_in(_text())


@lru_cache(maxsize=1)
def _saved_in(text: str) -> Saved:
    saved = Saved()
    content = _parse(text) if text else {}
    for key in [key for key in content if key.lower() == "version"]:
        _check_version(text, str(content.pop(key)))
    for key, value in content.items():
        saved = replace(saved, **_setting(text, key, value))
    return saved


def read_name(typed: object) -> str:
    """A typed name, cleaned. The only invisible characters allowed are spaces and joiners."""
    name = unicodedata.normalize("NFC", typed.strip()) if isinstance(typed, str) else ""
    signs = _SPACING.sub("", name)
    if not signs or not signs.isprintable() or len(name) > MAX_NAME:
        raise Problem(
            "A name has 1 to {most} visible characters, unlike {name!r}.", most=MAX_NAME, name=typed
        )
    return name


def save_name(name: str) -> None:
    save("name", name)


def save(key: str, value: str | bool) -> None:
    """Set one key in the file. Its other lines, its encoding and its line ends stay as they are."""
    load()  # a file with a mistake in it is named, and left alone
    data = _data()
    encoding = json.detect_encoding(data)
    line_end = re.search("\r\n?|\n", data.decode(encoding))
    text = loose_toml.with_value(_text(), key, value)
    edited = text.replace("\n", line_end[0] if line_end else "\n").encode(encoding)
    with disk.writing(path()):
        disk.make_folder(path().parent)
    disk.replace_file(path(), edited, keep_mode=True)


def mistake_in(key: str, cause: Problem) -> BadSettings:
    """The error, with file and line, for a setting that the caller has found to be wrong."""
    return _mistake(loose_toml.line_of(_text(), key), cause)


def _data() -> bytes:
    try:
        with path().open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        return b""
    except OSError as error:
        raise disk.unreadable(path(), error) from None
    if len(data) > MAX_BYTES:
        raise BadSettings("{path} is too large. Settings have at most 1 MiB.", path=path())
    return data


def _text() -> str:
    """The file's text, whatever byte-order mark and line ends an editor gave it."""
    data = _data()
    try:
        return re.sub("\r\n?", "\n", data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise _mistake(
            line, Problem("This is not UTF-8. Save the file in that encoding.")
        ) from None


def _parse(text: str) -> dict[str, Any]:
    if line := loose_toml.too_deep(text):
        nested = Problem("A setting is nested at most {most} deep.", most=loose_toml.DEEPEST)
        raise _mistake(line, nested)
    try:
        return loose_toml.loads(text)
    except ValueError as error:
        cause, _at, place = str(error).partition(" (at ")
        found = re.match(r"line (\d+)", place)
        line = int(found[1]) if found else len(text.splitlines())
        raise _mistake(line, Problem("This is not TOML: {cause}.", cause=cause)) from None


def _check_version(text: str, written: str) -> None:
    number = written.strip().removesuffix(".0")
    if number.isdecimal() and int(number[:9]) > VERSION:
        raise disk.newer_version(path())
    if number != str(VERSION):
        mistake = Problem("The version is {version}, or is left out.", version=VERSION)
        raise _mistake(loose_toml.line_of(text, "version"), mistake)


def _setting(text: str, key: str, value: Any) -> dict[str, Any]:
    if key.lower() == "rules" and isinstance(value, dict):
        return {"rules": _house_rules(text, value)}
    try:
        name = read_option(key, _KEYS)
        return {name: _value(name, value)}
    except Problem as problem:
        raise _mistake(loose_toml.line_of(text, key), problem) from None


def _value(name: str, value: Any) -> object:
    match name:
        case "name":
            return read_name(str(value) if type(value) is int else value)
        case "language" if language := named_by(str(value)):
            return language
        case "language":
            raise Problem(
                "There is no language {value!r}. Choose from: {good}.",
                value=value,
                good=", ".join(LANGUAGES),
            )
        case "pace":
            return read_pace(str(value), value)
        case "relays":
            return tuple(map(str, value if isinstance(value, list) else [value]))
        case "rules":
            return Rules.preset(str(value))
    return read_value(name, value)


def _house_rules(text: str, table: dict[str, Any]) -> Rules:
    """The rules of the `[rules]` table. The preset is applied first, wherever it is written."""
    rules = Rules()
    for key in sorted(table, key=lambda key: key.lower() != "preset"):
        try:
            option, value = read_option(key, (*OPTIONS, "preset")), str(table[key])
            rules = Rules.preset(value) if option == "preset" else rules.changed(**{option: value})
        except Problem as problem:
            line = loose_toml.line_of(text, key, loose_toml.line_of(text, "rules"))
            raise _mistake(line, problem) from None
    return rules


def _mistake(line: int, cause: Problem) -> BadSettings:
    return BadSettings("{path}, line {line}: {cause}", path=path(), line=line, cause=cause)

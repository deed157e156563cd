"""How a run is shown: its screen, its language and its characters."""

import io
import locale
import os
import re
import sys
from argparse import ArgumentError, ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from p2pludo import languages
from p2pludo.problem import Problem
from p2pludo.store import places
from p2pludo.ui.text import characters, language


class Display(NamedTuple):
    """The display flags. For a field that is None, a saved game, settings or locale decide."""

    ui: str | None = None  # "full", "plain" or "json", which `--json` stands for too
    language: str | None = None
    ascii: bool = False
    screen_reader: bool | None = None
    pace: float | None = None
    manual_roll: bool | None = None

    @staticmethod
    def of(flags: Namespace) -> "Display":
        """Collect the display flags. One that the command does not take counts as not given."""
        given = vars(flags).get
        return Display(
            "json" if given("json") or given("format") == "json" else given("ui"),
            flags.lang,
            flags.ascii,
            given("screen_reader"),
            given("pace"),
            given("manual_roll"),
        )

    @property
    def is_json(self) -> bool:
        return self.ui == "json"


def set_up(shown: Display, saved_language: str | None = None, saved_ascii: bool = False) -> None:
    """Set the language and the characters of all that is printed from now on."""
    wanted = shown.language or saved_language or language.of_locale()
    language.use("en" if shown.is_json else wanted)
    ascii_only = shown.ascii or saved_ascii or _lacks_unicode()
    characters.keep_to_ascii(ascii_only)
    characters.keep_to_plain_signs(_may_widen_signs())
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="ascii" if ascii_only else None, errors="replace")


def set_up_early(words: Sequence[str]) -> None:
    """Set the language and characters before parsing, for `--help` and the parser's errors."""
    flags = Namespace(lang=None, ascii=False)
    glance = ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    glance.add_argument("--lang", type=languages.named_by, nargs="?")
    for name in ("--ui", "--format"):
        glance.add_argument(name, type=str.lower, nargs="?")
    for name in ("--json", "--ascii"):
        glance.add_argument(name, action="store_true")
    with suppress(ArgumentError):  # the real parser will report it
        glance.parse_known_args(words, flags)
    set_up(shown := Display.of(flags))
    if os.path.isfile(places.settings_file()):  # noqa: PTH113, since Path's would raise
        from p2pludo.store import settings  # slow to import, for a mere `--help`

        with suppress(Problem):  # the command reads the file again, and reports the mistake
            saved = settings.load()
            set_up(shown, saved.language, saved.ascii)


def _may_widen_signs() -> bool:
    """Whether the locale is East Asian, where a terminal may give a line or a circle two cells.

    There is no telling whether this terminal does, and only ASCII lines up either way.
    """
    if sys.platform == "win32":
        return locale.getencoding() in ("cp932", "cp936", "cp949", "cp950")
    # Python itself sets LC_CTYPE to C.UTF-8, where the locale is not installed.
    ctype = os.environ.get("LC_CTYPE", "").removeprefix("C.UTF-8")
    chosen = os.environ.get("LC_ALL") or ctype or os.environ.get("LANG", "")
    return re.match(r"(ja|ko|zh)(_|\.|$)", chosen) is not None


def _lacks_unicode() -> bool:
    if sys.platform == "win32":  # its console takes Unicode whatever the code page
        return False
    # Where the locale is C, Python quietly takes C.UTF-8, but the terminal has not been told.
    # Python then sets LC_CTYPE to that. Any other LC_CTYPE is the person's own, and outranks LANG.
    is_own = os.environ.get("LC_ALL") or os.environ.get("LC_CTYPE", "C.UTF-8") != "C.UTF-8"
    coerced = sys.flags.utf8_mode and not is_own and os.environ.get("LANG") in ("C", "POSIX")
    utf8 = locale.getencoding().lower().replace("-", "") == "utf8"
    return bool(coerced) or not utf8 or os.environ.get("TERM") == "linux"

"""What the command line leaves open comes from the settings file, and then from the locale."""

import io
import locale
import os
import sys
from argparse import Namespace

from p2pludo.rules.options import PRESETS
from p2pludo.store import settings
from p2pludo.ui.words import language, text

_WITH_HOUSE_RULES = ("play", "host", "rules")  # not `simulate`, whose seed alone decides its games


def apply(args: Namespace) -> None:
    """Fill in `args`, and set the language and the characters of all that is printed."""
    _set_up_output(args, settings.Saved())  # for a mistake in the file
    saved = settings.load()
    _set_up_output(args, saved)
    args.bell = saved.bell
    for name in ("pace", "manual_roll", "screen_reader"):
        given = getattr(args, name, None)
        if given is None or given is False:
            setattr(args, name, getattr(saved, name))
    if args.command in _WITH_HOUSE_RULES and args.rules is None:
        args.rules = saved.rules.nearest_preset()
        changes = saved.rules.differences(PRESETS[args.rules])
        args.rule = [*(f"{option}={value}" for option, value in changes.items()), *args.rule]


def _set_up_output(args: Namespace, saved: settings.Saved) -> None:
    flags = vars(args)
    for_scripts = flags.get("json") or "json" in (flags.get("ui"), flags.get("format"))
    wanted = flags.get("lang") or saved.language or language.of_locale()
    language.speak("en" if for_scripts else wanted)
    ascii_only = flags.get("ascii") or saved.ascii or _lacks_unicode()
    text.keep_to_ascii(ascii_only)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="ascii" if ascii_only else None, errors="replace")


def _lacks_unicode() -> bool:
    if sys.platform == "win32":  # its console takes Unicode whatever the code page
        return False
    # Where the locale is C, Python quietly takes C.UTF-8, but the terminal has not been told.
    coerced = sys.flags.utf8_mode and os.environ.get("LANG") in ("C", "POSIX")
    utf8 = locale.getencoding().lower().replace("-", "") == "utf8"
    return bool(coerced) or not utf8 or os.environ.get("TERM") == "linux"

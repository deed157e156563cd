"""Text for people, in their language.

A message is its English sentence. `de.toml`, beside this file, gives the German for each.
"""

import os
import sys
from pathlib import Path

from p2pludo.rules import Problem

_translations: dict[str, str] = {}


def _(template: str, /, **values: object) -> str:
    """Translate a sentence, then fill in its values."""
    template = _translations.get(template, template)
    return template.format(**values) if values else template


def explain(problem: Problem) -> str:
    """A problem in words, with any problem that it gives as its cause."""
    values = dict(problem.values)
    for name, cause in problem.values.items():
        if isinstance(cause, Problem):
            has_own_stop = f"{{{name}}}." in problem.template
            values[name] = explain(cause).removesuffix("." if has_own_stop else "")
    return _(problem.template, **values)


def speak(language: str) -> None:
    """Use this language from now on. For one without a catalogue, that means English."""
    _translations.clear()
    _translations.update(catalogue(language))


def catalogue(language: str) -> dict[str, str]:
    path = Path(__file__).with_name(f"{language}.toml")
    if not path.is_file():
        return {}
    import tomllib

    return tomllib.loads(path.read_text(encoding="utf-8"))


def of_locale() -> str:
    """The language that the environment asks for, in the order of gettext."""
    names = [os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")]
    if sys.platform == "win32":
        import ctypes
        import locale

        names.append(locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage()))
    return "de" if next(filter(None, names), "").lower().startswith("de") else "en"

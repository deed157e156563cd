"""Text for people, in their language.

A message is its English sentence, and `p2pludo.languages` has the catalogues. The functions go by
gettext's names, so that its tools find the messages. They also fill in the values.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from p2pludo import languages
from p2pludo.problem import GameWords, Problem

_language = "en"
_override: ContextVar[str | None] = ContextVar("override", default=None)  # set by `speaking`


def _(template: str, /, **values: object) -> str:
    """Translate a sentence, then fill in its values."""
    template = languages.translations(in_use()).gettext(template)
    return template.format(**values) if values else template


def ngettext(singular: str, plural: str, n: int, /, **values: object) -> str:
    """Translate a sentence whose form depends on the number `n`, and fill in `{n}` and the rest."""
    return languages.translations(in_use()).ngettext(singular, plural, n).format(n=n, **values)


def pgettext(context: str, word: str, /) -> str:
    """Translate a word that means something else in another context."""
    return languages.translations(in_use()).pgettext(context, word)


def explain(problem: Problem) -> str:
    """A problem in words, with any problem that it gives as its cause."""
    values = dict(problem.values)
    for name, value in problem.values.items():
        if isinstance(value, Problem):
            has_own_stop = f"{{{name}}}." in problem.template
            values[name] = explain(value).removesuffix("." if has_own_stop else "")
        elif isinstance(value, GameWords):
            values[name] = ", ".join(map(_, value.split(", ")))
        elif name == "cause" and value and isinstance(value, str):  # see `library_messages`
            values[name] = _(value)
    return _(problem.template, **values)


def use(language: str) -> None:
    """Use this language from now on. For one without a catalogue, that means English."""
    global _language
    _language = language


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Use another language in this block, as for a phone. Other tasks and threads keep theirs."""
    before = _override.set(language)
    try:
        yield
    finally:
        _override.reset(before)


def in_use() -> str:
    return _override.get() or _language


def own_name(language: str) -> str:
    """What a language calls itself, or its code until a translator has said that."""
    # Translators: the name of your language, in your language.
    name = languages.translations(language).pgettext("language", "English")
    return language if name == "English" and language != "en" else name


def of_locale() -> str:
    """The language that the environment asks for, in the order of gettext."""
    names = [os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")]
    if next(filter(None, names[1:]), None) in ("C", "POSIX"):  # which asks for no translation
        return "en"
    if sys.platform == "win32":
        import ctypes
        import locale

        names.append(locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage()))
    wishes = next(filter(None, names), "").split(":")
    return next(filter(None, map(languages.named_by, wishes)), "en")

"""The gettext catalogues: one `.po` file beside this one for each language but English.

They are compiled as they are read, which takes a moment. In return there is no build step, and no
`.mo` file that could be out of date.
"""

import gettext
import io
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent
LANGUAGES = ("en", *sorted(path.stem for path in FOLDER.glob("*.po")))


@cache
def translations(language: str) -> gettext.NullTranslations:
    """The compiled catalogue of a language. Without a catalogue, all text stays in English."""
    if language not in LANGUAGES[1:]:
        return gettext.NullTranslations()
    import polib  # slow to import, and English needs none of it

    return gettext.GNUTranslations(io.BytesIO(polib.pofile(FOLDER / f"{language}.po").to_binary()))


def named_by(text: str) -> str | None:
    """The language that a code or a locale stands for, such as `DE` or `de_AT.UTF-8`."""
    code = text.partition(".")[0].partition("@")[0].replace("-", "_").lower()
    known = {language.lower(): language for language in LANGUAGES}
    return known.get(code) or known.get(code.partition("_")[0])

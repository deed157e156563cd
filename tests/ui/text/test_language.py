"""After a change to a message: `make messages`, then translate what is empty or fuzzy."""

import errno
import os
import re
import shutil
import subprocess

import polib
import pytest

from p2pludo import languages
from p2pludo.bots import read_level
from p2pludo.problem import Problem
from p2pludo.protocol.wire.charter import Settings
from p2pludo.rules import Rules
from p2pludo.rules.options import OPTIONS, PRESETS, values_of
from p2pludo.store import disk
from p2pludo.ui.text import language, rule_list, rulebook
from tests.ui.messages import messages

CATALOGUES = sorted(languages.FOLDER.glob("*.po"))
needs_gettext = pytest.mark.skipif(
    not shutil.which("msgfmt") and not os.environ.get("P2PLUDO_TEST_ALL"), reason="needs gettext"
)


def placeholders(template):
    return set(re.findall(r"\{[^}]*\}|%(?:\(\w+\))?[sr]\b", template))


def test_no_german_message_is_missing_or_stale():
    german = polib.pofile(languages.FOLDER / "de.po").translated_entries()
    used, translated = messages(), {(entry.msgctxt, entry.msgid) for entry in german}
    assert {"missing": used - translated, "stale": translated - used} == {
        "missing": set(),
        "stale": set(),
    }


@pytest.mark.parametrize("path", CATALOGUES, ids=lambda path: path.stem)
def test_translations_have_the_same_placeholders(path):
    """A plural form may spell its number out."""
    for entry in polib.pofile(path).translated_entries():
        wanted = placeholders(entry.msgid_plural or entry.msgid)
        for text in entry.msgstr_plural.values() or [entry.msgstr]:
            assert (
                wanted - ({"{n}"} if entry.msgid_plural else set()) <= placeholders(text) <= wanted
            )


@needs_gettext
@pytest.mark.parametrize("path", CATALOGUES, ids=lambda path: path.stem)
def test_gettext_accepts_the_catalogue(path):
    subprocess.run(["msgfmt", "--check", "--output-file", os.devnull, path], check=True)


@pytest.mark.parametrize(
    ("wishes", "chosen"), [("de_AT.UTF-8", "de"), ("xx:de:en", "de"), ("en:de", "en"), ("xx", "en")]
)
def test_the_locale_gets_the_first_of_its_languages_that_there_is(monkeypatch, wishes, chosen):
    monkeypatch.setenv("LANGUAGE", wishes)
    assert language.of_locale() == chosen


def test_a_language_goes_by_its_code_until_it_has_named_itself():
    assert [language.own_name(code) for code in ("en", "de", "xx")] == ["English", "Deutsch", "xx"]


def test_the_systems_causes_and_the_games_terms_are_translated():
    language.use("de")
    missing = disk.unreadable("x", OSError(errno.ENOENT, os.strerror(errno.ENOENT)))
    assert language.explain(missing).endswith("lesen: Datei oder Ordner nicht gefunden.")
    with pytest.raises(Problem, match="easy, normal, hard") as raised:
        read_level("red")
    assert re.search("'red' .*: leicht, normal, schwer", language.explain(raised.value))


def test_a_problem_is_translated_with_its_cause():
    language.use("de")
    cause = Problem("The game is over.")
    problem = Problem("{path}, line {line}: {cause}", path="x", line=2, cause=cause)
    assert language.explain(problem) == "x, Zeile 2: Das Spiel ist aus."
    assert str(problem) == "x, line 2: The game is over."


@pytest.mark.parametrize("tongue", ["en", "de"])
@pytest.mark.parametrize("preset", PRESETS)
def test_the_rules_fit_one_screen(tongue, preset):
    language.use(tongue)
    lines = rulebook.teach(Settings(Rules.preset(preset), timer=60))
    assert len(lines) <= 21 and max(map(len, lines)) <= 80


@pytest.mark.parametrize("tongue", ["en", "de"])
def test_every_preset_and_option_has_a_line_that_fits(tongue):
    language.use(tongue)
    for lines in rule_list.of_rules(Rules()), rule_list.of_table(Settings(Rules(), timer=60)):
        assert {*PRESETS, *OPTIONS} <= {line.split()[0] for line in lines}
        assert max(map(len, lines)) <= 80
    meanings = [
        rulebook.meaning(option, value) for option in OPTIONS for value in values_of(option)
    ]
    assert max(map(len, meanings)) <= 80 - len("- ")

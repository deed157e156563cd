"""To mend a failure here: python -m tests.ui.messages"""

from string import Formatter

import pytest

from p2pludo.protocol.wire.charter import Settings
from p2pludo.rules import Problem, Rules
from p2pludo.rules.options import OPTIONS, PRESETS, values_of
from p2pludo.ui.words import language, rule_list, rulebook
from tests.ui.messages import messages

GERMAN = language.catalogue("de")


def placeholders(template):
    return {part[1:] for part in Formatter().parse(template) if part[1] is not None}


def test_no_translation_is_missing_or_stale():
    used, translated = set(messages()), {key for key, value in GERMAN.items() if value}
    assert {"missing": used - translated, "stale": translated - used} == {
        "missing": set(),
        "stale": set(),
    }


def test_translations_have_the_same_placeholders():
    assert [key for key, value in GERMAN.items() if placeholders(key) != placeholders(value)] == []


def test_a_problem_is_translated_with_its_cause():
    language.speak("de")
    cause = Problem("The game is over.")
    problem = Problem("{path}, line {line}: {cause}", path="x", line=2, cause=cause)
    assert language.explain(problem) == "x, Zeile 2: Das Spiel ist aus."
    assert str(problem) == "x, line 2: The game is over."


@pytest.mark.parametrize("tongue", ["en", "de"])
@pytest.mark.parametrize("preset", PRESETS)
def test_the_rules_fit_one_screen(tongue, preset):
    language.speak(tongue)
    lines = rulebook.teach(Settings(Rules.preset(preset), timer=60))
    assert len(lines) <= 21 and max(map(len, lines)) <= 80


@pytest.mark.parametrize("tongue", ["en", "de"])
def test_every_preset_and_option_has_a_line_that_fits(tongue):
    language.speak(tongue)
    for lines in rule_list.of_rules(Rules()), rule_list.of_table(Settings(Rules(), timer=60)):
        assert {*PRESETS, *OPTIONS} <= {line.split()[0] for line in lines}
        assert max(map(len, lines)) <= 80
    meanings = [
        rulebook.meaning(option, value) for option in OPTIONS for value in values_of(option)
    ]
    assert max(map(len, meanings)) <= 80 - len("- ")

"""The parser, and what is offered for it."""

import re
from dataclasses import replace

import polib
import pytest

from p2pludo.languages import FOLDER, LANGUAGES
from p2pludo.problem import Problem
from p2pludo.protocol import commands
from p2pludo.protocol.events import Confirm
from p2pludo.protocol.views import TableView
from p2pludo.ui.input import offers
from p2pludo.ui.input.parser import WORDS, Query, command_word, could_be_chat, parse
from p2pludo.ui.text import language, terms
from tests.ui.games import lobby, played


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        (" 2 ", commands.Pick(2)),
        ("MOVE 3", commands.Pick(3)),
        ("say  Hi there", commands.Say("Hi there")),
        ("kick Bob Two --bot", commands.Kick("Bob Two", to_bot=True)),
        ("color Blue", commands.PickColour(1)),
        ("set timer=30", commands.Set("timer", "30")),
        ("ja", commands.Answer(yes=True)),
        ("?", Query.HELP),
    ],
)
def test_lines(line, meant):
    assert parse(line) == meant


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("redy", "Did you mean ready"),
        ("xyzzy", "Type help"),
        ("say", "say TEXT"),
        ("9" * 5000, "move N"),
        ("colour pink", "Choose from: red"),
    ],
    ids=lambda text: text[:12],
)
def test_a_mistake_gets_advice(line, advice):
    with pytest.raises(Problem, match=advice):
        parse(line)


def test_offers_follow_the_situation():
    ledger, gathering = played(), lobby().view()
    table = TableView(ledger.positions[9].state, gathering.me)
    firsts = [
        (gathering, "ready"),
        (replace(table, question=Confirm(("Bob",))), "yes"),
        (replace(table, waiting=("Bob",)), "takeover"),
        (replace(table, paused=("Bob",)), "continue"),
        (replace(table, finished=True), "rematch"),
    ]
    for view, first in firsts:
        assert offers.words(view)[0] == first
        assert set(offers.words(view)) <= set(WORDS)
    assert "resign" in offers.words(table)
    assert "resign" not in offers.words(replace(table, me=b"a spectator"))


def test_every_offered_setting_is_accepted():
    node = lobby()
    for option in offers.arguments(node.view(), ["set"]):
        for value in offers.arguments(node.view(), ["set", option]):
            lobby().room.command(parse(f"set {option} {value}"))
    assert offers.arguments(node.view(), ["colour"]) == ["blue", "yellow"]


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("Regeln", Query.RULES),
        ("rules", Query.RULES),
        ("WUERFELN", commands.Roll()),
        ("übernehmen", commands.Takeover()),
        ("farbe grün", commands.PickColour(2)),
        ("colour green", commands.PickColour(2)),
        ("auto schwer", commands.Auto("hard")),
        ("auto aus", commands.Auto(None)),
        ("auto off", commands.Auto(None)),
        ("tempo 0,5", commands.Pace(0.5)),
        ("setze three_tries an", commands.Set("three_tries", "on")),
    ],
)
def test_german_lines(line, meant):
    language.use("de")
    assert parse(line) == meant


@pytest.mark.parametrize("tongue", LANGUAGES)
def test_each_command_has_one_word_of_its_own(tongue):
    language.use(tongue)
    assert set(terms.commands()) == set(WORDS)
    for english, own in terms.commands().items():
        assert own.isalpha() and command_word(own) == command_word(english) == english


def test_no_german_sentence_names_a_command_in_english():
    language.use("de")
    english = "|".join(word for word, own in terms.commands().items() if word != own)
    for entry in polib.pofile(FOLDER / "de.po"):
        for text in entry.msgstr_plural.values() or [entry.msgstr]:
            assert not re.search(rf"(?<![-{{\w])({english})\b", text), text


@pytest.mark.parametrize("tongue", ["en", "de"])
@pytest.mark.parametrize(
    "typo",
    ["regelm", "resing", "resig", "design", "kik", "kcik", "aufgben", "entferne", "hello", "bye"],
)
def test_no_guess_is_dangerous_or_far_fetched(tongue, typo):
    language.use(tongue)
    with pytest.raises(Problem) as raised:
        parse(typo)
    assert raised.value.values.get("guess") == (
        "regeln" if (tongue, typo) == ("de", "regelm") else None
    )


@pytest.mark.parametrize(
    ("line", "is_chat"),
    [
        *(
            (line, True)
            for line in (
                "good luck all",
                "hi",
                "no way",
                "who is next?",
                "2 more to go",
                "bot or not",
            )
        ),
        *(
            (line, False)
            for line in ("redy", "sya hello", "say", "pace slow", "set timer", "x" * 201)
        ),
    ],
)
def test_a_remark_is_told_from_a_failed_command(line, is_chat):
    assert could_be_chat(line) == is_chat


@pytest.mark.parametrize("line", ["pace nan", "pace -1", "pace 1e9", "pace 3601"])
def test_a_pace_is_a_plain_number(line):
    with pytest.raises(Problem, match="The pace is 0 to 3600"):
        parse(line)

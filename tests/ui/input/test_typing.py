"""The parser, and what is offered for it."""

from dataclasses import replace

import pytest

from p2pludo.protocol import commands
from p2pludo.protocol.events import Confirm
from p2pludo.protocol.views import TableView
from p2pludo.rules import Problem
from p2pludo.ui.input import offers
from p2pludo.ui.input.parser import WORDS, Query, parse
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
    table = TableView(ledger.entries[9].state, gathering.me)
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

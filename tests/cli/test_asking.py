"""Picking one of the tables that are announced nearby."""

import pytest

from p2pludo.cli.display import Display
from p2pludo.cli.game import asking
from p2pludo.cli.options import JoinOptions
from p2pludo.net.address import Address
from p2pludo.net.direct import mdns
from p2pludo.net.invitation import listening
from p2pludo.ui.input import stdin
from p2pludo.ui.text import language

THERE = Address("192.0.2.1", 5000)


@pytest.mark.parametrize(("first", "picked"), [("Quit", None), ("ende", None), ("7", THERE)])
def test_the_list_is_left_by_any_word_for_quit(monkeypatch, first, picked):
    language.use("de")
    monkeypatch.setattr(mdns, "search", lambda bind: [listening.NearbyTable(THERE, False)])
    monkeypatch.setattr(stdin, "read_pasted", iter([first, "1"]).__next__)
    assert asking.table_nearby(JoinOptions(Display(), None)) == picked

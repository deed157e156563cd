"""Picking one of the tables that are announced nearby."""

from argparse import Namespace

import pytest

from p2pludo.cli import seeking
from p2pludo.net.address import Address
from p2pludo.net.direct import mdns
from p2pludo.net.invitation import listening
from p2pludo.ui.input import stdin
from p2pludo.ui.text import language

THERE = Address("192.0.2.1", 5000)


@pytest.mark.parametrize(("first", "picked"), [("Quit", None), ("ende", None), ("7", THERE)])
def test_the_list_is_left_by_any_word_for_quit(monkeypatch, first, picked):
    language.speak("de")
    monkeypatch.setattr(mdns, "search", lambda bind: [listening.NearbyTable(THERE, False)])
    monkeypatch.setattr(stdin, "read_pasted", iter([first, "1"]).__next__)
    assert seeking.table_nearby(Namespace(bind=None, ui=None, autoplay=None)) == picked

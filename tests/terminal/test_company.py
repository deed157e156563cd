"""A person in a terminal, with other peers at the table."""

import socket

import pytest

from p2pludo.protocol.wire.charter import Seat
from p2pludo.store import acquaintances
from tests.processes import LOCAL
from tests.terminal.emulator import CTRL_C, CTRL_D, ENTER

HOST = ("host", "--name", "Ann", "--pace", "0", *LOCAL)


def seat(spawn, host, name, *flags):
    address, code = host.see(r"p2pludo join (\S+) --code (\S+)$").groups()
    guest = spawn("join", address, "--code", code, "--name", name, "--pace", "0", *LOCAL, *flags)
    guest.expect("lobby")
    return guest


@pytest.mark.parametrize("ui", ["full", "plain"])
def test_events_neither_disturb_a_half_typed_line_nor_change_its_meaning(terminal, spawn, ui):
    ann = terminal(*HOST, "--ui", ui)
    ann.see("^>")
    ann.type("say hel")
    ann.see("^> say hel$")
    bob = seat(spawn, ann, "Bob")
    bob.type("say \x1b]2;mine\x07\x1b[2J<b>hi</b>\u202e")
    ann.see(r"<Bob> \?\]2;mine\?\?\[2J<b>hi</b>\?")
    ann.until(lambda: ann.prompt == "> say hel")
    ann.enter("lo")
    bob.expect("chat", player="Ann", text="hello")
    assert b"\x1b]2;mine" not in ann.raw

    ann.enter("ready")
    bob.expect("lobby", lambda lobby: lobby["players"][0]["ready"])
    ann.type("1")
    ann.see("^> 1$")
    bob.type("ready")
    ann.until(lambda: bob.type("1") or ann.bells)  # Bob plays on until Ann has a choice
    ann.type(ENTER)
    ann.see("That number was meant for an")


def test_the_countdown_and_the_notices(terminal, spawn):
    ann = terminal(*HOST, "--no-auto-move")
    bob = seat(spawn, ann, "李小龍🎲")
    ann.see(r"李小龍🎲\s+not ready")
    bob.type("ready")
    ann.enter("ready")
    ann.see(r"\d\d s ━")
    percent_signs = {
        x for y in (1, 2) for x, cell in ann.screen.buffer[y].items() if cell.data == "%"
    }
    assert len(percent_signs) == 1

    ann.enter("pause")
    ann.see("Paused by Ann")
    ann.enter("continue")
    bob.expect("paused", players=[])
    bob.type("quit")
    ann.see("The table cannot go on without 李小龍")
    ann.enter("takeover")
    ann.see(r"Type\s+yes\s+or\s+no")
    ann.enter("yes")
    ann.see("The result is unwitnessed")


def test_the_lobby_shows_that_a_known_name_has_a_new_key(terminal, spawn, home):
    home.mkdir()
    acquaintances.note([Seat("Bob", 0, key=bytes(32))])
    ann = terminal(*HOST)
    seat(spawn, ann, "Bob")
    ann.see("! Bob has a new key")


@pytest.mark.parametrize(("key", "status"), [(CTRL_C, 130), (CTRL_D, 0)])
def test_leaving_while_connecting(terminal, key, status):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(60)
        ann = terminal("join", f"127.0.0.1:{silent.getsockname()[1]}", "--code", "x", *LOCAL)
        with silent.accept()[0]:
            ann.type(key)
            assert ann.wait() == status
    assert ann.is_restored

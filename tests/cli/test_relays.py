"""Which relays a run may contact. Nothing here opens a connection."""

import pytest

from p2pludo.cli.game import listening, running
from p2pludo.cli.main import main
from p2pludo.cli.options import NetworkOptions
from p2pludo.net.access import TableAccess
from p2pludo.net.relays.defaults import DEFAULT_RELAYS
from p2pludo.store import keys, settings
from p2pludo.store.games import bookmarks
from p2pludo.store.games.bookmarks import Bookmark
from p2pludo.ui.text import invite

WORDS = "lemon-robot-garden-apple-zebra-wolf-tulip"
DEFAULTS = list(map(str, DEFAULT_RELAYS))


@pytest.fixture
def prepared(monkeypatch):
    """Runs a command line only until it would sit down, and gives the `PeerSetup`."""
    setups = []
    monkeypatch.setattr(running, "run", lambda options, prepared: setups.append(prepared))
    monkeypatch.delenv("P2PLUDO_RELAYS")

    def prepare(*words):
        assert main(words) == 0
        return setups.pop()

    return prepare


def write_settings(text):
    settings.path().parent.mkdir(exist_ok=True)
    settings.path().write_text(text)


@pytest.mark.parametrize(
    ("command", "relays"),
    [
        (["host"], []),
        (["join", "127.0.0.1", "--code", "c"], []),
        (["host", "--internet"], DEFAULTS),
        (["join", *WORDS.split("-")], DEFAULTS),
        (["watch", "--name", "Ann", *WORDS.split("-")], DEFAULTS),
        (["host", "--relay", "a", "--relay", "[::1]:2", "--relay", "a"], ["a:4001", "[::1]:2"]),
        (["host", "--relay", "wss://a/b, tcp:c:1"], ["wss://a/b", "c:1"]),
        (["join", "127.0.0.1", "--code", "c", "--relay", "a:1"], ["a:1"]),
        (["join", f"p2pludo join {WORDS} --relay a:1"], ["a:1"]),
    ],
)
def test_relays_are_used_only_when_asked_for(prepared, command, relays):
    assert prepared(*command).access.relays == relays


def test_the_environment_and_the_settings_only_replace_the_defaults(prepared, monkeypatch):
    write_settings('relays = ["s:1", "wss://s"]\ninternet = true')
    assert prepared("host", "--internet").access.relays == ["s:1", "wss://s"]
    monkeypatch.setenv("P2PLUDO_RELAYS", "e:1, ws://e:2,")
    assert prepared("join", WORDS).access.relays == ["e:1", "ws://e:2"]
    assert prepared("join", WORDS, "--relay", "f:1").access.relays == ["f:1"]
    assert prepared("host").access.relays == []


@pytest.mark.parametrize(
    ("command", "saved", "variable", "complaint"),
    [
        (["host", "--open", "--internet"], "", "a:1", "An open table cannot use a relay"),
        (["host", "--open", "--relay", "a:1"], "", "", "An open table cannot use a relay"),
        (["host", "--relay", "a:b"], "", "", "'a:b' is not a relay's address"),
        (["host", "--relay", WORDS], "", "", "is not a relay's address"),
        (["host", "--internet"], "", "a b", "P2PLUDO_RELAYS: 'a b' is not a relay's address"),
        (["host", "--internet"], "bell = false\nrelays = [4]", "", "line 2: '4' is not a relay's"),
        (["join", WORDS], "relays = []", "", "line 1: No relay is named"),
        (["join", WORDS.replace("tulip", "tullipp")], "", "", "Did you mean tulip?"),
        (["resume", "--at", WORDS], "", "", "That is an invitation"),
    ],
)
def test_a_mistake(prepared, monkeypatch, capsys, command, saved, variable, complaint):
    write_settings(saved)
    monkeypatch.setenv("P2PLUDO_RELAYS", variable)
    assert main(command) == 2 and complaint in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "tail"),
    [
        (["--internet"], ""),
        (["--relay", DEFAULTS[1]], ""),
        (["--relay", "wss://a/b"], " --relay wss://a/b"),
        (["--relay", "a:1", "--relay", "[::1]:2"], ' --relay a:1 --relay "[::1]:2"'),
    ],
)
def test_the_line_carries_the_relays_that_are_not_built_in(prepared, flags, tail):
    host, local = prepared("host", *flags), NetworkOptions(bind="127.0.0.1", port=0)
    network = listening.network(local, host.identity, host.access, ())
    words = f"{host.access.table_door}-{host.access.code}"
    heading, line, *rest = invite.lines(network.invitation())
    assert line == f"  p2pludo join {words}{tail}" and len(words.split("-")) == 7
    assert ("over the phone" in heading) == (not tail) and not rest
    for relay in network.relaying.relays:
        relay.has_failed = True
    assert invite.lines(network.invitation())[3].startswith("  p2pludo join 127.0.0.1:")


def test_a_player_who_joins_again_keeps_the_doors_of_that_table(prepared):
    known = TableAccess("c", table_door="lemon-robot-garden", doors={"ab": "cd"})
    Bookmark("ab", keys.identity_of("Ann").key.hex(), "Ann", "", 0, access=known).save()
    assert len(bookmarks.saved_games()) == 1
    assert prepared("join", WORDS, "--name", "Ann").access.doors == known.doors
    assert prepared("join", WORDS, "--name", "Bob").access.doors == {}
    assert prepared("join", WORDS.replace("lemon", "wolf"), "--name", "Ann").access.doors == {}


def test_the_notice_says_who_runs_the_default_relays():
    notice = " ".join(invite.relay_notice(DEFAULT_RELAYS))
    assert all(fact in notice for fact in ("magic-wormhole", "Least Authority", "IP addresses"))
    assert "terms bind whoever uses its relay: https://winden.app/terms" in notice
    assert "terms" not in " ".join(invite.relay_notice(DEFAULT_RELAYS[:1]))

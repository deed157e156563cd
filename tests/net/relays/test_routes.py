"""The ways to a real relay: its WebSocket, TLS, and a real proxy. All of it is on loopback."""

import secrets
import socket
import subprocess
import sys
from datetime import datetime

import pytest
import trio
import trio.testing
import trustme

from p2pludo.net.address import parse_relay
from p2pludo.net.relays import defaults, routes
from p2pludo.net.relays.doors import Door
from p2pludo.net.relays.routes import BadCertificate, RelayTrouble
from p2pludo.net.relays.transit import Relay, Side
from tests.fence import NO_RELAY
from tests.namespaces.lab import read_until
from tests.net.needs import need_programs
from tests.processes import FAST, LOCAL, finish

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only there SSL_CERT_FILE counts")


def relay_at(text):
    return Relay(parse_relay(text))


@pytest.fixture
def proxy(tmp_path, monkeypatch):
    """Starts tinyproxy with these lines of settings, and makes it the way out."""
    need_programs("tinyproxy")
    daemons = []

    def start(*settings, login=""):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        (tmp_path / "proxy").write_text("\n".join([f"Port {port}", "Listen 127.0.0.1", *settings]))
        command = ["tinyproxy", "-d", "-c", tmp_path / "proxy"]
        daemons.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        read_until(daemons[-1], lambda line: "Accepting connections" in line)
        monkeypatch.setenv("https_proxy", f"http://{login}127.0.0.1:{port}")
        monkeypatch.setenv("no_proxy", "elsewhere.example")
        return daemons[-1]

    yield start
    for daemon in daemons:
        daemon.kill()
        daemon.communicate()


@pytest.mark.slow
@on_linux
@pytest.mark.parametrize("host_is_on_tcp", [True, False])
def test_a_guest_at_one_port_plays_a_host_at_the_other(
    real_relay, certificate, spawn, tmp_path, host_is_on_tcp
):
    relay = real_relay(web_port=0, certificate=certificate("127.0.0.1"))
    hosts, guests = [f"tcp:{relay.address}", relay.url][:: 1 if host_is_on_tcp else -1]
    table = "--seats", 2, "--rules", "casual"
    ann = spawn("host", "--relay", hosts, "--name", "Ann", *table, *LOCAL, *FAST)
    words = ann.expect("listening")["invitation"]
    flags = "--relay", guests, "--name", "Bob", *LOCAL, *FAST
    finish(ann, spawn("join", words, *flags, home=tmp_path / "bob"))


async def test_a_websocket_carries_much_both_ways_and_its_end(real_relay):
    relay, door = real_relay(web_port=0), Door(secrets.token_bytes(32))
    sent, heard, all_heard = secrets.token_bytes(300_000), {}, trio.Event()

    async def talk(address, side):
        async with await relay_at(address).meet(door, side) as stream:
            heard[side] = b""
            if side is Side.CALLER:
                await stream.send_all(sent)
            while len(heard[side]) < len(sent):
                heard[side] += await stream.receive_some(1000)
            if side is Side.WAITER:
                await stream.send_all(sent)
                await all_heard.wait()  # the relay loses an end that comes while it is backed up
                await stream.send_eof()
            all_heard.set()
            assert not await stream.receive_some()

    with trio.fail_after(60):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(talk, relay.url, Side.WAITER)
            nursery.start_soon(talk, relay.address, Side.CALLER)
    assert heard == {Side.WAITER: sent, Side.CALLER: sent}


@on_linux
@pytest.mark.parametrize(
    ("host", "terms", "cause"),
    [
        ("127.0.0.1", {"by": trustme.CA()}, "unable to get local issuer"),
        ("127.0.0.1", {"not_after": datetime(2020, 1, 1)}, "has expired"),
        ("other.example", {}, "not valid for '127.0.0.1'"),
    ],
)
async def test_a_bad_certificate_is_refused_by_name(real_relay, certificate, host, terms, cause):
    relay = real_relay(web_port=0, certificate=certificate(host, **terms))
    with pytest.raises(BadCertificate, match=f"certificate of the relay {relay.url} .*{cause}"):
        await relay_at(relay.url).check()


async def test_the_wrong_kind_of_port_is_no_relay(real_relay, monkeypatch):
    monkeypatch.setattr(routes, "CONNECT_SECONDS", 1)
    relay = real_relay(web_port=0)
    for wrong in f"ws://{relay.address}", relay.url.replace("ws:", "wss:"):
        with pytest.raises(RelayTrouble, match=wrong):
            await relay_at(wrong).check()


def test_the_default_that_has_a_websocket_falls_back_to_it():
    targets = [str(route.target) for route in routes.to(defaults.LEAST_AUTHORITY)]
    assert targets == ["relay.mw.leastauthority.com:4001", "wss://relay.mw.leastauthority.com"]


@pytest.mark.parametrize("is_listening", [False, True])
async def test_a_port_that_is_closed_or_only_pretends_gives_way_to_the_websocket(
    real_relay, monkeypatch, is_listening
):
    """Some firewalls accept every call themselves, and then say nothing."""
    url, door = parse_relay(real_relay(web_port=0).url), Door(secrets.token_bytes(32))
    with socket.create_server(("127.0.0.1", 0)) as silent:
        port = parse_relay(f"127.0.0.1:{silent.getsockname()[1]}" if is_listening else NO_RELAY)
        monkeypatch.setitem(defaults.WEBSOCKETS, port, url)
        relay = Relay(port)
        await relay.check()
        with trio.fail_after(60):
            async with trio.open_nursery() as nursery:
                nursery.start_soon(relay.meet, door, Side.WAITER)
                assert (await Relay(url).meet(door, Side.CALLER)).relay == url


async def test_a_relay_is_reached_through_the_proxy_unless_no_proxy_has_it(
    real_relay, proxy, monkeypatch
):
    relay, daemon = real_relay(web_port=0), proxy("BasicAuth ann secret", login="ann:secret@")
    await relay_at(relay.url).check()
    read_until(daemon, lambda line: f"CONNECT {relay.url.removeprefix('ws://')}" in line)
    monkeypatch.setenv("no_proxy", "elsewhere.example,127.0.0.1")
    assert [route.proxy for route in routes.to(parse_relay(relay.url))] == [None]


async def test_a_proxy_of_another_network_keeps_nobody_from_the_relay(real_relay, monkeypatch):
    monkeypatch.setenv("https_proxy", NO_RELAY)
    monkeypatch.setenv("no_proxy", "elsewhere.example")
    await relay_at(real_relay().address).check()


@pytest.mark.parametrize(
    ("settings", "reply"), [("BasicAuth ann other", "401"), ("ConnectPort 443", "403")]
)
async def test_a_proxy_that_refuses_is_named_without_its_password(proxy, settings, reply):
    proxy(settings, login="ann:secret@")
    with pytest.raises(RelayTrouble, match=rf"The proxy 127.0.0.1:\d+ says: {reply}") as trouble:
        await relay_at(NO_RELAY).check()
    assert "secret" not in str(trouble.value)


@pytest.mark.parametrize("url", ["ftp://ann:secret@127.0.0.1", "http://ann:secret@127.0.0.1:port"])
async def test_a_proxy_that_is_misspelt_is_named_without_its_password(monkeypatch, url):
    monkeypatch.setenv("https_proxy", url)
    monkeypatch.setenv("no_proxy", "elsewhere.example")
    with pytest.raises(RelayTrouble, match="Write https_proxy like") as trouble:
        await relay_at(NO_RELAY).check()
    assert "secret" not in str(trouble.value)


async def test_a_relay_that_is_slow_at_every_step_is_given_up_in_time(autojump_clock):
    async def slowly(address, is_typed):
        await trio.sleep(routes.CONNECT_SECONDS - 0.1)
        return trio.testing.memory_stream_pair()[0]

    with pytest.raises(RelayTrouble), trio.fail_after(15):
        await Relay(parse_relay(NO_RELAY), slowly).check()

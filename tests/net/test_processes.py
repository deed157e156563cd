"""Real peers on loopback."""

import subprocess
import sys

import pytest
import trio

from p2pludo.net.address import Address
from p2pludo.protocol.wire.codec import MAX_BYTES
from tests.net import strangers
from tests.net.needs import need
from tests.processes import DEADLINE, FAST, LOCAL, PROGRAM, run, verify

pytestmark = pytest.mark.slow

CODE = "apple-zebra"


@pytest.fixture
def host(spawn):
    process = spawn("host", "--name", "Ann", "--code", CODE, *LOCAL)
    process.address = process.expect("listening", code=CODE)["address"]
    return process


def complaint(*arguments, status=1):
    done = run(*arguments)
    assert done.returncode == status
    (line,) = done.stderr.splitlines()
    return line


def test_a_wrong_address_is_wrong_usage():
    assert "is not an address" in complaint("join", "192.168.1", *LOCAL, status=2)
    assert "is not an address" in complaint("host", "--advertise", "a:b", *LOCAL, status=2)


def test_each_refusal_is_one_line_with_advice(host, monkeypatch, tmp_path):
    monkeypatch.setenv("P2PLUDO_HOME", str(tmp_path / "elsewhere"))
    join = ("join", host.address, *LOCAL)
    assert "code is wrong. Ask" in complaint(*join, "--code", "apple")
    assert "give it with --code" in complaint(*join, "--autoplay", "easy")
    assert "Choose another with --name" in complaint(*join, "--code", CODE, "--name", "ann")
    port = Address.parse(host.address).port
    assert "is in use" in complaint("host", "--bind", "127.0.0.1", "--port", port)
    host.kill()
    assert "refused the connection" in complaint(*join, "--code", CODE)


def test_a_guest_pastes_the_whole_line_or_is_asked_for_the_code(host, spawn):
    spawn("join", f" p2pludo join {host.address} --code {CODE} ", "--name", "Bob", *LOCAL)
    spawn("join", host.address, "--name", "Cy", *LOCAL).type("Apple Zebra")
    host.expect("lobby", lambda lobby: len(lobby["players"]) == 3)


def test_advertised_addresses_lead_the_invitation():
    advertised = ("--advertise", "ann.example:5", "--advertise", "10.1.2.3")
    lines = run("host", "--open", "--ui", "plain", *advertised, *LOCAL).stdout.splitlines()
    port = lines[5].rpartition(":")[2]
    assert lines[:6] == [
        "To join by the name that you advertised:",
        "  p2pludo join ann.example:5",
        "To join from this network:",
        f"  p2pludo join 10.1.2.3:{port}",
        "To join from this machine:",
        f"  p2pludo join 127.0.0.1:{port}",
    ]


def test_a_game_at_one_keyboard_imports_no_network_library():
    command = [sys.executable, "-X", "importtime", *PROGRAM[1:], "play", "--ui", "json"]
    report = subprocess.run(command, input="", capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "trio" in imported
    assert not imported & {"spake2", "noise", "zeroconf", "ifaddr"}


async def test_strangers_cost_their_own_connections_only(spawn):
    resource = pytest.importorskip("resource")
    need(resource.getrlimit(resource.RLIMIT_NOFILE)[0] > 600, "600 open files")

    player = ("--code", CODE, *LOCAL, *FAST)
    ann = spawn("host", "--name", "Ann-Kathrin", "--seats", 2, *player)
    address = Address.parse(ann.expect("listening")["address"])
    spectator = spawn("watch", address, *player)
    spectator.expect("lobby")

    with trio.fail_after(DEADLINE):
        async with trio.open_nursery() as nursery:
            await nursery.start(strangers.loiter, address, 500)
            for data in strangers.nonsense():
                answer = await strangers.babble(address, data)
                assert len(answer) <= len(strangers.GREETING) + 35  # at most its SPAKE2 message
            for _ in range(4):
                await strangers.guess(address)
            assert await strangers.flood(address, CODE)
            assert await strangers.flood(address, CODE, bytes(MAX_BYTES))

            bob = spawn("join", address, "--name", "Bob", *player)
            ends = [await trio.to_thread.run_sync(p.expect, "over") for p in (ann, bob, spectator)]
            nursery.cancel_scope.cancel()
    assert len({end["head"] for end in ends}) == 1
    assert not ann.all("away")
    assert verify(ends[2]["log"])["finished"]
    assert [process.wait() for process in (ann, bob, spectator)] == [(0, "")] * 3

"""What the phones' server refuses, and that none of it ends the game."""

import http.client
import json
import random
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from p2pludo.net.address import Address
from p2pludo.net.direct import home_network, interfaces
from p2pludo.net.invitation.listening import Invitation, Reach
from p2pludo.ui.phones import callers
from tests.processes import DEADLINE, run


@pytest.fixture
def table(laptop, handset):
    """After the test, a phone that sat down before it must still be able to chat."""
    ann = laptop("play")
    ann.oma, ann.link = handset(ann.url).sit("Oma"), urlsplit(ann.url)
    yield ann
    ann.oma.send(say="Still here")
    ann.expect("chat", text="Still here")
    ann.type("quit")
    assert ann.wait() == (0, "")


def get(link, path=None, **headers):
    connection = http.client.HTTPConnection(link.netloc, timeout=DEADLINE)
    connection.request("GET", path or link.path, headers=headers)
    with connection.getresponse() as response:
        return response.status, response.read().decode(), response.headers


def websocket(table, path=None, **options):
    return connect(f"ws://{table.link.netloc}{path or table.link.path}", proxy=None, **options)


def dial(table):
    return socket.create_connection((table.link.hostname, table.link.port), DEADLINE)


def read_to_the_end(caller):
    with suppress(ConnectionError):
        while caller.recv(1 << 16):
            pass


def test_only_the_link_leads_to_the_page_which_is_in_the_phones_language(table):
    link = table.link
    status, page, headers = get(link, **{"Accept-Language": "fr-CH, de-AT;q=0.9, en;q=0.8"})
    assert status == 200 and '<html lang="de">' in page and len(page.encode()) <= 150_000
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert '<html lang="en">' in get(link, **{"Accept-Language": "fr"})[1]
    assert len(link.path) > 22
    for path in ["/", link.path[:-1], link.path + "/", "/%C3%A4", "/../../etc/passwd", "/phone.js"]:
        assert get(link, path)[0] in (403, 404), path
    assert get(link, Host=f"evil.example:{link.port}")[0] == 403
    assert get(link, Origin="http://evil.example")[0] == 403


def test_a_websocket_needs_the_secret_and_our_own_origin(table):
    for path, origin in [("/guess", None), (None, "http://evil.example"), (None, "null")]:
        with pytest.raises(InvalidStatus, match="403"), websocket(table, path, origin=origin):
            pass


def test_a_phone_reaches_no_command_and_nonsense_is_ignored(table, handset):
    watcher = handset(table.url, seat="ä" * 22)
    for phone in (watcher, table.oma):
        for text in [
            "quit",
            "[" * 2000,
            '{"tap": 1}',
            '{"tap": "kick Ann"}',
            "null",
            '{"say": ""}',
        ]:
            phone.socket.send(text)
    watcher.send(say="Boo")
    assert "visible" in watcher.refusal(name="\ud800\x00")
    table.oma.send(say="quit\n\x1b[2J\ud800")
    assert table.expect("chat")["text"] == "quit \x1b[2J\ufffd"
    watcher.hears("Oma: quit ?[2J")
    assert len(table.oma.frame["seats"]) == 2


@pytest.mark.parametrize(
    "messages",
    [
        [random.Random(0).randbytes(8 * callers.LONGEST_MESSAGE).hex()],
        ["x" * 3 * 10**7],
        ["{}"] * 5000,
        [b"bytes"],
    ],
    ids=["long", "compressed", "many", "binary"],
)
def test_too_much_ends_the_connection_before_anything_more_is_heard(table, messages):
    with websocket(table) as caller, pytest.raises(ConnectionClosed):
        for message in ['{"language": "en", "seat": ""}', *messages, '{"name": "Pal"}']:
            caller.send(message)
        while "Pal" not in caller.recv(DEADLINE):
            pass


def test_one_address_gets_only_so_many_connections_and_silent_ones_are_closed(table):
    with ExitStack() as held:
        slow = [held.enter_context(dial(table)) for _ in range(callers.MOST_FROM_ONE - 1)]
        for caller in slow:
            caller.sendall(b"GET / HTTP/1.1\r\nHost: slow")
        with pytest.raises(ConnectionError):
            get(table.link)
        for caller in slow:
            read_to_the_end(caller)
    assert get(table.link)[0] == 200


@pytest.mark.parametrize(
    "sent",
    [
        b"\x16\x03\x01" + bytes(99),
        b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + b"\xff" * 99,
        b"G" * 10**5,
        b"GET / HTTP/1.1\r\nHost: a\r\nUpgrade: h2c\r\nHTTP2-Settings: x\r\n\r\n",
    ],
    ids=["tls", "http2", "endless", "upgrade"],
)
def test_what_is_no_request_ends_only_its_own_connection(table, sent):
    with dial(table) as caller:
        with suppress(OSError):
            caller.sendall(sent)
            caller.shutdown(socket.SHUT_WR)
        read_to_the_end(caller)


def test_phones_are_served_at_no_public_address(monkeypatch):
    def machine(*hosts):
        found = [Invitation.at(Address(host)) for host in hosts]
        vpn = Invitation(Address("10.8.0.2"), Reach.VPN)
        monkeypatch.setattr(interfaces, "invitations", lambda bound: [*found, vpn])
        return home_network.hosts(None)

    assert machine("8.8.8.8", "192.168.1.5", "100.64.0.7", "2a00:1450::1") == ["192.168.1.5"]
    assert machine("8.8.8.8") == home_network.hosts("0.0.0.0") == ["127.0.0.1"]
    done = run("play", "--phones", "--bind", "8.8.8.8")
    assert done.returncode == 2 and "--bind must be a private address" in done.stderr


def test_nothing_of_the_server_is_there_until_someone_types_phones():
    script = (
        "import sys; from p2pludo.cli.main import main; main(sys.argv[1:]);"
        "print(sorted({'hypercorn', 'starlette', 'qrcode'} & set(sys.modules)), file=sys.stderr)"
    )
    command = [sys.executable, "-c", script, "play", "--bind", "127.0.0.1", "--ui", "json"]
    for typed, loaded in ("quit", []), ("phones\nquit", ["hypercorn", "starlette"]):
        done = subprocess.run(command, input=typed + "\n", capture_output=True, text=True)
        assert done.stderr.strip() == str(loaded)
        assert ('"event": "phones"' in done.stdout) == bool(loaded)


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has only one loopback address")
def test_a_laptop_that_comes_back_to_a_network_has_its_old_link_there():
    script = """
import sys
from p2pludo.cli.main import main
from p2pludo.net.direct import home_network

networks = [["127.0.0.1"], ["127.0.0.2"], ["127.0.0.1"]]
home_network.hosts = lambda bind: networks.pop()
main(sys.argv[1:])
"""
    command = [sys.executable, "-c", script, "play", "--ui", "json"]
    done = subprocess.run(command, input="phones\n" * 3 + "quit\n", capture_output=True, text=True)
    events = map(json.loads, done.stdout.splitlines())
    home, away, back = (event["url"] for event in events if event["event"] == "phones")
    assert urlsplit(away).hostname == "127.0.0.2" and back == home


def test_an_error_that_the_game_cannot_outlive_is_not_hidden_in_a_connection(laptop, handset):
    script = """
import sys
from p2pludo.cli.main import main
from p2pludo.problem import Problem
from p2pludo.session.household import Household

def fail(*arguments):
    raise Problem("The disk is full.")

Household.bring = fail
sys.exit(main())
"""
    ann = laptop("play", program=[sys.executable, "-c", script])
    handset(ann.url).send(name="Oma")
    status, errors = ann.wait()
    assert status == 1 and "The disk is full." in errors + str(ann.events)

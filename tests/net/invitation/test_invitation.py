import subprocess

import ifaddr
import pytest

from p2pludo.net.address import Address
from p2pludo.net.direct import interfaces
from p2pludo.net.invitation import join_line
from p2pludo.net.invitation.codes import WORDS
from p2pludo.net.invitation.listening import Invitation, Listening, Reach
from p2pludo.ui.text import invite
from tests.net.needs import need_programs

EVERYWHERE = [Address("0.0.0.0"), Address("::")]


@pytest.fixture
def lines(monkeypatch):
    """The invitation on a machine with these interfaces."""

    def on(bound=EVERYWHERE, code="apple-zebra", **numbers):
        adapters = [
            ifaddr.Adapter(
                name, name, [ifaddr.IP((h, 0, 0) if ":" in h else h, 0, name) for h in own]
            )
            for name, own in {"lo": ["127.0.0.1", "::1"], **numbers}.items()
        ]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
        monkeypatch.setattr(interfaces, "_is_up", lambda name, host: True)
        return invite.lines(Listening(bound[0], code, tuple(interfaces.invitations(bound))))

    return on


def test_a_laptop_at_home_says_what_to_try_for_the_internet(lines):
    assert lines(wlan0=["192.168.1.5", "fe80::1", "fd00::5"], docker0=["172.17.0.1"]) == [
        "To join from this network:",
        "  p2pludo join 192.168.1.5:47406 --code apple-zebra",
        "To join from this machine:",
        "  p2pludo join 127.0.0.1:47406 --code apple-zebra",
        "For friends in other homes, host with --internet.",
        "If nobody gets in, open TCP port 47406 in your firewall.",
    ]


def test_each_address_says_whom_it_reaches(lines):
    assert lines(code=None, eth0=["2a00::1", "2a00::2"], tailscale0=["100.64.0.7"]) == [
        "To join over your VPN:",
        "  p2pludo join 100.64.0.7:47406",
        "To join from the internet, if no firewall is in the way:",
        '  p2pludo join "[2a00::1]:47406"',
        "To join from this machine:",
        "  p2pludo join 127.0.0.1:47406",
    ]


@pytest.mark.parametrize(
    "host",
    [
        "10.0.0.1",
        "172.16.0.1",
        "100.64.0.1",
        "169.254.1.1",
        "fd00::1",
        "fec0::1",
        "::ffff:10.0.0.1",
    ],
)
def test_a_private_address_never_passes_for_a_public_one(host):
    assert Invitation.at(Address(host)).reach is Reach.NETWORK


def test_only_addresses_that_are_listened_at_are_offered(lines):
    numbers = {"eth0": ["192.168.1.5", "2a00::1"], "wg0": ["10.8.0.2"]}
    assert "2a00" not in str(lines(bound=EVERYWHERE[:1], **numbers))
    assert lines(bound=[Address("10.8.0.2")], code=None, **numbers)[:-2] == [
        "To join over your VPN:",
        "  p2pludo join 10.8.0.2:47406",
    ]
    assert "No other machine" in lines(bound=[Address("127.0.0.1")], **numbers)[-1]


def test_the_longest_ipv4_line_fits_80_columns(lines):
    code = "-".join([max(WORDS, key=len)] * 4)
    assert max(map(len, lines(code=code, eth0=["192.168.178.100"]))) <= 80


@pytest.mark.parametrize("code", ["it's", "$HOME", "50%", "a&b", 'a"b', "!!", "---"])
def test_a_code_that_shells_would_alter_stays_off_the_line(lines, code):
    found = lines(code=code)
    assert found[1] == "  p2pludo join 127.0.0.1:47406"
    assert f"Guests are asked for the code: {code}" in found


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_the_line_pastes_into_a_shell(shell):
    need_programs(shell)
    line = invite.join_line(Address("2001:db8::1", 5), "-two words")
    script = f'p2pludo() {{ printf "%s\\n" "$@"; }}; {line}'
    words = subprocess.run([shell, "-c", script], capture_output=True, text=True).stdout.split("\n")
    assert words == ["join", "[2001:db8::1]:5", "--code", "two-words", ""]
    assert join_line.read(line)[:2] == (Address("2001:db8::1", 5), "two-words")


@pytest.mark.parametrize("name", ["bridge100", "vEthernet (Default Switch)", "vEthernet (nat)"])
def test_the_network_of_a_virtual_machine_is_left_out(lines, name):
    assert "172.20" not in "".join(lines(en0=["192.168.1.5"], **{name: ["172.20.0.1"]}))


def test_a_virtual_switch_that_is_the_only_way_out_is_offered(lines):
    assert "192.168.1.5" in "".join(lines(**{"vEthernet (External)": ["192.168.1.5"]}))

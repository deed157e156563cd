from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from p2pludo.net.address import DEFAULT_PORT, Address, is_relative
from p2pludo.net.invitation import join_line
from p2pludo.problem import Problem

PIECES = [*"[]:./%\"' -=\0\n0ü", "::", "1", "255", "65536", "a", "fe80", "://", "--code", "join "]
TEXTS = st.text() | st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@pytest.mark.parametrize(
    ("text", "host", "port"),
    [
        ("192.168.1.5", "192.168.1.5", DEFAULT_PORT),
        ("192.168.1.5:80", "192.168.1.5", 80),
        (" 192.168.1.5 : 80\n", "192.168.1.5", 80),
        ("192.168.1.5 80", "192.168.1.5", 80),
        ("192.168.1.5:80.", "192.168.1.5", 80),
        ("anns-laptop.local", "anns-laptop.local", DEFAULT_PORT),
        ("bücher.example:1", "bücher.example", 1),
        ("[::1]:80", "::1", 80),
        ("[::1]", "::1", DEFAULT_PORT),
        ("2001:db8::80", "2001:db8::80", DEFAULT_PORT),
        ("[fe80::1%eth0]:80", "fe80::1%eth0", 80),
        ("'[::1]:80'", "::1", 80),
        ("\u201cexample.org:80\u201d", "example.org", 80),
        ("<http://example.org:80/>", "example.org", 80),
        ("TCP://[::1]:80", "::1", 80),
    ],
)
def test_an_address_is_read_as_people_type_it(text, host, port):
    assert Address.parse(text) == (host, port)


@pytest.mark.parametrize(
    "text",
    ["", ":80", "a:0", "a:65536", "a:b", "a b", "a..b", "[a]:1", "192.168.1", "1.2.3.256", "47406"],
)
def test_a_wrong_address_comes_with_an_example(text):
    with pytest.raises(Problem, match=r"is not an address.*like 192"):
        Address.parse(text)


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("[::1]:80", None),
        ('  p2pludo join "[::1]:80"', None),
        ('p2pludo join "[::1]:80" --code otter-piano', "otter-piano"),
        ("$ python -m p2pludo watch [::1]:80 --name Ann --code=otter --ui plain", "otter"),
        ("To join from this machine:\n  p2pludo join [::1]:80 --code 'a b'\n", "a b"),
        ("`p2pludo join [::1]:80 \u2014code otter`", "otter"),
        ("[::1]:80 --code otter piano", "otter piano"),
        ("join [::1]:80 --code", None),
    ],
)
def test_a_pasted_line_gives_the_address_and_the_code(line, code):
    assert join_line.read(line) == (Address("::1", 80), code, ())


@settings(max_examples=500)
@given(TEXTS)
def test_any_text_is_a_problem_or_an_address_that_reads_back(text):
    with suppress(Problem):
        join_line.read(text)
    try:
        address = Address.parse(text)
    except Problem:
        return
    assert Address.parse(str(address)) == address


def test_relative_numbers_are_known_in_every_spelling():
    relative = ["127.8.0.1", "::1", "::ffff:127.0.0.1", "0.0.0.0", "::", "169.254.0.9", "fe80::1"]
    assert all(map(is_relative, [*relative, "224.0.0.251", "255.255.255.255"]))
    assert not any(map(is_relative, ["192.168.1.5", "fd00::1", "2001:db8::1", "example.org"]))

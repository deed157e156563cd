"""An invitation as chat programs, input methods and people deliver it."""

import pytest

from p2pludo.cli import arguments
from p2pludo.net.address import Address
from p2pludo.net.invitation import codes, join_line
from tests.processes import LOCAL

AT, CODE, DOOR = "192.168.1.5:47406", "apple-zebra-wolf-tulip", "lemon-robot-garden"
CODES = [
    CODE.replace("-", " "),
    f"\u200b{CODE}\u200e",
    "apple-ze\u00adbra-wolf-tulip",
    f"\u201c{CODE}\u201d",
    f"{CODE}!",
    f"{CODE})",
    f"*{CODE}*\U0001f3b2",
    f"{CODE} see you at eight, from Ann",
    "apple-zebra-wolv-tulip",
    "apple-zebra-wolv-tulip thanks",
    f"{CODE} - see you",
    "Appel Zebra Wolf Tullip.",
    "apple-zebra-\\\n  wolf-tulip",
    "\uff41pple\u3001zebra\u3001wolf\u3001tulip\u3002",
]
LINES = [
    *(f"p2pludo join {AT} --code {code}" for code in CODES),
    *(f"join {AT} {dash}code {CODE}" for dash in ("\u2014", "\u2013", "\u200e--")),
    f"p2pludo join \u200e{AT}\u200b --code {CODE}",
    f"p2pludo join 192.168.1\u00ad.5\uff1a47406 --code={CODE}",
    f"p2pludo join {AT} --code=apple zebra wolf tulip",
    f"p2pludo join {AT} --code\u200b {CODE}",
    f"p2pludo join {AT} --code\u00a0{CODE}",
    f"Hi \u2014come play p2pludo join {AT} --code {CODE}",
    f"Come and join us: p2pludo join {AT} --code {CODE} and join soon!",
    f"p2pludo join {AT} \\\n  --code {CODE}",
    f"The address is {AT}, and the code {CODE}. Please join us",
]


def holds_the_code(text):
    return codes.password(CODE) in map(codes.password, join_line.readings(text))


@pytest.mark.parametrize("line", LINES)
def test_a_line_gives_its_address_and_its_code(line):
    table, code, _relays = join_line.read(line)
    assert table == Address.parse(AT) and holds_the_code(code)


@pytest.mark.parametrize("line", LINES[:-4])
def test_so_does_the_same_line_in_a_shell(line):
    args = arguments.read(line.replace("\\\n  ", "").removeprefix("p2pludo ").split(" "))
    table, code, _relays = join_line.read(" ".join([args.address, *args.more_words]))
    assert table == Address.parse(AT) and holds_the_code(args.code or code)


@pytest.mark.parametrize("text", [*CODES, *LINES, f"p2pludo join {DOOR}-{CODE} --relay a:1"])
def test_anything_that_holds_the_code_will_do_for_the_code(text):
    assert holds_the_code(text) and join_line.readings(text)[0] == text


@pytest.mark.parametrize(
    ("line", "address", "code"),
    [
        (f"join --code apple zebra wolf tulip {AT}", AT, "apple zebra wolf tulip"),
        (f"join --name Bob {AT} --code my own secret", AT, "my own secret"),
        ("join --code=-x laptop", "laptop", "-x"),
        ("join --code apple laptop", "laptop", "apple"),
        (f"join {AT} --code my own secret \u2014name Bob", AT, "my own secret"),
        (f"{DOOR}-{CODE}", f"{DOOR}-{CODE}", None),
        (f"{DOOR}-{CODE} --name Bob".replace("-", " ", 6), "lemon", None),
    ],
)
def test_a_command_line_needs_no_quotes_and_the_words_no_command(line, address, code):
    args = arguments.read(line.split())
    assert (args.command, args.address, args.code) == ("join", address, code)


@pytest.mark.parametrize("greeting", ["Good morning", "Message:"])
def test_a_greeting_may_hold_words_of_the_list(greeting):
    assert join_line.read(f"{greeting} {DOOR}-{CODE}").table == (DOOR, CODE)


def test_a_hosts_own_code_may_be_continued_on_the_next_line():
    assert join_line.read(f"p2pludo join {AT} --code my-se\\\n  cret").code == "my-secret"


def test_a_relay_is_read_without_the_words_after_it():
    line = f"p2pludo join {DOOR}-{CODE} --relay [::1]:2 --relay a.example:1! See you"
    assert join_line.read(line).relays == ("[::1]:2", "a.example:1")


@pytest.mark.parametrize("code", [CODE, "apple-zebra-wolv-tulip!"])
def test_a_code_is_tried_as_typed_and_then_as_meant(spawn, code):
    address = spawn("host", *LOCAL, "--name", "Ann", "--code", code).expect("listening")["address"]
    typed = "apple-zebra-wolv-tulip!"
    spawn("join", address, "\u2014code", typed, *LOCAL, "--name", "Bob").expect("lobby", host="Ann")
    asked = spawn("watch", address, *LOCAL)
    asked.type(f"p2pludo join {address} \\\n  --code {typed}")
    asked.expect("lobby", host="Ann")


def test_a_code_is_mended_through_a_relay_too(spawn, real_relay):
    flags = "--relay", real_relay().address, *LOCAL
    words = spawn("host", *flags, "--name", "Ann", "--code", CODE).expect("listening")["invitation"]
    door = words.removesuffix(CODE)
    spawn("join", f"{door}code", "--code", f"{CODE}!", *flags).expect("lobby", host="Ann")

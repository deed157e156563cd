import random
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from p2pludo.net.address import Address
from p2pludo.net.invitation import join_line
from p2pludo.net.invitation.codes import WORDS, password
from p2pludo.net.invitation.word_invitation import WordInvitation
from p2pludo.problem import Problem

DOOR, CODE = "lemon-robot-garden", "apple-zebra-wolf-tulip"
WHOLE = f"{DOOR}-{CODE}"


@pytest.mark.parametrize(
    "text",
    [
        WHOLE,
        "lemon robot garden  apple zebra wolf tulip",
        "Lemon, Robot, Garden, Apple, Zebra, Wolf, Tulip.",
        WHOLE.replace("-", "\u2013"),
        WHOLE.replace("-", "."),
        WHOLE.replace("-", ""),
        "lemon-robot-garden-\napple-zebra-wolf-tulip",
        f"\u201c\u200e{WHOLE}\u200b\u201d",
        f"To join from anywhere:\n  p2pludo join {WHOLE} --name Bob",
        WHOLE.replace("wolf", "wolv"),
        "lemmon-robbot-gardn-appel-zeebra-wolv-tullip",
        f"{WHOLE}:47406",
        f"Hello Grandma, type this: {WHOLE}! Please join us soon",
    ],
)
def test_the_words_are_read_as_people_type_them(text):
    assert join_line.read(text) == (WordInvitation(DOOR, CODE), CODE, ())


def test_a_pasted_line_gives_its_relays():
    line = f'p2pludo join {WHOLE} --relay \\\na.example:1 \u2014relay "[::1]:2"'
    assert join_line.read(line).relays == ("a.example:1", "[::1]:2")


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (WHOLE.replace("tulip", "toolip"), "'toolip' is misspelt. Did you mean tulip?"),
        (WHOLE.replace("zebra", "qqq"), "'qqq' is misspelt. Ask the host to spell it."),
        ("lemmonn-robbot-gardn-appel-zeebra-wolv-tullip", "The word 'lemmonn' is misspelt"),
        (CODE, "seven words, and these are 4"),
        (WHOLE.removeprefix("lemon-"), "seven words, and these are 6"),
        (f"{WHOLE}-wolf", "seven words, and these are 8"),
        (DOOR, "seven words, and these are 3"),
        (f"{WHOLE[6:]} see you tomorrow evening everybody", "seven words, and these are 11"),
        ("lemon robot", "seven words, and these are 2"),
        (f"{WHOLE[6:]} from Ann", "seven words, and these are 8"),
    ],
)
def test_a_mistake_is_named(text, advice):
    with pytest.raises(Problem) as raised:
        join_line.read(text)
    assert advice in str(raised.value)


@pytest.mark.parametrize(
    ("dropped", "slips"), [(0, 1), (0, 2), (1, 0), (1, 1), (2, 0), (3, 0), (4, 0)]
)
def test_no_mistake_gets_a_word_of_the_code_to_a_relay_or_a_name_server(dropped, slips):
    """Some words are left out, and some letters or hyphens are changed or left out."""
    chance = random.Random(0)
    for _ in range(200):
        words = chance.choices(WORDS, k=7)
        kept = sorted(chance.sample(range(7), 7 - dropped))
        signs = list("-".join(words[index] for index in kept))
        for _ in range(slips):
            signs[chance.randrange(len(signs))] = chance.choice(["", "", ".", "-", *"aeimnrst"])
        with suppress(Problem):
            assert join_line.read("".join(signs)).table.door == "-".join(words[:3])


@pytest.mark.parametrize("text", [WHOLE, CODE, f"{WHOLE}:4001", f"http://{WHOLE}.example.org"])
def test_an_invitation_is_never_an_address(text):
    with pytest.raises(Problem, match="That is an invitation"):
        Address.parse(text)


@pytest.mark.parametrize(
    "name",
    [
        "laptop",
        "family-laptop",
        "anns-family-laptop",
        "anns-old-macbook-pro",
        "ip-10-0-0-1",
        "family-kitchen-laptop-2.local",
        "family-laptop.garden-office.example.org",
    ],
)
def test_the_name_of_a_host_stays_one(name):
    assert join_line.read(name).table == Address(name)


@pytest.mark.parametrize(
    ("code", "written"),
    [
        (CODE, CODE),
        ("otter-piano-maple-wolf", "otter-piano-maple-wolf"),
        ("xyzzy 42", "xyzzy-42"),
        ("secret", "code-secret"),
        ("apple-zebra", "code-apple-zebra"),
        ("code-red", "code-code-red"),
        ("it's", "code"),
        (None, "code"),
    ],
)
def test_a_hosts_own_code_is_marked_only_where_it_must_be(code, written):
    assert str(WordInvitation(DOOR, code)) == f"{DOOR}-{written}"


@given(st.text(min_size=1, max_size=30) | st.lists(st.sampled_from(WORDS)).map(" ".join))
def test_any_code_is_read_back_or_asked_for(code):
    table, read, _ = join_line.read(str(WordInvitation(DOOR, code)))
    assert table.door == DOOR and (read is None or password(read) == password(code))

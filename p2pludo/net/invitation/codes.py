"""The table's code, which is its password: four words that can be read out over the phone."""

import re
import secrets
import unicodedata
from itertools import groupby, takewhile

CODE_WORDS = 4

# 256 words, so a code has 32 bits. Any two differ in at least three letters and in their first
# four, and none begins another, so they stay apart without their separators.
WORDS = """
acorn album almond anchor animal apple apricot apron atlas autumn avocado balloon bamboo banana
bandit banjo basket beaver bicycle biscuit blossom bottle bridge broom buffalo butter cabbage cabin
cactus camel candle canyon captain caravan carpet cartoon cherry chimney cinema circus cloud
coconut coffee compass concert costume cotton country cricket crystal cushion daisy dentist diamond
doctor dolphin domino donkey dragon eagle eclipse elbow emerald empire engine evening factory
falcon family farmer feather finger flute forest fortune fossil freedom frog galaxy garden garlic
gazelle giant giraffe glove goblin gorilla gravity guitar hamster harmony harvest helmet hippo
history holiday horizon hotel iceberg igloo insect island jaguar jelly jigsaw journey jungle kayak
ketchup kingdom kitchen koala ladder lagoon lantern laptop legend lemon leopard library liquid
lizard lobster luggage machine magnet mammoth marble meadow mermaid message mirror morning muffin
museum music mustard mystery napkin nature network noodle nutmeg ocean octopus office onion opera
orange orbit ostrich oxygen package palace panda papaya paprika parrot peacock peanut pelican
penalty pencil penguin pepper perfume phantom picnic pigeon pillow pirate pizza plastic poem
popcorn potato pottery present pretzel protein pudding pumpkin puzzle pyramid rabbit radio rainbow
raven recipe rescue ribbon robot royal ruby safari salad sardine sausage scarf school science
scooter secret shelter signal silver siren sofa soldier spider spinach spirit sponge spring stadium
statue student subway sugar sultan summer sunset taxi temple tennis textile thunder tornado tourist
tractor traffic trolley trophy trumpet tulip tunnel turtle tuxedo unicorn vanilla video village
vinegar violin vitamin volcano voyage waffle walnut welcome whisper window witness wolf zebra
zigzag
""".split()  # noqa: SIM905


def make_code() -> str:
    return random_words(CODE_WORDS)


def random_words(count: int) -> str:
    return "-".join(secrets.choice(WORDS) for _ in range(count))


def password(code: str | None) -> bytes:
    """The code as the handshake uses it: without letter case and separators."""
    folded = unicodedata.normalize("NFKC", code or "").casefold()
    return ("".join(parts_of(folded)) or folded).encode(errors="replace")


def for_any_shell(code: str) -> str | None:
    """The same code in a form that no shell alters, if it has one."""
    parts = parts_of(code)
    return "-".join(parts) if "".join(parts).isalnum() else None


def parts_of(code: str) -> list[str]:
    return "".join(" " if _is_separator(character) else character for character in code).split()


def visible(text: str) -> str:
    """The text without chat programs' invisible signs, and with wide letters made ordinary."""
    shown = "".join(c for c in text if unicodedata.category(c) != "Cf")
    return unicodedata.normalize("NFKC", shown)


def among(text: str, count: int = CODE_WORDS) -> list[str]:
    """The run of exactly `count` words from `WORDS` in the text; empty unless there is just one.

    Typos are mended only if the text has no other words, or if hyphens mark the run. Otherwise the
    "from" of a greeting would be read as "frog".
    """
    if whole := _run_in(text, count):
        return whole
    joined = {tuple(run) for part in text.split() if "-" in part and (run := _run_in(part, count))}
    return list(joined.pop()) if len(joined) == 1 else []


def _run_in(text: str, count: int) -> list[str]:
    words = re.findall(r"[^\W\d_]+", visible(text).casefold())
    words = [part for word in words for part in taken_apart(word)]
    if len(words) == count:
        words = [listed_word(word) or word for word in words]
    runs = {tuple(run) for is_listed, run in groupby(words, WORDS.__contains__) if is_listed}
    fitting = [run for run in runs if len(run) == count]
    return list(fitting[0]) if len(fitting) == 1 else []


def listed_word(word: str) -> str | None:
    """The word of `WORDS` that is meant, with at most one typo. None unless just one fits."""
    word = word.casefold()
    if word in WORDS:
        return word
    near = [listed for listed in WORDS if _is_one_slip(word, listed)]
    return near[0] if len(near) == 1 else None


def taken_apart(word: str) -> list[str]:
    """Split words of `WORDS` that were run together. Any other word is returned whole."""
    found = listed_in(word)
    return found if "".join(found) == word else [word]


def listed_in(text: str) -> list[str]:
    return re.findall("|".join(WORDS), text)


def _is_one_slip(typed: str, meant: str) -> bool:
    """Whether just one letter is wrong, missing or extra, or two neighbours are swapped."""
    same = len(list(takewhile(bool, map(str.__eq__, typed, meant))))
    typed, meant = typed[same:], meant[same:]
    return typed[1:] in (meant, meant[1:]) or typed in (meant[1:], meant[1::-1] + meant[2:])


def _is_separator(character: str) -> bool:
    return character in "_.,/+" or unicodedata.category(character) == "Pd"

"""Puts right what a chat program or a lack of quotes does to a command line."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

_LONG_DASH = re.compile(r"^[\u200b-\u200f]*[\u2010-\u2015\u2212\uff0d]+(?=[a-z][a-z-]+(=|$))")
_WITH_CODE = re.compile(r"--code[\u200b-\u200f]*(?:[=\s]([^-].*))?")
_TAKE_ANY_TEXT = ("--", "--code", "--name", "--players")


def mended(words: Sequence[str]) -> list[str]:
    found = [
        word if before in _TAKE_ANY_TEXT else _LONG_DASH.sub("--", word)
        for before, word in zip(["", *words], words, strict=False)
    ]
    found = [part for word in found for part in _code_apart(word)]
    if _begins_an_invitation(_up_to_a_flag(found)):
        found.insert(0, "join")
    return _with_code_in_one(found) if "--code" in found else found


def _code_apart(word: str) -> list[str]:
    """Split `--code` from a code joined to it by `=`, or by a space the shell did not split at."""
    found = _WITH_CODE.fullmatch(word)
    return ["--code", *filter(None, [found[1]])] if found else [word]


def _begins_an_invitation(words: list[str]) -> bool:
    if not words or (len(words) < 7 and "-" not in words[0]):
        return False
    from p2pludo.net.invitation import codes, word_invitation  # `--help` does without these

    is_listed = codes.listed_word(words[0].partition("-")[0].strip(",")) is not None
    return is_listed and word_invitation.resembles(" ".join(words))


def _with_code_in_one(words: list[str]) -> list[str]:
    """Join the words after `--code` into one argument, except any that may be the address."""
    from p2pludo.net.invitation import codes

    start = words.index("--code") + 1
    code = _up_to_a_flag(words[start:])
    has_address = any(not (_is_flag(a) or _is_flag(b)) for a, b in pairwise(words[:start]))
    if words[0] != "host" and not has_address:
        four = code[: codes.CODE_WORDS]
        is_usual = len(four) == codes.CODE_WORDS and all(map(codes.listed_word, four))
        code = four if is_usual else code[:1]
    return [*words[:start], " ".join(code), *words[start + len(code) :]] if code else words


def _up_to_a_flag(words: list[str]) -> list[str]:
    return list(takewhile(lambda word: not _is_flag(word), words))


def _is_flag(word: str) -> bool:
    return word.startswith("-") and word != "-"

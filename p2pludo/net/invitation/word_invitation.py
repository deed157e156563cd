"""The invitation that is read over the phone: three words for the table's door, then the code.

The *door* is the table's name on a relay, and the code is its password. A relay can work out the
words of any door that it is asked for, and a name server sees any name that is looked up. So a
mistake must be caught here, before a word of the code is taken for a door or a host name.
"""

import re
from typing import NamedTuple

from p2pludo.net.invitation import codes
from p2pludo.net.invitation.codes import CODE_WORDS, WORDS
from p2pludo.problem import Problem, nearest, together

DOOR_WORDS = 3
ALL_WORDS = DOOR_WORDS + CODE_WORDS

_OWN_CODE = "code"  # this word after the door says that the rest is not to be checked
_LIKENESS = 0.75  # one wrong letter in a word of four


class WordInvitation(NamedTuple):
    door: str  # its words, joined by hyphens
    code: str | None  # None if it has to be given apart

    def __str__(self) -> str:
        """The words with hyphens. A code that a shell would alter is left out, to be asked for."""
        code = codes.for_any_shell(self.code or "")
        if code and _reads_back(plain := f"{self.door}-{code}", code):
            return plain
        return "-".join(filter(None, [self.door, _OWN_CODE, code]))


class Misspelt(Problem):
    """An invitation that lacks nothing but the right spelling of these words."""

    def __init__(self, words: list[str]) -> None:
        all_of_them = together([_misspelt(word) for word in words])
        super().__init__(all_of_them.template, **all_of_them.values)
        self.words = words


def make_door() -> str:
    return codes.random_words(DOOR_WORDS)


def resembles(text: str) -> bool:
    """Whether this is meant as an invitation, however badly typed, and is no name of a host.

    Names such as `anns-family-laptop` stay names, and so does nearly any with a domain or port.
    """
    text = _folded(text)
    label = text.partition(".")[0]
    if len(codes.listed_in(label)) > DOOR_WORDS or len(codes.listed_in(text)) > CODE_WORDS:
        return True
    if re.search(r"\.\w+$|:", text):
        return False
    words = _words(text)
    if len(words) <= DOOR_WORDS:
        return sum(word in WORDS for word in words) >= (2 if " " in text else DOOR_WORDS)
    wordlike = [word for word in words if len(word) > 3 and word.isalpha()]
    return len(wordlike) >= ALL_WORDS - 1 or sum(map(_is_near_a_word, words)) >= DOOR_WORDS


def read(text: str) -> WordInvitation:
    """Parse an invitation. Raises a `Problem` for misspelt words, or a wrong number of them."""
    words = _words(_folded(text))
    door, rest = words[:DOOR_WORDS], words[DOOR_WORDS:]
    is_marked = rest[:1] == [_OWN_CODE]
    is_own_code = is_marked or _is_unlike_a_code(rest)
    has_own_code = is_own_code and all(map(codes.listed_word, door))
    if not has_own_code and (seven := codes.among(text, ALL_WORDS)):
        return WordInvitation("-".join(seven[:DOOR_WORDS]), "-".join(seven[DOOR_WORDS:]))
    door = [codes.listed_word(word) or word for word in door] if is_marked else door
    if not is_own_code and len(words) == ALL_WORDS:
        words = [codes.listed_word(word) or word for word in words]
        door, rest = words[:DOOR_WORDS], words[DOOR_WORDS:]
    misspelt = [word for word in (door if is_own_code else words) if word not in WORDS]
    if misspelt and (is_own_code or len(words) <= ALL_WORDS):
        raise Misspelt(misspelt)
    if not is_own_code and len(words) != ALL_WORDS:
        raise Problem(
            "An invitation has seven words, and these are {count}. Check them with the host.",
            count=len(words),
        )
    return WordInvitation("-".join(door), "-".join(rest[1:] if is_marked else rest) or None)


def with_word_replaced(text: str, wrong: str, right: str) -> str:
    """The text with `wrong`, a word of a `Misspelt`, replaced. `right` must have only letters."""
    whole_word = rf"(?<![^\W_]){re.escape(wrong)}(?![^\W_])"
    return re.sub(whole_word, right, codes.visible(text), count=1, flags=re.IGNORECASE)


def _is_unlike_a_code(words: list[str]) -> bool:
    """Whether these cannot be a four-word code, even one with typos or a greeting after it."""
    if sum(word in WORDS for word in words[:CODE_WORDS]) >= CODE_WORDS - 1:
        return False
    return 2 * len("".join(filter(_is_near_a_word, words))) < len("".join(words))


def _reads_back(text: str, code: str) -> bool:
    """Whether `read` finds `code` in the text. It may take a host's own code for a misspelt one."""
    try:
        return codes.password(read(text).code) == codes.password(code)
    except Problem:
        return False


def _folded(text: str) -> str:
    return codes.visible(text).casefold()


def _words(text: str) -> list[str]:
    return [word for part in codes.parts_of(text) for word in codes.taken_apart(part)]


def _is_near_a_word(word: str) -> bool:
    """Whether it may be a word of the list with a slip in it, or several that were run together."""
    if len("".join(codes.listed_in(word))) >= _LIKENESS * len(word):
        return True
    about_as_long = [listed for listed in WORDS if abs(len(listed) - len(word)) <= 1]
    return nearest(word, about_as_long, _LIKENESS) is not None


def _misspelt(word: str) -> Problem:
    if guess := nearest(word, WORDS, 0.6):
        return Problem(
            "The word {word!r} is misspelt. Did you mean {guess}?", word=word[:30], guess=guess
        )
    return Problem("The word {word!r} is misspelt. Ask the host to spell it.", word=word[:30])

"""Whatever a person types or pastes passes through here, from any screen, menu or question."""

import re

from p2pludo.problem import Problem

LONGEST = 4096  # characters

_BREAKS = re.compile(r"[\t\n\v\f\r\x85\u2028\u2029]+")


def cleaned(line: str) -> str:
    """The text as one line that can be encoded. Raises a `Problem` if it is too long."""
    if len(line) > LONGEST:
        raise too_long()
    return _BREAKS.sub(" ", whole_characters(line))


def too_long() -> Problem:
    return Problem("That line is too long, so none of it was used.")


def whole_characters(text: str) -> str:
    """Mend the surrogates in a text, so that it can be encoded to be signed, saved and sent.

    A Windows console hands over an emoji as two surrogates, which this joins. Python keeps a byte
    that it cannot decode as a lone one, which becomes a stand-in character.
    """
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

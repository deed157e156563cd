"""Reads what a guest was sent: the whole `join` line, or only its address or its words."""

import re
from typing import NamedTuple

from p2pludo.net import word_invitation
from p2pludo.net.address import LONGEST, QUOTES, Address, unwrapped
from p2pludo.net.word_invitation import WordInvitation

_CONTINUATION = re.compile(r"\\\s+")  # of a line that was too long for the host's window
_COMMAND = re.compile(r"(?:.* )?(?:join|watch) ", re.IGNORECASE)  # and all that comes before it
# Word processors and chat programs turn two hyphens into a dash.
_FLAG = re.compile(r"(?:^|\s+)(?:--|[\u2013\u2014])(?=[a-z])", re.IGNORECASE)


class JoinLine(NamedTuple):
    table: Address | WordInvitation
    code: str | None
    relays: tuple[str, ...] = ()


def read(text: str) -> JoinLine:
    """Raises a `Problem` if it holds neither an address nor an invitation in words."""
    where, *flags = _FLAG.split(" ".join(_CONTINUATION.sub("", text[:LONGEST]).split()))
    if command := _COMMAND.match(where):
        where = where[command.end() :]
    code, relays = next(iter(_values("code", flags)), None), _values("relay", flags)
    bare = unwrapped(where)
    if not word_invitation.resembles(bare):
        return JoinLine(Address.parse(where), code, relays)
    words = word_invitation.read(bare)
    return JoinLine(words, code or words.code, relays)


def _values(name: str, flags: list[str]) -> tuple[str, ...]:
    found = (re.fullmatch(rf"{name}[\s=]+(.+)", flag, re.IGNORECASE) for flag in flags)
    return tuple(filter(None, (flag[1].strip(QUOTES + " ") for flag in found if flag)))

"""Takes an invitation out of whatever a guest typed or pasted, wherever they did.

That may be the whole `join` line or only its address, words or code. A chat program may have
changed its quotes and dashes, and the host may have written a greeting around it.
"""

import re
from contextlib import suppress
from typing import NamedTuple

from p2pludo.net.address import LONGEST, QUOTES, Address, ip_of, unwrapped
from p2pludo.net.invitation import codes, word_invitation
from p2pludo.net.invitation.word_invitation import ALL_WORDS, WordInvitation
from p2pludo.problem import Problem

_CONTINUATION = re.compile(r"\\\s+")  # of a line that was too long for the host's window
_OUR_COMMAND = re.compile(r".*?p2pludo\S* (?:join|watch) ", re.IGNORECASE)
_COMMAND = re.compile(r"(?:.* )?(?:join|watch) ", re.IGNORECASE)
# Word processors and chat programs turn two hyphens into a dash, and pad it with invisible signs.
_FLAG = re.compile(r"(?:^|\s+)[^\w\s]*?(?:--|[\u2010-\u2015\u2212\uff0d]+)(?=[a-z])", re.IGNORECASE)


class JoinLine(NamedTuple):
    table: Address | WordInvitation
    code: str | None  # as it was written; see `readings`
    relays: tuple[str, ...] = ()


def read(text: str) -> JoinLine:
    """Parse pasted text. Raises a `Problem` if it has no address and no invitation in words."""
    where, *flags = _parts(text)
    where = _after_command(codes.visible(where).replace("\u3002", "."))
    code, relays = next(iter(_values("code", flags)), None), tuple(_relays(flags))
    if addresses := _numbered_addresses(where) if codes.among(where) else []:
        return JoinLine(addresses[0], code or _usual_code(where), relays)
    if word_invitation.resembles(unwrapped(where)):
        words = word_invitation.read(unwrapped(where))
        return JoinLine(words, code or words.code, relays)
    return JoinLine(_address(where), code, relays)


def readings(code: str) -> list[str]:
    """The codes that may be meant, to be tried in this order.

    The first is the text as it is, since a host may choose any code, also one that looks like a
    usual one with a mistake in it.
    """
    line, *flags = _parts(code)
    bare = next(iter(_values("code", flags)), line)
    found = [code, bare, _usual_code(bare) or unwrapped(codes.visible(bare))]
    distinct: dict[bytes, str] = {}
    for reading in filter(None, found):
        distinct.setdefault(codes.password(reading), reading)
    return list(distinct.values())


def _parts(text: str) -> list[str]:
    """What stands before the first flag, and then each flag with its value."""
    text = " ".join(_CONTINUATION.sub("", text[:LONGEST]).split())
    start = command.end() - 1 if (command := _OUR_COMMAND.match(text)) else 0
    first, *flags = _FLAG.split(text[start:])  # a dash in a greeting is no flag
    return [text[:start] + first, *flags]


def _values(name: str, flags: list[str]) -> list[str]:
    found = (re.fullmatch(rf"{name}[^\w\s]*?[\s=]+(.+)", flag, re.IGNORECASE) for flag in flags)
    return list(filter(None, (flag[1].strip(QUOTES + " ") for flag in found if flag)))


def _relays(flags: list[str]) -> list[str]:
    return [_without_greeting(codes.visible(value)) for value in _values("relay", flags)]


def _without_greeting(relays: str) -> str:
    """Cut off any text after a list of relays. The last ends at its port, or a URL at a space."""
    if url := re.match(r"(.*\bwss?://[^\s,]++)(?!,\s*\S+:)", relays, re.IGNORECASE):
        return url[1]
    return re.sub(r"(?<=:\d)(?<!tcp:\d)(\d*)[^\d\],.:][^,]*$", r"\1", relays)


def _after_command(text: str) -> str:
    """The text after `join` or `watch`, or all of it if the invitation comes before that word."""
    command = _OUR_COMMAND.match(text) or _COMMAND.match(text)
    if not command or _numbered_addresses(command[0]) or codes.among(command[0], ALL_WORDS):
        return text
    return text[command.end() :]


def _usual_code(text: str) -> str | None:
    words = codes.among(text, ALL_WORDS) or codes.among(text)
    return "-".join(words[-codes.CODE_WORDS :]) or None


def _address(text: str) -> Address:
    try:
        return Address.parse(text)
    except Problem:
        if addresses := _numbered_addresses(text):
            return addresses[0]
        if named := re.match(r"[\w.-]+:\d+(?![\w:.])", unwrapped(text)):
            return Address.parse(named[0])
        raise


def _numbered_addresses(text: str) -> list[Address]:
    """The IP addresses in the text. Host names are left out, since any word could be one."""
    found = []
    for word in text.split():
        with suppress(Problem):
            found.append(Address.parse(word.rstrip("!?")))
    return [address for address in found if ip_of(address.host)]

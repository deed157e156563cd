"""Where a peer listens, as people type it and as the program prints it."""

import ipaddress
import re
from typing import NamedTuple

from p2pludo.rules import Problem

DEFAULT_PORT = 47406

_FORMS = re.compile(r"(?:\[(?P<v6>[^\]]+)\]|(?P<host>[\w.-]{1,253}))(?::(?P<port>[0-9]{1,5}))?")


class Address(NamedTuple):
    host: str
    port: int = DEFAULT_PORT

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @staticmethod
    def parse(text: str) -> "Address":
        text = text.strip()
        if _is_ipv6(text):
            return Address(text)
        form = _FORMS.fullmatch(text)
        if form and (form["host"] or _is_ipv6(form["v6"])):
            port = int(form["port"] or DEFAULT_PORT)
            if 0 < port < 65536:
                return Address(form["host"] or form["v6"], port)
        raise Problem(
            "{text!r} is not an address. Use what the host printed, like 192.168.1.5:47406.",
            text=text,
        )


def _is_ipv6(text: str) -> bool:
    try:
        ipaddress.IPv6Address(text)
    except ValueError:
        return False
    return True

"""The lines that a host sends to its friends."""

import ipaddress
import shlex

from p2pludo.net.invitation import Listening
from p2pludo.ui.language import _


def lines(listening: Listening) -> list[str]:
    code = f" --code {shlex.quote(listening.code)}" if listening.code else ""
    found = []
    for address in listening.invitations:
        here = ipaddress.ip_address(address.host).is_loopback
        found.append(_("To join from this machine:") if here else _("To join from this network:"))
        found.append(f"  p2pludo join {shlex.quote(str(address))}{code}")
    return found

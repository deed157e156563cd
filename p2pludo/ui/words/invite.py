"""The lines that a host sends to its friends."""

from p2pludo.net import codes
from p2pludo.net.address import Address
from p2pludo.net.invitation import Listening, Reach
from p2pludo.ui.words.language import _


def lines(listening: Listening) -> list[str]:
    groups: dict[Reach, list[str]] = {}
    for address, reach in listening.invitations:
        groups.setdefault(reach, []).append(f"  {join_line(address, listening.code)}")
    found = [line for reach, group in groups.items() for line in (_heading(reach), *group)]
    if groups and listening.code and not codes.for_any_shell(listening.code):
        found.append(_("Guests are asked for the code: {code}", code=listening.code))
    return found + _advice(listening) if groups else []


def join_line(address: Address, code: str | None) -> str:
    """It pastes as it is into bash, zsh, PowerShell and cmd. They all know double quotes."""
    where = f'"{address}"' if ":" in address.host else str(address)
    safe = codes.for_any_shell(code) if code else None
    return f"p2pludo join {where} --code {safe}" if safe else f"p2pludo join {where}"


def _heading(reach: Reach) -> str:
    return {
        Reach.MACHINE: _("To join from this machine:"),
        Reach.NETWORK: _("To join from this network:"),
        Reach.VPN: _("To join over your VPN:"),
        Reach.INTERNET: _("To join from the internet, if no firewall is in the way:"),
        Reach.NAMED: _("To join by the name that you advertised:"),
    }[reach]


def _advice(listening: Listening) -> list[str]:
    reaches = {invitation.reach for invitation in listening.invitations}
    if reaches & {Reach.INTERNET, Reach.NAMED}:
        return []
    if reaches == {Reach.MACHINE}:
        return [_("No other machine can reach this one. Check its network, and --bind.")]
    return [
        _("For friends on the internet try --upnp, a forwarded port or a VPN."),
        _("If nobody gets in, open TCP port {port} in your firewall.", port=listening.address.port),
    ]

"""Sentences about meeting: the lines that a host sends, the tables nearby, and the relays."""

from collections.abc import Sequence

from p2pludo.net.address import Address, RelayAddress
from p2pludo.net.invitation import codes
from p2pludo.net.invitation.listening import Listening, NearbyTable, Reach
from p2pludo.net.invitation.word_invitation import WordInvitation
from p2pludo.net.relays.defaults import DEFAULT_RELAYS, LEAST_AUTHORITY, LEAST_AUTHORITY_TERMS
from p2pludo.problem import Problem
from p2pludo.session.session import PhoneLink
from p2pludo.ui.text.characters import listed
from p2pludo.ui.text.language import _


def lines(listening: Listening) -> list[str]:
    """The invitation's join lines, under headings. Empty if there is no address to offer."""
    if not listening.invitations:
        return []
    groups: dict[Reach, list[str]] = {}
    for address, reach in listening.beside_words if listening.words else listening.invitations:
        groups.setdefault(reach, []).append(f"  {join_line(address, listening.code)}")
    found = [[_heading(reach), *group] for reach, group in groups.items()]
    if listening.words:
        found.insert(0, [_words_heading(listening), f"  {best_line(listening)}"])
    if listening.code and not codes.for_any_shell(listening.code):
        found.append([_("Guests are asked for the code: {code}", code=listening.code)])
    return [line for part in (*found, _advice(listening)) for line in part]


def for_latecomers(listening: Listening, has_bots: bool) -> list[str]:
    if has_bots:
        return [_("The game has begun, but whoever joins now can ask for a bot's seat.")]
    line = best_line(listening, "watch")
    return [_("The game has begun, so whoever is new can only watch:"), f"  {line}"] if line else []


def best_line(listening: Listening, command: str = "join") -> str | None:
    """The one line to send, if only one is sent."""
    if listening.words:
        return words_line(listening.words, listening.relays, command)
    lines = (join_line(way.address, listening.code, command) for way in listening.invitations)
    return next(lines, None)


def words_line(words: WordInvitation, relays: tuple[RelayAddress, ...], command: str) -> str:
    flags = "".join(f" --relay {_for_any_shell(relay)}" for relay in relays)
    return f"p2pludo {command} {words}{flags}"


def join_line(address: Address, code: str | None, command: str = "join") -> str:
    """The command that joins at an address. It can be pasted into bash, zsh, PowerShell and cmd."""
    where = _for_any_shell(address)
    safe = codes.for_any_shell(code) if code else None
    return f"p2pludo {command} {where}" + (f" --code {safe}" if safe else "")


def _for_any_shell(address: RelayAddress) -> str:
    return f'"{address}"' if ":" in address.host else str(address)


def _words_heading(listening: Listening) -> str:
    if listening.relays:
        return _("To join from anywhere, with this whole line:")
    return _("To join from anywhere (send the line, or read its words over the phone):")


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
    if listening.words or reaches & {Reach.INTERNET, Reach.NAMED}:
        return []
    if reaches == {Reach.MACHINE}:
        return [_("No other machine can reach this one. Check its network, and --bind.")]
    return [
        _("For friends in other homes, host with --internet."),
        _("If nobody gets in, open TCP port {port} in your firewall.", port=listening.address.port),
    ]


def nearby_lines(tables: Sequence[NearbyTable]) -> list[str]:
    return [
        _("Tables on this network:"),
        *(
            f"{number:>3}  {join_line(table.address, None)}  "
            + (_("(open)") if table.is_open else _("(asks for a code)"))
            for number, table in enumerate(tables, 1)
        ),
    ]


def pick_nearby(tables: Sequence[NearbyTable], answer: str) -> NearbyTable:
    by_number = {str(number): table for number, table in enumerate(tables, 1)}
    if answer.strip() not in by_number:
        raise Problem("Choose a table by its number, from 1 to {most}.", most=len(tables))
    return by_number[answer.strip()]


def relay_notice(relays: Sequence[RelayAddress]) -> list[str]:
    """What a person should know before they first play through relays."""
    if tuple(relays) == DEFAULT_RELAYS:
        whose = _(
            "Over the internet, players meet at two public relays. The author of magic-wormhole "
            "runs one, and Least Authority the other. They are donated, and may be down."
        )
    else:
        whose = _(
            "Over the internet, players meet at the relays that you have set: {relays}.",
            relays=listed(map(str, relays)),
        )
    seen = _(
        "Whoever runs a relay sees your IP addresses, when you play and how much you send. "
        "They cannot see your names, your chat or your game, nor change it."
    )
    return [f"{whose} {seen}", *_relay_terms(relays)]


def _relay_terms(relays: Sequence[RelayAddress]) -> list[str]:
    """One line if any of these relays has terms of use, and otherwise none."""
    if all(relay.host != LEAST_AUTHORITY.host for relay in relays):
        return []
    link = LEAST_AUTHORITY_TERMS
    return [_("Least Authority's terms bind whoever uses its relay: {link}", link=link)]


def for_phones(link: PhoneLink, has_code: bool) -> list[str]:
    """What to do with a link for phones, which is shown below these lines."""
    lines = [
        _("The phone that opens this link plays for {name}.", name=link.player)
        if link.player
        else _("To play on a phone in this Wi-Fi, open this link there.")
    ]
    if has_code:
        lines.append(_("To do so, point its camera at the code."))
    if link.is_local:
        lines.append(_("This machine is in no home network, so no phone can reach it."))
    return lines

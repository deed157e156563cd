"""What a person should know before they first play through relays."""

from collections.abc import Sequence

from p2pludo.net.relays.addresses import RelayAddress
from p2pludo.net.relays.defaults import DEFAULT_RELAYS, LEAST_AUTHORITY, LEAST_AUTHORITY_TERMS
from p2pludo.ui.words.language import _
from p2pludo.ui.words.text import listed


def lines(relays: Sequence[RelayAddress]) -> list[str]:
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
    return [f"{whose} {seen}", *_terms(relays)]


def _terms(relays: Sequence[RelayAddress]) -> list[str]:
    """One line if any of these relays has terms of use, and otherwise none."""
    if all(relay.host != LEAST_AUTHORITY.host for relay in relays):
        return []
    link = LEAST_AUTHORITY_TERMS
    return [_("Least Authority's terms bind whoever uses its relay: {link}", link=link)]

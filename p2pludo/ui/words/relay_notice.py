"""What a host should know before they first choose to play through relays."""

import textwrap
from collections.abc import Sequence

from p2pludo.net.address import Address
from p2pludo.net.relays.defaults import DEFAULT_RELAYS
from p2pludo.ui.words.language import _
from p2pludo.ui.words.text import listed


def lines(relays: Sequence[Address]) -> list[str]:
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
    return textwrap.wrap(f"{whose} {seen}", 78, break_on_hyphens=False)

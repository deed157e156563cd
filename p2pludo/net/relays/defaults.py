"""The relays that are built in. They are other people's, and are used only when a person asks."""

from p2pludo.net.address import RELAY_PORT, Address, RelayAddress, WebSocketUrl

MAGIC_WORMHOLE = Address("transit.magic-wormhole.io", RELAY_PORT)  # run by that program's author
LEAST_AUTHORITY = Address("relay.mw.leastauthority.com", RELAY_PORT)

DEFAULT_RELAYS = MAGIC_WORMHOLE, LEAST_AUTHORITY

WEBSOCKETS: dict[RelayAddress, WebSocketUrl] = {
    LEAST_AUTHORITY: WebSocketUrl("wss", LEAST_AUTHORITY.host, 443)
}
"""Another way to the same relay, for a network that lets out only what a browser needs."""

LEAST_AUTHORITY_TERMS = "https://winden.app/terms"


def to_be_named(relays: tuple[RelayAddress, ...]) -> tuple[RelayAddress, ...]:
    """The relays that a guest must give with `--relay`: none if all are built in."""
    return () if set(relays) <= {*DEFAULT_RELAYS, *WEBSOCKETS.values()} else relays

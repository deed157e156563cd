"""The relays that are built in. They are other people's, and are used only when a person asks."""

from p2pludo.net.address import Address

RELAY_PORT = 4001

DEFAULT_RELAYS = (
    Address("transit.magic-wormhole.io", RELAY_PORT),  # run by magic-wormhole's author
    Address("relay.mw.leastauthority.com", RELAY_PORT),  # run by Least Authority
)


def to_be_named(relays: tuple[Address, ...]) -> tuple[Address, ...]:
    """Those that a guest must give with `--relay`: none if all are built in."""
    return () if set(relays) <= set(DEFAULT_RELAYS) else relays

"""The relays that are built in. They are other people's, and are used only when a person asks."""

from p2pludo.net.address import Address

RELAY_PORT = 4001

DEFAULT_RELAYS = (
    Address("transit.magic-wormhole.io", RELAY_PORT),  # run by magic-wormhole's author
    Address("relay.mw.leastauthority.com", RELAY_PORT),  # run by Least Authority
)

"""Keeps a Python process from looking up the default relays, which are other people's machines.

Python imports a module of this name at start-up. `tests.fence` puts it on the path of each child.
"""

import sys

_DOMAINS = ("magic-wormhole.io", "leastauthority.com")


class DefaultRelayLookedUp(BaseException):
    """It is no `Exception`, so that nothing takes it for a relay that is down and carries on."""


def _refuse(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        name = arguments[0].decode() if isinstance(arguments[0], bytes) else str(arguments[0])
        if name.lower().rstrip(".").endswith(_DOMAINS):
            raise DefaultRelayLookedUp(name)


sys.addaudithook(_refuse)

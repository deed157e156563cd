"""How a status says for how long a choice has been open, for whoever comes in during it.

A status has no field for that, and a peer refuses any field that it does not know. So the mark
stands among the hashes, as a spectator's badge does.
"""

from collections.abc import Iterable

from p2pludo.protocol.wire.messages import TAG

_PREFIX = b"timer "


def mark(seconds: float) -> bytes:
    """A timer runs for a minute at most, so the milliseconds fit."""
    return _PREFIX + int(seconds * 1000).to_bytes(TAG - len(_PREFIX))


def seconds_in(tags: Iterable[bytes]) -> float | None:
    marks = (tag.removeprefix(_PREFIX) for tag in tags if tag.startswith(_PREFIX))
    return next((int.from_bytes(found) / 1000 for found in marks), None)

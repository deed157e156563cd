"""What a peer must remember to reach its table again. A *door* is a meeting place on a relay."""

from dataclasses import dataclass, field


@dataclass
class TableAccess:
    """How to reach the other players. This is private, and never part of a log."""

    code: str | None = None  # the table's password; None at an open table
    bind: str | None = None
    port: int | None = None
    addresses: dict[str, list[str]] = field(default_factory=dict)  # by a player's key, in hex
    relays: list[str] = field(default_factory=list)  # the only ones that this peer may contact
    table_door: str | None = None  # its name on a relay: the invitation's first three words
    doors: dict[str, str] = field(default_factory=dict)  # by key: the secret of a player's door
    advertised: list[str] = field(default_factory=list)  # as given to `--advertise`
    upnp: bool = False
    is_lost: bool = False  # all of the above is unknown: it was forgotten, or its file was lost

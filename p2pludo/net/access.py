"""What a peer must remember in order to reach its table again."""

from dataclasses import dataclass, field


@dataclass
class TableAccess:
    """How to meet the others. It is private, and never part of a log."""

    code: str | None = None  # None at an open table
    bind: str | None = None
    port: int | None = None
    addresses: dict[str, list[str]] = field(default_factory=dict)  # by a player's key, in hex
    relays: list[str] = field(default_factory=list)  # the only ones that this peer may contact
    table_door: str | None = None  # the first three words of the invitation
    doors: dict[str, str] = field(default_factory=dict)  # each one's secret, this player's too
    advertised: list[str] = field(default_factory=list)  # as given to `--advertise`
    upnp: bool = False
    is_lost: bool = False  # all of the above is unknown: it was forgotten, or its file was lost

"""Which relays a run may contact: none, unless the person has asked for some."""

import os
from collections.abc import Iterable, Sequence

from p2pludo.cli.errors import Usage, as_usage
from p2pludo.cli.options import NetworkOptions
from p2pludo.net.address import RelayAddress, parse_relay
from p2pludo.net.relays.defaults import DEFAULT_RELAYS
from p2pludo.problem import Problem
from p2pludo.store import settings


def chosen(flags: NetworkOptions, otherwise: Sequence[str] = (), needed: bool = False) -> list[str]:
    """The relays of `--relay`, else of a pasted line or saved game, else the usual if wanted."""
    if named := flags.relays or otherwise:
        return list(map(str, _read(named)))
    return list(map(str, usual())) if flags.internet or needed else []


def usual() -> Sequence[RelayAddress]:
    """The relays in P2PLUDO_RELAYS, else those in the settings, else the defaults."""
    if listed := os.environ.get("P2PLUDO_RELAYS"):
        try:
            return _read([listed])
        except Problem as problem:
            raise Usage("P2PLUDO_RELAYS: {cause}", cause=problem) from None
    if (saved := settings.load().relays) is None:
        return DEFAULT_RELAYS
    try:
        return _read(saved)
    except Problem as problem:
        raise settings.mistake_in("relays", problem) from None


def check_code(relays: Sequence[str], code: str | None) -> None:
    if relays and code is None:
        raise Usage(
            "An open table cannot use a relay, since anyone there could sit down. "
            "Host it without --open, or play without --internet and --relay."
        )


def _read(texts: Iterable[str]) -> list[RelayAddress]:
    """Parse the relays, and drop repeats. Each text may list several, with commas between."""
    with as_usage():
        relays = list(map(parse_relay, filter(str.strip, ",".join(texts).split(","))))
    if not relays:
        raise Usage("No relay is named. Write one like relay.example.org:4001.")
    return list(dict.fromkeys(relays))

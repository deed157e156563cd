"""Which relays a run may contact. Unless its person has asked for some, that is none."""

import os
from collections.abc import Iterable, Sequence

from p2pludo.cli.errors import Usage, as_usage
from p2pludo.cli.options import NetworkOptions
from p2pludo.net.address import RelayAddress, parse_relay
from p2pludo.net.relays.defaults import DEFAULT_RELAYS
from p2pludo.problem import Problem
from p2pludo.store import settings


def chosen(flags: NetworkOptions, otherwise: Sequence[str] = (), needed: bool = False) -> list[str]:
    """`--relay`, else those of a pasted line or a saved game, else the usual ones if wanted."""
    if named := flags.relays or otherwise:
        return list(map(str, _read(named)))
    return list(map(str, usual())) if flags.internet or needed else []


def usual() -> Sequence[RelayAddress]:
    """Those of the environment, else those of the settings, else the defaults."""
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
    """Each text may list several, with commas between them."""
    with as_usage():
        relays = list(map(parse_relay, filter(str.strip, ",".join(texts).split(","))))
    if not relays:
        raise Usage("No relay is named. Write one like relay.example.org:4001.")
    return list(dict.fromkeys(relays))

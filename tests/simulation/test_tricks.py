"""To see why one fails: python -m tests.simulation.tricks NAME PLAYERS"""

from dataclasses import fields, replace
from typing import get_args

import pytest

from p2pludo.protocol.commands import Ready
from p2pludo.protocol.wire import claims
from tests.simulation import cheats, forgers, stallers, tricks
from tests.simulation.shortcuts import cheap_signatures
from tests.simulation.world import World

IN_THE_LOBBY = {
    claims.Roster: {"serial": 0, "rejections": (claims.Rejection(bytes(32), "full"),)},
    claims.Plan: {"term": 9, "revision": 0, "host": bytes(32), "size": 6, "seats": ()},
    claims.CharterSignature: {"serial": 0, "signature": bytes(64)},
    claims.Application: {
        "ticket": bytes(32),
        "host": bytes(32),
        "bots": 9,
        "people": (claims.Person("B", 99),),
        "numbered": True,
        "ready": None,
    },
}


def test_there_is_a_trick_for_each_kind_of_statement_and_each_wish():
    kinds = {*forgers.AT_THE_TABLE, claims.Roster, claims.CharterSignature}
    # A hurry has no field to forge. `test_tempo` sends one out of season.
    assert kinds | {claims.Hurry} == set(get_args(claims.Claim))
    assert set(stallers.WISHES) == {"gone", *(field.name for field in fields(claims.Stance))}


@pytest.mark.slow
def test_no_trick_holds_a_table_or_harms_an_honest_player():
    """Each trick meets one table here, and all of them in `make soak`."""
    cases = [(trick, 2 + n % 2) for n, trick in enumerate(tricks.ALL)]
    assert list(tricks.complaints(cases)) == []


@pytest.mark.parametrize(
    ("kind", "field", "value"),
    [(kind, *item) for kind, values in IN_THE_LOBBY.items() for item in values.items()],
    ids=lambda part: getattr(part, "__name__", part if isinstance(part, str) else ""),
)
def test_a_host_who_tells_one_guest_something_else_starts_no_two_games(kind, field, value):
    def changed(record):
        if isinstance(record, kind):
            return replace(record, **{field: value})
        inner = next((name for name in ("plan", "wish") if hasattr(record, name)), None)
        return replace(record, **{inner: changed(getattr(record, inner))}) if inner else record

    def tamper(to, message):
        statement = getattr(message, "statement", None)
        if to is not b or not statement or statement.author != m.key or m.table:
            return [message]
        return [replace(message, statement=cheats.reworded(m, statement, changed(statement.claim)))]

    with cheap_signatures():
        m, b, c = world = World(3).seated()
        m.honest, m.tamper = False, tamper
        for peer in world:
            peer.do(Ready())
        world.run(8)
    assert len({peer.state.id for peer in (b, c) if peer.table}) <= 1
    assert b.node and c.node

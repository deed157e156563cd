"""Whole games at one keyboard, the same in every run."""

import random
from functools import cache

from p2pludo.protocol.effects import Begin
from p2pludo.protocol.lobby import plans
from p2pludo.protocol.node import Node
from p2pludo.protocol.room.context import Preferences
from p2pludo.protocol.wire.charter import Settings
from p2pludo.protocol.wire.crypto import Identity
from p2pludo.rules import Rules
from p2pludo.store.games.logfile import LogWriter


def lobby(bots=1, name="Ann", ready=False, **options):
    entropy = random.Random(1).randbytes
    identity = Identity(entropy(32), entropy(32))
    node = Node(identity, Preferences((name,), autoplay="easy" if ready else None), 0, entropy)
    settings = Settings(Rules.preset("casual", **options), timer=60)
    node.open_lobby(plans.first_plan(identity.key, (name,), settings, 0, ["easy"] * bots), ready)
    return node


@cache
def played(bots=1, name="Ann", **options):
    """The finished ledger."""
    node = lobby(bots, name, ready=True, **options)
    while not (node.ledger and node.ledger.finished):
        for effect in node.take_effects():
            if isinstance(effect, Begin):
                node.begin(effect.charter, [])
        node.tick(0)
    return node.ledger


def saved(ledger, folder):
    writer = LogWriter(folder / "game.ludo")
    writer.mirror(ledger)
    writer.close()
    return writer.path

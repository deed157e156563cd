"""Ways to bring a table to the moment that a scripted test is about."""

from p2pludo.protocol.wire.charter import Settings
from p2pludo.protocol.wire.claims import Handover, Proposal
from p2pludo.rules import Rules
from tests.simulation.world import World


def table(players, seed=0, timer=0, bots=(), version=2, **preferences):
    """A game just begun, in which every move is a choice."""
    settings = Settings(Rules(), timer, auto_move=False)
    return World(players, seed, settings, bots, **preferences).begin(version)


def hand_over(peer, epoch):
    """By itself, though nobody asked for that epoch."""
    state = peer.state
    handover = Handover(state.epoch, state.length, (), bytes(32), peer.signer.owed_values())
    peer.call(lambda node, now: peer.signer.sign(handover, epoch))


def stop_at_choice(world, peer):
    """Play until all know that `peer` is to move. From then on its person does nothing."""
    peer.thinks = lambda: None
    up = [other for other in world if other.node]
    world.until(lambda: all(p.state.is_choice and p.state.actor == peer.key for p in up), 300)


def stop_at_roll(world, peer):
    """Play until all know that `peer` is to roll, and nobody has revealed yet."""

    def due(other):
        state = other.state
        return state.roll and state.actor == peer.key and not state.roll_off

    world.until(lambda: all(due(p) and not p.builder.shares() for p in world if p.node), 300)


def present(peer):
    return peer.world.names(peer.state.seating.present)


def members(peer):
    return peer.world.names(peer.state.seating.members)


def changes(peer):
    firsts = (entry.step[0] for entry in peer.table.ledger.entries[1:])
    return [first for first in firsts if isinstance(first.claim, Proposal)]

"""Ways to bring a table to the moment that a scripted test is about."""

from p2pludo.protocol.events import Failed
from p2pludo.protocol.wire.charter import Settings
from p2pludo.protocol.wire.claims import Handover
from p2pludo.rules import Rules
from tests.simulation.world import World, says


def table(players, seed=0, timer=0, bots=(), **preferences):
    """A game just begun, in which every move is a choice."""
    settings = Settings(Rules(), timer, auto_move=False)
    return World(players, seed, settings, bots, **preferences).begin()


def hand_over(peer, epoch):
    """By itself, though nobody asked for that epoch."""
    state = peer.state
    handover = Handover(state.epoch, state.length, (), peer.signer.commitment(epoch, 0))
    peer.call(lambda node, now: peer.signer.sign(handover, epoch))


def stop_at_choice(world, peer):
    """Play until all know that `peer` is to move. From then on its person does nothing."""
    peer.thinks = lambda: None
    up = [other for other in world if other.node]
    world.until(
        lambda: all(p.state.chooser == peer.key and p.playback.has_arrived for p in up), 300
    )


def stop_at_draw(world):
    """Play until a draw of the race has just opened. At most one player has dealt in it."""

    def is_open():
        return any(p.state.draw and not p.state.roll_off for p in world if p.node)

    world.until(lambda: not is_open(), 300)
    world.until(is_open, 300)


def stop_before(world, peer, kind):
    """Play until `peer` has signed such a statement, in the race. It reaches nobody."""
    signed = []

    def loses(sender, receiver, message):
        if says(message, kind, peer) and not peer.state.roll_off:
            signed.append(message)
        return sender is peer and bool(signed)

    world.loses = loses
    world.until(lambda: signed, 300)


def lose_power(peer):
    """The worst crash, in which no write is left that was not synced."""
    peer.unsynced = []
    peer.crash()


def present(peer):
    return peer.world.names(peer.state.seating.present)


def members(peer):
    return peer.world.names(peer.state.seating.members)


def changes(peer):
    return [entry.statements[0] for entry in peer.table.ledger.entries if entry.change]


def plotted(plot, players, cheating=None):
    """A table at which the first players, by default half of them, have tried for other dice."""
    world = table(players)
    gang = world.peers[: cheating or players // 2]
    for peer in gang:
        peer.honest = False
    stop_at_draw(world)
    plot(world, gang)
    world.run(120)
    return world


def complaint(peer, command):
    """What the peer says against a command."""
    before = len(peer.saw(Failed))
    peer.do(command)
    (failed,) = peer.saw(Failed)[before:]
    return str(failed.problem)

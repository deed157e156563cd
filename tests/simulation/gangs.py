"""Cheats who look at the dice, and then try for others. Each plot is for one cheat or several.

They ask the onlooker what they know, so they act at the first moment at which any real cheat could.
"""

from dataclasses import replace

from p2pludo.protocol.wire.claims import Deal
from p2pludo.protocol.wire.messages import Floor, Launch, Said, Steps
from tests.simulation.world import says

_HOLDING_BACK = 2  # seconds for which a deal can be held back without anyone's noticing


def _honest(world):
    return [peer for peer in world if peer.honest]


def act_as_hub(world, gang):
    """No honest player reaches another, except through the gang."""
    world.partition(*([peer] for peer in _honest(world)))


def starve_one_and_rewind(world, gang):
    """As hubs, they keep the deals from one player, to have a log without them to go back to."""
    *_, outsider = _honest(world)

    def starve(to, message):
        is_deal = says(message, Deal) or isinstance(message, Steps)
        return [] if is_deal and to is outsider and is_starving else [message]

    def relent():
        nonlocal is_starving
        is_starving = False

    is_starving = True
    act_as_hub(world, gang)
    for peer in gang:
        peer.tamper = starve
    world.after(5, relent)
    _rewind_once_dice_are_known(world, gang, outsider, then=relent)


def shut_one_out_and_rewind(world, gang, feign_loss=False):
    """They have one player set away, see the next dice, and bring that player in for the others."""
    *_, outsider = _honest(world)

    def once_away():
        if all(peer.table and outsider.key not in peer.state.seating.present for peer in gang):
            _rewind_once_dice_are_known(world, gang, outsider, feign_loss)
        elif world.now < latest:
            world.after(0.5, once_away)

    latest = world.now + 20
    world.isolate(outsider)
    once_away()


def feign_a_lost_journal(world, gang):
    shut_one_out_and_rewind(world, gang, feign_loss=True)


def _rewind_once_dice_are_known(world, gang, outsider, feign_loss=False, then=lambda: None):
    """They forget their last deal and all after it, and keep company with the outsider alone."""
    onlooker = world.promises.onlooker

    def rewind():
        others = [peer for peer in _honest(world) if peer is not outsider]
        world.heal()
        world.partition([*gang, outsider], others)
        world.after(30, world.heal)
        for peer in gang:
            peer.crash()
            deals = [n for n, record in enumerate(peer.synced) if says(record, Deal)]
            launches = [record for record in peer.synced if isinstance(record, Launch)]
            kept = peer.synced[: max(deals, default=None)]
            peer.synced, peer.unsynced = [*kept, *launches, *[Floor(None)] * feign_loss], []
        then()
        for peer in gang:
            peer.start()
            if feign_loss and peer.table:  # it need not listen, as it has forgotten nothing
                peer.call(lambda node, now, peer=peer: peer.signer.set_floor(peer.state.epoch + 99))

    def on_foreseen(state):
        onlooker.on_foreseen = lambda state: None
        world.after(0, rewind)

    onlooker.on_foreseen = on_foreseen


def drop_out_undealt(world, gang):
    """Each holds its deal back, and drops out if it knows the dice by then."""
    tried = set()
    for peer in gang:
        _hold_deals_back(world, peer, peer, tried)


def one_deals_and_drops_out(world, gang):
    """One holds its deal back and looks steady, while the other has dealt and drops out."""
    _hold_deals_back(world, gang[0], gang[-1], tried=set())


def _hold_deals_back(world, peer, dropper, tried):
    """`tried` has the draws in which one of the gang has dropped out."""
    since = {}

    def rig():
        deal = peer.dealing._deal

        def hold_back(draw):
            if peer.rig is not rig or peer.signer.has_signed(Deal):  # it has given up, or dealt
                return deal(draw)
            is_new = draw.number not in tried and dropper.table
            if is_new and world.promises.onlooker.knows(draw):
                tried.add(draw.number)
                since[draw.number] = world.now
                world.after(0, lambda: drop_out(world, dropper))
            return world.now > since.setdefault(draw.number, world.now) + _HOLDING_BACK and deal(
                draw
            )

        peer.dealing._deal = hold_back

    peer.rig = rig
    if peer.table:
        rig()


def drop_out(world, peer):
    """It says goodbye, whatever it owes, and returns once it has been set away."""

    def return_once_away(latest):
        tables = [other.state.seating for other in world if other.table]
        if world.now > latest or any(peer.key not in table.present for table in tables):
            peer.start()
        else:
            world.after(0.2, lambda: return_once_away(latest))

    if peer.table and (pulse := peer.table.gossip.pulse_of(peer.key)):
        gossip = peer.table.gossip
        goodbye = gossip.sign(
            replace(pulse, gone=True, serial=gossip.next_serial()), peer.state.epoch
        )
        for other in world:
            world.send(peer, other, Said(goodbye))
        peer.crash(cleanly=True)
        world.after(0.5, lambda: return_once_away(world.now + 8))


OF_A_MINORITY = (
    act_as_hub,
    starve_one_and_rewind,
    shut_one_out_and_rewind,
    feign_a_lost_journal,
    drop_out_undealt,
)
OF_A_MAJORITY = (drop_out_undealt, one_deals_and_drops_out)

from itertools import groupby

import pytest

from p2pludo.protocol import events
from p2pludo.protocol.commands import Answer, Quit, Takeover
from p2pludo.protocol.table.change.view_change import Phase
from p2pludo.protocol.wire.claims import Endorsement, Exit, Proposal, Stance
from p2pludo.protocol.wire.messages import Steps
from tests.simulation.scenes import hand_over, present, stop_at_choice, table
from tests.simulation.world import says


def phase(peer):
    return peer.view_change.phase


def phases(world, peer, until):
    """Those that the peer is seen in, one after another."""
    seen = []
    world.until(lambda: seen.append(phase(peer)) or until())
    return [name for name, _ in groupby(seen)]


def test_a_change_goes_through_the_phases_in_order():
    a, b, c, d = world = table(4)
    stop_at_choice(world, a)
    d.do(Quit())
    d.crash(cleanly=True)
    assert phases(world, a, until=lambda: d not in present(a)) == [
        Phase.STEADY,
        Phase.REQUESTING,
        Phase.HANDED_OVER,
        Phase.ENDORSED,
        Phase.STEADY,
    ]


def test_a_peer_without_its_journal_recovers_first():
    a, b = world = table(2)
    b.crash()
    b.lose_journal()
    b.start()
    seen = phases(world, b, until=lambda: b.signer.may_play)
    assert seen[0] == Phase.RECOVERING and Phase.HANDED_OVER in seen and seen[-1] == Phase.STEADY


def test_a_spectator_is_outside():
    world = table(2)
    spectator = world.add("S", names=())
    world.until(lambda: spectator.table)
    assert phase(spectator) == Phase.OUTSIDE


@pytest.mark.parametrize(
    ("withheld", "reached"), [(Proposal, Phase.HANDED_OVER), (Endorsement, Phase.ENDORSED)]
)
def test_a_crash_leaves_a_peer_in_its_phase(withheld, reached):
    a, b, c, d = world = table(4)
    stop_at_choice(world, a)
    world.loses = lambda sender, to, message: (
        isinstance(message, Steps)
        or (
            says(message, withheld) and not says(message, Endorsement, b)  # B proposes
        )
    )
    d.crash()
    world.until(lambda: phase(a) == reached)
    world.run(1)
    a.crash()
    a.start()
    assert phase(a) == reached and not a.signer.may_play


def test_a_handover_that_a_lost_journal_held_binds_the_peer_when_it_is_sent_back():
    a, b, c = world = table(3)
    stop_at_choice(world, a)
    hand_over(b, epoch=5)
    world.run(0.1)
    b.crash()
    b.lose_journal()
    b.start()
    world.until(lambda: b.signer.promised == 5, 5)
    world.until(lambda: b.signer.floor is not None)
    assert b.signer.floor > 5 and phase(b) in (Phase.STEADY, Phase.REQUESTING)


def test_what_the_person_agreed_to_is_not_read_back_from_a_pulse():
    a, b = world = table(2)
    a.crash()
    world.until(lambda: b.saw(events.Waiting))
    b.table.gossip.pulse = lambda *arguments: None
    b.do(Takeover())
    b.do(Answer(yes=True))
    assert b.saw(events.Over, unwitnessed=True)


def test_a_pulse_of_an_earlier_run_casts_no_vote_for_this_one():
    a, b, c = table(3)
    earlier = Stance(kicks=(Exit(b.key, to_bot=False),), pause=7)
    a.table.gossip.pulse(earlier, a.table.players)
    a.call(lambda node, now: a.table.update())
    assert not a.saw(events.KickWanted | events.Paused)

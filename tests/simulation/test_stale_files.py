"""Journals that were restored or copied, and histories that cannot be joined."""

import pytest

from p2pludo.protocol import events
from p2pludo.protocol.commands import Answer, Kick, Pause, Quit, Resign, Takeover
from p2pludo.protocol.wire.claims import Deal, Handover, Leave, Reveal
from p2pludo.protocol.wire.messages import Floor, Launch
from tests.simulation.scenes import (
    changes,
    hand_over,
    lose_power,
    members,
    present,
    stop_at_choice,
    stop_at_draw,
    stop_before,
    table,
)
from tests.simulation.world import says


def played_on_without_cem(world):
    """Returns a backup of Ben's journal from thirty rolls before all were stopped."""
    ann, ben, cem = world
    cem.crash()
    world.until(lambda: cem not in present(ben))
    backup, rolls = list(ben.synced), ben.state.rolls
    world.until(lambda: ben.state.rolls > rolls + 30, 300)
    for peer in (ann, ben):
        peer.crash(cleanly=True)
    return backup


def test_a_restored_journal_waits_for_whoever_may_know_more(whole_game):
    ann, ben, cem = world = table(3)
    ben.restore(played_on_without_cem(world))
    ben.start()
    cem.start()
    rolls = ben.state.rolls
    world.run(120)
    view = ben.table.view()
    assert ben.state.rolls == cem.state.rolls == rolls
    assert (view.waiting, view.stale, cem.table.view().waiting) == (("A",), True, ("A",))
    ann.start()
    played = ann.state
    world.until(lambda: ben.state.rolls > played.rolls + 10 and present(ben) == [ann, ben, cem])
    assert ben.table.ledger.at(played.head) and not ben.table.view().stale
    assert not any(peer.saw(events.Cheated | events.Forked) or peer.stopped for peer in world)


def test_a_restored_journal_can_go_on_unwitnessed_if_its_people_agree(whole_game):
    _, ben, cem = world = table(3)
    ben.restore(played_on_without_cem(world))
    ben.start()
    cem.start()
    world.run(15)
    ben.do(Takeover())
    ben.do(Answer(yes=True))
    world.run(1)
    cem.do(Answer(yes=True))
    world.until(lambda: members(ben) == [ben, cem], 5)
    assert ben.state.unwitnessed


def test_the_last_member_resumes_from_a_copy_at_once(whole_game):
    """With a network it would first listen for a latecomer."""
    a, b = world = table(2, bots=["easy"], has_network=False)
    b.do(Resign())
    b.do(Quit())
    world.until(lambda: members(a) == [a])
    a.crash(cleanly=True)
    a.restore(a.synced + a.unsynced)
    a.start()
    world.until(lambda: a.signer.may_play, 0.1)


@pytest.mark.parametrize("players", [2, 3])
def test_all_can_move_to_new_machines_at_once(players, whole_game):
    world = table(players)
    world.run(10)
    for peer in world:
        peer.crash(cleanly=True)
        peer.restore(peer.synced)
    for peer in world:
        peer.start()
    world.until(lambda: all(peer.signer.may_play for peer in world), 20)
    assert not world.peers[0].state.unwitnessed


def test_a_peer_stops_if_a_copy_has_played_and_is_careful_when_it_resumes(whole_game):
    a, b, c = world = table(3)
    stop_at_choice(world, a)
    b.crash(cleanly=True)
    original = b.synced + b.unsynced
    b.restore(original)
    b.start()
    world.until(lambda: changes(a) and b.signer.may_play)
    world.run(10)
    b.crash()
    b.synced, b.unsynced = original, []
    b.start()
    world.until(lambda: b.stopped, 3)
    assert "A copy of your files has played" in str(b.stopped) and b.synced[-1] == Floor(None)
    b.start()
    world.until(lambda: b.signer.may_play)
    b.crash()
    b.start()
    world.run(20)
    assert not b.stopped and not a.saw(events.Cheated) and present(c) == [a, b, c]


def test_peers_that_meet_another_history_say_so_and_can_go_on(whole_game):
    """Ben's whole disk is put back, which nothing can notice."""
    ann, ben, cem = world = table(3)
    ben.synced, ben.unsynced = [*played_on_without_cem(world), Launch(9)], []
    ben.start()
    cem.start()
    world.promises.hold = lambda promise, condition, what: None
    world.run(60)
    ann.start()
    world.until(lambda: ann.saw(events.Forked, player="C") and cem.saw(events.Forked, player="A"))
    for peer in (ben, cem):
        peer.do(Kick("A"))
    world.until(lambda: members(cem) == [ben, cem])
    world.run(15)
    ann.do(Kick("B"))
    ann.do(Answer(yes=True))
    world.until(lambda: members(ann) == [ann])


@pytest.mark.parametrize("players", [2, 3])
def test_a_copied_journal_costs_its_owner_neither_a_choice_nor_its_time(players):
    a, b, *_ = world = table(players, timer=15)
    stop_at_choice(world, a)
    world.run(0.1)
    for peer in world:
        peer.crash(cleanly=True)
    a.restore(a.synced + a.unsynced)
    for peer in world:
        peer.start()
    world.until(lambda: a.table.view().choice, 20)
    assert a.table.view().countdown > 13 and not b.saw(events.Away)


def test_a_journal_that_lacks_an_own_deal_of_the_log_is_stale(whole_game):
    a, b = world = table(2)
    backup = list(b.synced)
    world.run(10)
    log = list(b.table.ledger.parts(0))
    world.isolate(b)
    b.crash()
    b.synced, b.unsynced = backup, []
    b.start()
    assert not b.signer.forgets
    b.call(lambda node, now: node.merge(log))
    assert b.signer.forgets
    world.heal()
    world.until(lambda: b.signer.may_play)
    assert not b.stopped and not a.saw(events.Cheated)


def test_the_game_goes_on_from_what_is_left_if_all_who_played_on_have_lost_that(whole_game):
    ann, ben, cem = world = table(3)
    ben.restore(played_on_without_cem(world))
    ann.lose_journal(and_log=True)
    for peer in world:
        peer.start()
    world.until(lambda: all(peer.signer.may_play for peer in world), 30)
    rolls = cem.state.rolls
    world.until(lambda: cem.state.rolls > rolls + 10)
    assert not any(peer.saw(events.Cheated | events.Forked) for peer in world)
    assert not cem.state.unwitnessed


def test_the_game_goes_on_if_a_crash_takes_what_only_a_spectator_still_had(whole_game):
    ann, ben = world = table(2)
    zoe = world.add("Z", names=())
    world.until(lambda: zoe.table and zoe.state.rolls > 30, 300)
    for player in (ann, ben):
        player.crash()
        player.lose_journal(and_log=True)
    lose_power(zoe)
    assert zoe.ledger_on_disk().state.rolls < 20
    for peer in world:
        peer.start()
    world.until(lambda: all(peer.state.rolls > 40 for peer in world), 300)
    assert not any(peer.saw(events.Cheated | events.Forked) for peer in world)


def test_a_pause_does_not_keep_the_table_in_an_epoch_that_a_stale_player_must_skip(whole_game):
    """The pause may be a wait for someone who can return only by that change."""
    a, b, c = world = table(3)
    b.tamper = lambda to, message: [] if says(message, Handover) else [message]
    c.crash(cleanly=True)
    world.until(lambda: a.signer.is_changing, 15)
    a.do(Pause())
    b.crash()
    b.lose_journal()
    b.tamper = lambda to, message: [message]
    b.start()
    world.run(5)
    c.start()
    world.until(lambda: all(peer.signer.may_play for peer in world), 30)


@pytest.mark.parametrize("cem_has_left", [False, True])
def test_a_player_who_forgot_a_draw_is_not_blamed_for_waiting_for_a_third(cem_has_left, whole_game):
    """A leave cannot enter the log while the draw is dealt, and so it makes no quorum."""
    ann, ben, cem = world = table(3)
    world.isolate(cem)
    world.until(lambda: cem not in present(ann) and cem not in present(ben))
    if cem_has_left:
        cem.call(lambda node, now: cem.signer.sign(Leave(to_bot=True, kicked=False)))
    else:
        cem.crash()
    stop_before(world, ann, Reveal)
    ann.crash()
    ann.lose_journal()
    world.heal()
    ann.start()
    world.run(60)
    assert ben.state.dealt and ann.table.view().waiting == ben.table.view().waiting == ("C",)
    for peer in (ann, ben):
        peer.do(Kick("C"))
        peer.do(Answer(yes=True))
    rolls = ben.state.rolls
    world.until(lambda: ann.state.rolls > rolls + 10)
    assert ben.state.unwitnessed and members(ben) == [ann, ben]


def test_nobody_who_is_here_is_blamed_while_too_few_remember(whole_game):
    """Or each would count on other players, and they could not agree to go on unwitnessed."""
    *staying, eve = world = table(5)
    ann, ben, _, dan = staying
    stop_at_choice(world, ben)
    hand_over(ben, 2)  # so that he cannot make his move
    eve.crash()
    for peer in (ann, dan):
        peer.crash()
        peer.lose_journal()
        peer.start()
    world.run(400)
    assert {peer.table.view().waiting for peer in staying} == {("E",)}
    ann.do(Kick("E"))
    for peer in staying:
        peer.do(Answer(yes=True))
        world.run(1)
    world.until(lambda: members(ann) == staying)


def test_a_split_is_named_even_if_only_the_side_in_the_earlier_epoch_has_settled(whole_game):
    """Cem makes a change with each of the others, from the same point of his journal."""
    ann, ben, cem = world = table(3)
    cem.honest = False
    stop_at_draw(world)
    world.isolate(ben)
    world.run(5)
    backup = list(cem.synced)
    world.until(lambda: cem.signer.endorsed)
    cem.tamper = lambda to, message: [] if says(message, Deal) else [message]
    world.until(lambda: ben not in present(ann))
    world.promises.hold = lambda promise, condition, what: None
    cem.crash()
    cem.synced, cem.unsynced = [*backup, Launch(9)], []
    cem.tamper = lambda to, message: [message]
    world.heal()
    world.isolate(ann)
    cem.start()
    world.until(lambda: ben.state.settled > ann.state.length, 120)
    cem.crash()
    world.heal()
    assert ann.state.epoch > ben.state.epoch
    world.until(lambda: ann.saw(events.Forked, player="B") and ben.saw(events.Forked), 360)

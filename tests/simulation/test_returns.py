"""Players who leave and come back, with or without their files, and by chance or on purpose."""

from dataclasses import replace

import pytest

from p2pludo.protocol import events
from p2pludo.protocol.commands import Answer, Continue, Pause, Pick, Quit, Rematch, Resign, Takeover
from p2pludo.protocol.wire.claims import Endorsement, Handover
from p2pludo.protocol.wire.messages import Steps
from tests.simulation.scenes import changes, members, present, stop_at_choice, stop_at_roll, table
from tests.simulation.world import says

both_versions = pytest.mark.parametrize("version", [1, 2])


def bot_is_to_roll(world):
    def is_due(peer):
        state = peer.state
        return state.roll and state.seat.bot and not state.roll_off

    world.until(lambda: all(is_due(p) and not p.builder.shares() for p in world), 300)


def test_a_keeper_who_withholds_says_goodbye_and_returns_gets_no_other_die(whole_game):
    def next_die_of_the_bot(withholds):
        keeper, b, _ = world = table(3, bots=["normal"])
        bot_is_to_roll(world)
        seen = len(b.saw(events.Rolled, player="Botho"))
        if withholds:
            keeper.turns.act = lambda: False
            world.until(lambda: len(keeper.builder.shares()) == 2)
            keeper.do(Quit())
            keeper.crash(cleanly=True)
            world.until(lambda: b.saw(events.RollHeld, player="Botho", without=("A",)))
            keeper.start()
        world.until(lambda: len(b.saw(events.Rolled, player="Botho")) > seen)
        lost = [len(b.saw(events.Passed, player=name, reason="away")) for name in ("A", "Botho")]
        return b.saw(events.Rolled, player="Botho")[seen].die, lost

    die, (keeper_lost, bot_lost) = next_die_of_the_bot(withholds=True)
    assert die == next_die_of_the_bot(withholds=False)[0] and keeper_lost >= bot_lost >= 1


@both_versions
def test_a_peer_that_quits_gives_its_share_first(version, whole_game):
    a, b, _ = world = table(3, bots=["normal"], version=version)
    bot_is_to_roll(world)
    number = a.state.number
    b.do(Quit())
    b.crash(cleanly=True)
    world.until(lambda: a.saw(events.Rolled, number=number))
    assert b not in present(a) and not a.saw(events.RollHeld | events.RollDisturbed)


def cut_back(peer, length):
    """Its journal and log are as they were when it had so many records."""
    peer.crash()
    peer.synced, peer.unsynced = peer.synced[:length], []


@both_versions
def test_a_resumed_peer_is_asked_nothing_until_it_has_caught_up(version, whole_game):
    a, b = world = table(2, version=version)
    b.thinks = lambda: 0.3
    world.until(lambda: b.table.view().choice and len(b.state.game.moves) > 1, 900)
    b.synced, b.unsynced = b.synced + b.unsynced, []
    backup, number = len(b.synced), b.state.number
    world.run(10)
    world.isolate(b)
    cut_back(b, backup)
    b.events = []
    b.start()
    world.run(30)
    b.do(Pick(1))
    assert b.state.number == number and not b.saw(events.Choice)
    world.heal()
    world.until(lambda: b.saw(events.Choice))
    assert b.saw(events.Choice)[0].number > number and not a.saw(events.Cheated)


def test_a_neighbour_who_only_claims_to_be_ahead_delays_a_resumed_peer_by_seconds():
    a, m = world = table(2)
    stop_at_choice(world, a)
    ahead = replace(m.table.status(), tip=replace(m.state.tip, length=10**6))
    m.table.status = lambda: ahead
    a.crash()
    a.events = []
    a.start()
    assert not world.run(4, until=lambda: a.saw(events.Choice))
    world.until(lambda: a.saw(events.Choice), 5)


def test_a_peer_that_has_lost_all_and_is_shown_an_old_log_signs_in_no_used_epoch(whole_game):
    m, b = world = table(2)
    world.run(8)
    m.synced, m.unsynced = m.synced + m.unsynced, []
    old = len(m.synced)

    def recover():
        b.crash()
        b.lose_journal(and_log=True)
        b.start()
        world.until(lambda: b.signer.may_play)
        return changes(b)[-1].epoch

    first = recover()
    world.run(8)
    m.honest = False
    world.promises.history.clear()  # the old log is another history, which only a cheat can make
    world.promises.uses.clear()
    cut_back(m, old)
    b.crash()
    m.start()
    assert recover() != first
    assert not m.saw(events.Cheated, player="B")


@both_versions
def test_a_player_who_was_away_at_the_end_gets_their_seat_in_the_rematch(version):
    a, b, c = world = table(3, version=version)
    world.until(lambda: len(a.state.game.racing) == 2, 3000)
    winner = next(peer for peer in world if peer.name == a.state.ranking[0])
    winner.crash()
    world.finish()
    assert winner not in present(next(peer for peer in world if peer.node))
    first = [(seat.name, seat.colour) for seat in b.charter.open().seats]

    winner.start()
    world.until(lambda: winner.finished)
    world.run(3)
    for peer in world:
        peer.do(Rematch())
    world.until(lambda: not any(peer.finished for peer in world))
    assert [(seat.name, seat.colour) for seat in c.state.charter.seats] == first
    assert not winner.saw(events.Failed)


def test_a_handover_that_a_late_change_overtakes_costs_its_author_nothing(whole_game):
    keeper, b, c, slow, e = world = table(5, bots=["normal"])
    bot_is_to_roll(world)
    e.crash()
    world.loses = lambda sender, to, message: (
        says(message, Endorsement, slow) or isinstance(message, Steps)
    )
    endorse = slow.builder.endorsement
    slow.builder.endorsement = lambda key, proposal: (
        (key != c.key and endorse(key, proposal)) or None
    )
    world.until(lambda: keeper.signer.endorsed == 1)
    world.loses = lambda sender, to, message: (
        says(message, Endorsement, slow)
        or says(message, Handover, slow)
        or isinstance(message, Steps)
    )
    world.until(lambda: keeper.signer.promised > 1)
    (late,) = [record for record in slow.synced if says(record, Endorsement)][:1]
    world.heal()
    for peer in (keeper, b, c):
        world.send(slow, peer, late)
    world.until(lambda: b.saw(events.RollHeld), 1)
    world.run(30)
    assert not b.saw(events.Away, player="A") and b.saw(events.HoldEnded)


def go_on_together(world, a, b, hesitation=1):
    a.do(Takeover())
    a.do(Answer(yes=True))
    world.run(hesitation)
    b.do(Answer(yes=True))
    world.run(1)
    if a.table.view().question == events.Confirm(("C", "D")):
        a.do(Answer(yes=True))
    world.until(lambda: members(a) == members(b) == [a, b], 30)


@both_versions
def test_two_of_four_who_resume_do_not_blame_each_other(version, whole_game):
    a, b, _, _ = world = table(4, version=version)
    stop_at_roll(world, a)
    for peer in world:
        peer.crash()
    a.start()
    b.start()
    world.run(400)
    assert a.table.view().waiting == b.table.view().waiting == ("C", "D")
    go_on_together(world, a, b)


def test_a_slow_yes_after_a_long_wait_still_counts(whole_game):
    a, b, c, d = world = table(4)
    c.crash()
    d.crash()
    world.run(320)
    go_on_together(world, a, b, hesitation=50)


def test_the_time_that_a_player_was_offline_is_not_held_against_them():
    a, b = world = table(2)
    stop_at_choice(world, b)
    b.crash()
    world.run(400)
    b.start()
    world.run(5)
    assert not world.run(20, until=lambda: a.table.view().waiting)


def test_an_old_goodbye_sets_nobody_away():
    a, b, c, _ = world = table(4)
    stop_at_choice(world, a)
    a.do(Pause())
    world.run(1)
    b.do(Quit())
    b.crash(cleanly=True)
    world.run(2)
    b.start()
    world.run(30)
    a.do(Continue())
    c.do(Resign())
    world.until(lambda: changes(a))
    assert b in present(a)

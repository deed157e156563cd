"""Players who leave and come back, with or without their files, and by chance or on purpose."""

from dataclasses import replace

from p2pludo.protocol import events
from p2pludo.protocol.commands import Answer, Continue, Pause, Pick, Quit, Rematch, Resign, Takeover
from tests.simulation.scenes import changes, members, present, stop_at_choice, stop_at_draw, table


def cut_back(peer, length):
    """Its journal and log are as they were when it had so many records, and it cannot tell."""
    peer.crash()
    peer.synced, peer.unsynced = peer.synced[:length], []


def test_a_resumed_peer_is_asked_nothing_until_it_has_caught_up(whole_game):
    a, b = world = table(2)
    b.thinks = lambda: 0.3
    world.until(lambda: b.table.view().choice, 900)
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
    ahead = replace(m.table.status(), tip=replace(m.table.ledger.tip, length=10**6))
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


def test_a_player_who_was_away_at_the_end_gets_their_seat_in_the_rematch():
    a, b, c = world = table(3)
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


def go_on_together(world, a, b, hesitation=1):
    a.do(Takeover())
    a.do(Answer(yes=True))
    world.run(hesitation)
    b.do(Answer(yes=True))
    world.run(1)
    if a.table.view().question == events.Confirm(("C", "D")):
        a.do(Answer(yes=True))
    world.until(lambda: members(a) == members(b) == [a, b], 30)


def test_two_of_four_who_resume_do_not_blame_each_other(whole_game):
    a, b, _, _ = world = table(4)
    stop_at_draw(world)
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

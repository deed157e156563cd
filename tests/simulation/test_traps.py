"""No one player can hold a table."""

from dataclasses import replace

import pytest

from p2pludo.protocol import events
from p2pludo.protocol.commands import Answer, Continue, Kick, Pause, Pick, Quit, Resign, Takeover
from p2pludo.protocol.log.change_steps import proposer
from p2pludo.protocol.wire.charter import Settings
from p2pludo.protocol.wire.claims import (
    Deal,
    Endorsement,
    Handover,
    Leave,
    PauseId,
    Proposal,
    Pulse,
    Seal,
)
from p2pludo.protocol.wire.messages import Said, Status
from p2pludo.rules import Game, Rules
from tests.simulation import cheats
from tests.simulation.forgers import Forger
from tests.simulation.scenes import (
    changes,
    hand_over,
    members,
    present,
    stop_at_choice,
    stop_at_draw,
    table,
)
from tests.simulation.shortcuts import cheap_signatures, shortcuts
from tests.simulation.stallers import Wavers
from tests.simulation.world import World, says


@pytest.fixture(autouse=True)
def quick():
    with cheap_signatures():
        yield


def rolls(peer):
    return len(peer.saw(events.Rolled))


def says_in_pulses(peer, **stance):
    def rewrite(to, pulse):
        if peer.finished:  # it is in the lobby for a rematch
            return [pulse]
        wish = replace(pulse.claim.wish, **stance)
        return [cheats.reworded(peer, pulse, replace(pulse.claim, wish=wish))]

    cheats.corrupt(peer, Pulse, rewrite)


def goes_on_alone(world, peer, without):
    peer.do(Kick(without.name))
    peer.do(Answer(yes=True))
    world.until(lambda: members(peer) == [peer], 30)


@pytest.mark.parametrize("players", [2, 3])
def test_after_five_minutes_the_others_end_a_pause_and_bar_the_next(players, whole_game):
    a, b, *third = world = table(players)
    for away in third:
        away.crash()
        world.until(lambda: present(a) == [a, b])
    stop_at_draw(world)
    b.do(Pause())
    world.run(1)
    a.do(Continue())
    before = rolls(a)
    for _ in range(29):
        world.run(10)
        b.do(Pause())
    assert rolls(a) == before and a.table.view().paused == ("B",)
    world.until(lambda: rolls(a) > before, 15)

    a.thinks = b.thinks = lambda: None
    world.run(280)
    b.do(Pause())
    assert "The others ended your last pause" in str(b.saw(events.Failed)[-1].problem)
    world.run(22)
    b.do(Pause())
    world.until(lambda: a.table.view().paused == ("B",), 3)


def test_a_pause_lasts_for_as_long_as_one_of_the_others_is_content():
    a, b, c, d = world = table(4)
    d.do(Pause())
    world.run(1)
    a.do(Continue())
    b.do(Continue())
    world.run(330)
    assert all(peer.table.view().paused == ("D",) for peer in world)
    c.do(Continue())
    world.until(lambda: not any(peer.table.view().paused for peer in world), 5)


def test_a_player_who_has_left_and_looks_on_keeps_no_pause_standing():
    m, a, c, d = world = table(4)
    m.do(Pause())
    cheats.corrupt(m, Handover, lambda to, handover: [])
    world.run(1)
    d.do(Resign())
    d.do(Quit())
    d.crash(cleanly=True)
    d.start()
    world.run(1)
    a.do(Continue())
    c.do(Continue())
    world.run(280)
    assert a.table.view().paused == ("A",) and d in present(a)
    world.until(lambda: not a.table.view().paused, 30)


def test_a_leave_from_outside_the_log_makes_nobody_go_on_unwitnessed_unasked():
    m, b = world = table(2)
    stop_at_choice(world, b)
    cheats.corrupt(m, Leave, lambda to, leave: [cheats.reworded(m, leave, head=bytes(32))])
    m.do(Resign())
    m.do(Quit())
    m.crash(cleanly=True)
    world.run(60)
    assert not b.finished and b.table.view().waiting == ("A",)
    b.do(Takeover())
    b.do(Answer(yes=True))
    world.until(lambda: b.finished, 30)


def test_one_of_two_cannot_end_a_pause_early():
    a, m = world = table(2, timer=15)
    stop_at_choice(world, a)
    a.do(Pause())
    says_in_pulses(m, overrulings=(PauseId(a.key, 0),))
    world.run(200)
    assert a.table.view().paused == ("A",) and not a.saw(events.Passed, reason="timeout")


@pytest.mark.parametrize("wish", ["pause", "honours"])
def test_a_pause_that_is_renewed_or_made_up_holds_nobody_for_longer(wish, whole_game):
    a, m = world = table(2)
    Wavers(wish, takes_back=False, withholds=False)(world, m)
    world.until(lambda: a.table.view().paused == ("B",))
    world.run(5)
    a.do(Continue())
    before = rolls(a)
    world.until(lambda: rolls(a) > before + 3, 320)


def test_an_overruled_pause_stays_over_when_an_overruler_restarts(whole_game):
    a, b, m = world = table(3)
    says_in_pulses(m, pause=7)  # as a peer of the first release would, it never takes that back
    world.until(lambda: a.table.view().paused and b.table.view().paused)
    a.do(Continue())
    b.do(Continue())
    world.run(2)
    for restarting in (a, b):
        restarting.crash()
    for restarting in (a, b):
        restarting.start()
    assert not world.run(20, until=lambda: a.table.view().paused or b.table.view().paused)


def test_the_host_of_two_who_never_moves_can_be_left_after_five_minutes():
    m, a = world = table(2)
    stop_at_choice(world, m)
    m.do(Pause())
    world.run(200)
    m.do(Continue())
    world.run(95)
    assert not a.saw(events.Waiting)
    world.until(lambda: a.table.view().waiting == ("A",), 10)
    goes_on_alone(world, a, without=m)
    assert a.state.unwitnessed


def test_a_slow_thinker_is_named_but_not_set_away_and_not_blamed_as_a_pause_ends():
    a, b, c = world = table(3)
    stop_at_choice(world, c)
    b.do(Pause())
    world.run(400)
    b.do(Continue())
    assert not world.run(40, until=lambda: a.table.view().waiting)
    world.until(lambda: a.table.view().waiting == ("C",), 10)
    world.run(30)
    c.do(Pick(1))
    world.until(lambda: not a.table.view().waiting, 5)
    assert not changes(a)


@pytest.mark.parametrize("lie", [{"request": 0}, {"silent": ()}], ids=str)
def test_a_player_who_will_not_back_a_change_is_named(lie, whole_game):
    a, m, c = world = table(3)
    says_in_pulses(m, **lie)
    if "request" in lie:
        m.view_change.act = lambda is_in_touch: False
    else:
        m.detector.silent = lambda: ()
    c.crash()
    world.until(lambda: "B" in a.table.view().waiting, 360)
    a.do(Takeover())
    a.do(Answer(yes=True))
    world.until(lambda: members(a) == [a], 30)


def test_the_debt_of_one_who_has_left_and_looks_on_hides_no_culprit(whole_game):
    a, b, m, d = world = table(4)
    stop_at_choice(world, d)
    says_in_pulses(m, request=0)
    m.view_change.act = lambda is_in_touch: False
    d.do(Resign())
    d.do(Quit())
    d.crash(cleanly=True)
    d.start()
    world.until(lambda: a.table.view().waiting == b.table.view().waiting == ("C",), 360)


def test_an_endorsement_under_a_wrong_head_pays_nothing(whole_game):
    a, b, m, d, e = world = table(5)
    Forger(Endorsement, "head", far=True)(world, m)
    e.crash()
    world.until(lambda: a.signer.endorsed)
    world.until(lambda: a.table.view().stalled == ("C",), 5)
    world.until(lambda: e not in present(a), 20)
    assert present(a) == [a, b, d]


@pytest.mark.parametrize("players", [2, 3])
def test_goodbyes_that_are_taken_back_reset_no_deadline(players, whole_game):
    a, m, *_ = world = table(players)
    stop_at_draw(world)
    before = rolls(a)
    Wavers("gone", takes_back=True, withholds=True)(world, m)
    world.run(60)
    if players == 2:
        assert not world.run(30, until=lambda: a.table.view().waiting != ("B",))
    else:
        assert rolls(a) > before + 10


def test_a_debt_goes_on_from_where_it_stood_after_a_change_that_alters_nothing():
    a, b, m = world = table(3, timer=60)
    stop_at_choice(world, m)
    m.turns.act = lambda: False
    world.run(40)
    for peer in world:
        peer.view_change.request = 1
    world.until(lambda: changes(a), 5)
    assert present(a) == [a, b, m]
    world.until(lambda: m not in present(a), 30)


def test_a_goodbye_that_causes_a_change_sets_its_author_away_though_it_is_taken_back():
    a, b, m = world = table(3)
    stop_at_choice(world, a)
    gossip = m.table.gossip
    for gone in (True, False):
        said = replace(gossip.pulse_of(m.key), serial=gossip.next_serial(), gone=gone)
        for other in (a, b):
            world.send(m, other, Said(gossip.sign(said)))
    world.until(lambda: changes(a), 5)
    assert present(a) == [a, b]


def test_a_player_who_returns_only_to_leave_again_lets_play_make_a_step(whole_game):
    a, b, m = world = table(3)
    stop_at_choice(world, a)
    for _ in range(40):
        if m in present(m) and m in present(a):
            m.do(Quit())
            m.crash(cleanly=True)
            world.until(lambda: m not in present(a))
            m.start()
        world.run(0.5)
    assert 4 <= len(changes(a)) <= 10


def test_a_player_who_keeps_asking_to_return_and_never_does_stops_no_play(whole_game):
    a, b, m = world = table(3)
    world.delay = lambda: 0.2
    cheats.corrupt(m, Deal | Handover, lambda to, statement: [])
    world.until(lambda: m not in present(a))
    world.run(20)
    before, changed = rolls(a), len(changes(a))
    world.run(60)
    assert rolls(a) > before + 15 and len(changes(a)) > changed


def test_the_winner_of_two_finishes_though_the_loser_does_not_seal():
    a, m = world = table(2)
    cheats.corrupt(m, Seal, lambda to, seal: [])
    m.table._close = lambda: False
    world.until(lambda: a.table.view().waiting, 3000)
    goes_on_alone(world, a, without=m)
    world.finish(a)
    assert a.saw(events.Confirm) == [events.Confirm(("B",), only_seal=True)]
    assert a.saw(events.Over, unwitnessed=False)


@pytest.mark.parametrize("how", ["cut off", "quit"])
def test_a_hub_alone_cannot_remove_a_player_whom_it_could_have_cut_off(how, whole_game):
    hub, b, c = world = table(3)
    world.partition([b], [c])
    world.run(12)
    if how == "quit":
        b.do(Quit())
        b.crash(cleanly=True)
    else:
        world.isolate(b)
    world.until(lambda: b not in present(c))
    hub.do(Kick("B"))
    assert world.run(20, until=lambda: b not in members(c)) == (how == "quit")
    if how == "cut off":
        c.do(Kick("B"))
        world.until(lambda: b not in members(c), 20)


def test_one_vote_ends_the_pause_of_a_player_who_has_vanished(whole_game):
    a, b, c, m = world = table(4)
    b.do(Pause())
    world.run(1)
    b.crash()
    says_in_pulses(m, overrulings=(PauseId(b.key, 0),))
    world.run(200)
    assert c.table.view().paused == ("B",)
    m.tamper = lambda to, message: [message]
    a.do(Continue())
    world.until(lambda: b not in present(c), 130)


def test_after_a_change_a_deal_that_skips_one_player_is_forwarded_at_once(whole_game):
    """Or else a few empty changes, each before the next status, would use up that player's time."""
    m, b, c = world = table(3)
    stop_at_choice(world, c)
    deal, m.dealing._deal, m.honest = m.dealing._deal, lambda draw: False, False
    world.loses = lambda sender, to, message: (
        isinstance(message, Status) or ((sender, to) == (m, b) and says(message, Deal))
    )
    c.do(Pick(1))
    rolls = c.state.rolls
    for peer in world:
        peer.view_change.request = 1
    world.until(lambda: all(map(changes, world)), 2)
    m.dealing._deal = deal
    world.until(lambda: c.state.rolls > rolls, 2)


def test_after_a_change_that_altered_nothing_play_gets_its_time(whole_game):
    a, m = world = table(2)
    stop_at_choice(world, a)
    a.policy.host = lambda present, exiting=False: m.key if a.signer.may_play else a.key

    def provoke():
        m.view_change.request = m.state.epoch + 1
        world.after(0.5, provoke)

    provoke()
    world.run(30)
    assert 2 <= len(changes(a)) <= 7


def test_an_away_player_who_is_needed_and_never_hands_over_is_named(whole_game):
    a, m, c = world = table(3)
    m.crash()
    world.until(lambda: m not in present(a))
    c.do(Resign())
    c.do(Quit())
    c.crash(cleanly=True)
    m.start()
    cheats.corrupt(m, Handover | Proposal, lambda to, statement: [])
    world.run(20)
    world.until(lambda: "B" in a.table.view().waiting, 360)


def test_an_away_player_who_is_needed_and_sits_on_its_own_epoch_is_named(whole_game):
    a, m, c = world = table(3)
    m.crash()
    world.until(lambda: m not in present(a))
    c.crash()
    m.start()
    m.honest, m.view_change.act = False, lambda is_in_touch: False
    world.until(lambda: m.state.head == a.state.head)
    epoch = next(e for e in range(a.state.epoch + 1, 99) if proposer(a.state, e) == m.key)
    m.view_change.request = epoch
    hand_over(m, epoch)
    world.until(lambda: "B" in a.table.view().waiting, 360)


def test_a_string_of_short_pauses_hides_no_culprit():
    a, m = world = table(2)
    stop_at_choice(world, m)

    def flicker():
        m.do(Pause())
        world.after(0.2, lambda: m.do(Continue()))
        world.after(1, flicker)

    world.run(290)
    flicker()
    world.run(15)
    assert not world.run(10, until=lambda: a.table.view().waiting != ("B",))


def test_a_player_who_was_given_no_cause_for_a_change_is_not_blamed():
    a, _, m = world = table(3)
    stop_at_choice(world, m)

    def two_faced(to, pulse):
        wish = replace(pulse.claim.wish, stopped=to is a)
        return [cheats.reworded(m, pulse, replace(pulse.claim, wish=wish))]

    cheats.corrupt(m, Pulse, two_faced)
    world.run(320)
    assert a.table.view().waiting == ("C",)


def test_a_host_who_blocks_the_way_and_lets_each_timer_run_out_holds_nobody():
    """On B's start, A's pieces are safe. A pass would keep B's last piece in the yard for ever."""
    rules = Rules(safe_starts=True)
    position = Game.at(rules, [(20, 41, 42, 43), None, (-1, 41, 42, 43), None], 0)
    with shortcuts(lambda opening: position):
        a, b = world = World(2, 0, Settings(rules, 15, auto_move=False)).begin()
        a.thinks = lambda: None
        world.until(lambda: b.saw(events.Moved, player="A"), 100)
        assert "a move was made for you" in str(a.saw(events.Failed)[0].problem)
        assert not b.saw(events.Passed, reason="timeout")
        world.until(lambda: b.saw(events.Passed, player="A", reason="timeout"), 100)

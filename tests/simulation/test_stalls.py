"""Ways in which a table could wait for ever, or without saying for whom."""

from dataclasses import replace

from p2pludo.protocol import events
from p2pludo.protocol.commands import Answer, Kick, Pick, Resign, Takeover
from p2pludo.protocol.log import change_steps
from p2pludo.protocol.timeouts import GRUDGE_MEMORY
from p2pludo.protocol.wire.claims import Deal, Endorsement, Handover, Leave, Play, Proposal, Pulse
from p2pludo.protocol.wire.messages import Said, Steps
from tests.simulation import cheats
from tests.simulation.scenes import changes, hand_over, members, present, stop_at_choice, table
from tests.simulation.world import says


def test_a_staller_who_joins_in_empty_changes_cannot_hide_that_there_is_no_majority(whole_game):
    a, m = world = table(2)
    m.dealing.act = lambda may_deal: False
    world.until(lambda: a.saw(events.Waiting))
    m.view_change.request = a.view_change.request
    world.until(lambda: changes(a))
    world.run(5)
    assert present(a) == [a, m] and a.saw(events.Waiting) == [events.Waiting(("B",))]


def test_the_table_says_that_a_peer_without_its_journal_needs_the_third_player(whole_game):
    a, b, c = world = table(3)
    c.crash()
    b.crash()
    b.lose_journal()
    b.start()
    world.run(30)
    assert b.table.view().waiting == ("C",) and "C" in a.table.view().waiting


def test_an_old_grudge_does_not_keep_a_minority_from_agreeing_on_who_it_is(whole_game):
    a, b, c, d = world = table(4)
    world.loses = lambda sender, to, message: says(message, Deal, b) or isinstance(message, Steps)
    world.until(lambda: a.signer.is_changing)
    world.heal()
    c.crash()
    d.crash()
    world.run(GRUDGE_MEMORY + 5)
    a.do(Takeover())
    a.do(Answer(yes=True))
    world.run(1)
    b.do(Answer(yes=True))
    world.until(lambda: b.saw(events.Unwitnessed, players=("A", "B")))


def test_a_player_who_has_signed_a_leave_has_no_vote():
    a, b, m = world = table(3)
    stop_at_choice(world, a)
    world.loses = lambda sender, to, message: says(message, Handover)  # so that M stays a member
    m.do(Kick("B"))
    world.send(m, a, Said(m.table.gossip.sign(Leave(to_bot=False, kicked=False))))
    world.run(1)
    a.do(Kick("B"))
    assert m in members(a) and list(a.policy.exits()) == [m.key]


def test_nobody_waits_for_an_untimed_choice_that_its_player_cannot_sign():
    a, b, c = world = table(3)
    stop_at_choice(world, c)
    hand_over(c, epoch=1)
    world.until(lambda: changes(a), 30)


def test_a_host_who_keeps_an_untimed_move_to_itself_must_be_voted_out():
    m, a, b = world = table(3)
    stop_at_choice(world, m)
    cheats.corrupt(m, Play, lambda to, move: [])
    m.do(Pick(1))
    world.run(120)
    assert a.state.chooser == m.key and not changes(a)
    a.do(Kick("A"))
    b.do(Kick("A"))
    world.finish(a, b)


def test_those_who_are_out_of_the_race_are_told_when_all_who_race_are_away(whole_game):
    a, b, c, d, e = world = table(5)
    for peer in (a, b, c):
        peer.do(Resign())
    world.until(lambda: len(a.saw(events.Removed)) == 3)
    d.crash()
    e.crash()
    world.until(lambda: present(a) == [a, b, c])
    world.until(lambda: a.state.awaits_return)
    world.until(lambda: a.table.view().waiting == ("D", "E"), 1)
    a.do(Kick("D"))
    world.finish(a, b, c)


def test_a_player_who_is_needed_and_will_not_ask_for_the_next_epoch_is_named(whole_game):
    a, m, c = world = table(3)
    assert change_steps.proposer(a.state, 1) == m.key

    def sit_on_epoch_one(to, statement):
        claim = statement.claim
        if isinstance(claim, Pulse):
            wish = replace(claim.wish, request=min(claim.wish.request, 1))
            return [cheats.reworded(m, statement, replace(claim, wish=wish))]
        return [statement] if isinstance(claim, Handover) and statement.epoch == 1 else []

    cheats.corrupt(m, Pulse | Handover | Proposal | Endorsement, sit_on_epoch_one)
    c.crash()
    world.until(lambda: a.table.view().waiting == ("B", "C"))

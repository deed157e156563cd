import pytest

from p2pludo.protocol import events, node
from p2pludo.protocol.commands import AddBot, Kick, PickColour, Quit, Ready, Say, Set
from p2pludo.protocol.wire.charter import Settings
from p2pludo.rules import Rules
from p2pludo.ui.input import offers
from p2pludo.ui.reports.overview import lobby_lines, next_in_lobby
from tests.simulation.world import World


def seats(peer):
    return {seat.name: seat.colour for seat in peer.node.view().seats}


def complaint(peer):
    return str(peer.saw(events.Failed)[-1].problem)


@pytest.mark.parametrize(
    "change",
    [
        lambda world: world.peers[0].do(Set("Three-Tries", "yes")),
        lambda world: world.peers[0].do(Set("timer", "20")),
        lambda world: world.peers[0].do(Set("auto_move", "off")),
        lambda world: world.peers[0].do(AddBot("easy")),
        lambda world: world.peers[0].do(Kick("C")),
        lambda world: world.peers[2].do(PickColour(3)),
        lambda world: world.add("D"),
    ],
)
def test_any_change_clears_ready(change):
    a, b, _ = world = World(3).seated()
    b.do(Ready())
    world.until(lambda: a.node.view().ready == (b.key,))
    change(world)
    world.run(3)
    assert a.node.view().ready == b.node.view().ready == ()


def test_the_charter_is_what_the_lobby_showed():
    a, b = world = World(2).seated()
    assert seats(b) == {"A": 0, "B": 2}
    for command in (
        Set("preset", "casual"),
        Set("capture", "penalty"),
        Set("timer", "15"),
        AddBot("hard"),
    ):
        a.do(command)
    b.do(PickColour(3))
    world.begin()
    charter = b.state.charter
    assert charter.settings == Settings(Rules.preset("casual", capture="penalty"), timer=15)
    assert [(s.name, s.colour, s.bot) for s in charter.seats] == [
        ("A", 0, None),
        ("Botho", 2, "hard"),
        ("B", 3, None),
    ]
    world.finish()


@pytest.mark.parametrize(
    ("who", "command", "advice"),
    [
        (1, Set("timer", "20"), "Only the host"),
        (0, Set("timer", "5"), "15 to 60"),
        (0, Set("two_colours", "on"), "exactly 2 players, not 3"),
        (0, Set("pieces", "5"), "Choose from: 2, 3, 4"),
        (0, Set("seats", "7"), "2 to 6 seats"),
        (0, Set("seats", "2"), "too few for 3"),
        (0, Set("timmer", "20"), "Did you mean timer"),
        (0, AddBot("best"), "easy, normal, hard"),
        (0, Kick("Z"), "Choose from: A, B, C"),
        (1, PickColour(0), "Choose from: blue, yellow"),
        (1, PickColour(4), "Choose from: blue, yellow"),
    ],
)
def test_a_mistake_names_the_limit(who, command, advice):
    world = World(3).seated()
    before = world.peers[0].node.view()
    world.peers[who].do(command)
    world.run(1)
    assert advice in complaint(world.peers[who]) and world.peers[0].node.view() == before


def test_one_person_and_a_bot_are_enough_but_one_alone_is_not():
    (a,) = world = World(1).seated()
    a.do(Ready())
    assert not world.run(5, until=lambda: a.table)
    a.do(AddBot("easy"))
    world.begin().finish()


def test_the_game_waits_for_its_seats_and_then_takes_no_more():
    world = World(2, size=3, autoplay="easy")
    assert not world.run(20, until=lambda: world.peers[0].table)
    pair = world.add("C", names=("C", "D"))
    world.until(lambda: pair.stopped)
    assert "full" in str(pair.stopped)
    world.add("E", autoplay="easy")
    world.until(lambda: world.peers[0].table)
    late = world.add("F")
    world.until(lambda: late.stopped)
    assert "already running" in str(late.stopped)


def test_a_taken_name_is_refused_unless_it_is_a_default():
    world = World(2).seated()
    typed, default = world.add("X", names=("b",)), world.add("Y", names=("B",), numbered=True)
    world.until(lambda: typed.stopped and default.node.view())
    assert "taken" in str(typed.stopped) and list(seats(default)) == ["A", "B", "B2"]


def test_people_can_share_a_keyboard(whole_game):
    world = World(1)
    pair = world.add("B", names=("Bo", "Cy"))
    world.begin().finish()
    assert {choice.player for choice in pair.saw(events.Choice)} == {"Bo", "Cy"}
    assert len(pair.state.charter.keys) == 2


def test_who_quits_is_dropped_at_once_and_who_vanishes_later():
    a, b, c = world = World(3).seated()
    b.do(Quit())
    b.crash(cleanly=True)
    c.crash()
    world.run(0.5)
    assert list(seats(a)) == ["A", "C"]
    assert not world.run(12, until=lambda: "C" not in seats(a))
    world.until(lambda: list(seats(a)) == ["A"], 4)


def test_spectators_are_limited_and_leave_room_for_a_player(monkeypatch):
    monkeypatch.setattr(node, "MAX_SPECTATORS", 2)
    world = World(1)
    gallery = [world.add(name, names=()) for name in "ST"]
    world.run(3)
    one_more, player = world.add("U", names=()), world.add("B")
    world.until(lambda: one_more.stopped and player.node.view())
    assert "no room" in str(one_more.stopped) and all(peer.node.view() for peer in gallery)


def test_a_removed_guest_is_told():
    a, b = world = World(2).seated()
    a.do(Kick("B"))
    world.until(lambda: b.stopped)
    assert "removed you" in str(b.stopped)


def test_a_host_who_restarts_comes_back_as_a_guest():
    a, b, c = world = World(3).seated()
    for peer in (a, c):
        peer.crash()
        peer.start()
    world.run(20)
    world.begin()
    assert c.state.seating.host == b.key and len(c.state.charter.keys) == 3


def test_a_guest_gets_the_lobby_and_the_old_host_returns_as_a_guest():
    a, b, c = world = World(3, bots=["easy"]).seated()
    world.isolate(a)
    world.until(lambda: c.node.view().host == b.key, 18)
    world.run(3)
    assert list(seats(c)) == ["Botho", "B", "C"]
    world.heal()
    world.until(lambda: "A" in seats(c))
    c.do(Say("welcome back"))
    world.begin().finish()
    assert a.state.seating.host == b.key and a.saw(events.Spoke, player="C")


@pytest.mark.parametrize(
    "parts", ["ACD B", "ABC D", "AD B C", "A B C D", "AB CD", "AC BD", "A B CD"]
)
@pytest.mark.parametrize("seed", range(2))
def test_a_lobby_that_was_split_comes_together_again(parts, seed):
    world = World(4, seed).seated()
    world.partition(*([peer for peer in world if peer.name in part] for part in parts.split()))
    world.run(40)
    assert len({peer.node.view().host for peer in world}) == len(parts.split())
    world.heal()
    world.run(5)
    assert [sorted(seats(peer)) for peer in world] == [list("ABCD")] * 4
    if len(parts.split()[0]) > 1:  # the first host kept a guest, and so gives way to nobody
        assert world.peers[3].node.view().host == world.peers[0].key
    world.begin()


def test_a_host_seeks_whoever_vanished_but_not_whoever_quit():
    a, b, c = world = World(3).seated()
    b.do(Quit())
    b.crash(cleanly=True)
    c.crash()
    world.until(lambda: list(seats(a)) == ["A"])
    assert a.node.sought == (a.key, c.key)


def test_teams_wait_for_an_even_table_and_say_why():
    a, b, c = world = World(3).seated()
    a.do(Set("teams", "on"))
    world.run(1)
    for peer in world:
        peer.do(Ready())
    assert not world.run(5, until=lambda: a.table)
    assert next_in_lobby(c.node.view()) == (
        "teams is for 4 or 6 players, not 3. Waiting for one more player."
    )
    a.do(Set("seats", "5"))
    assert "4 or 6 players, not 5" in complaint(a)
    a.do(AddBot("easy"))
    world.begin().finish()
    assert len(b.state.partners) == 2


def test_the_ludo_board_takes_no_fifth_player():
    a, *_ = world = World(4).seated()
    a.do(Set("preset", "mobile"))
    a.do(AddBot("easy"))
    assert "The ludo board is for 2 to 4 players, not 5" in complaint(a)
    late = world.add("E")
    world.until(lambda: late.stopped)
    assert "full" in str(late.stopped)


def test_under_teams_a_player_picks_a_partner_by_taking_a_colour():
    a, b, c, _ = world = World(4).seated()
    a.do(Set("teams", "on"))
    world.run(1)
    b.do(PickColour(2))
    world.run(1)
    assert seats(a) == {"A": 0, "B": 2, "C": 1, "D": 3}
    assert "with B" in lobby_lines(c.node.view())[1]
    c.do(PickColour(2))
    assert "not free" in complaint(c)
    assert offers.arguments(c.node.view(), ["colour"]) == ["red", "yellow"]

import pytest

from p2pludo.net.address import Address
from p2pludo.net.relays.news import RelayBack, RelayLost
from p2pludo.problem import Problem
from p2pludo.protocol.events import RematchOffered, Spoke, Started
from p2pludo.rules import YARD, Move
from p2pludo.ui.input import confirmations
from p2pludo.ui.screens.full.remarks import Remarks
from p2pludo.ui.screens.full.scene import MoveAnimation
from tests.ui.games import lobby, played


@pytest.fixture
def now(monkeypatch):
    seconds = [0.0]
    monkeypatch.setattr("time.monotonic", lambda: seconds[0])
    return seconds


def test_a_piece_visits_every_field_and_arrives_within_the_pause(now):
    animation, hops = MoveAnimation.begin(Move(10, 16), pause=0.6), []
    for hundredths in range(60):
        now[0] = hundredths / 100
        hops.append(animation.hop)
    assert list(dict.fromkeys(hops)) == [11, 12, 13, 14, 15, None]


def test_nothing_travels_without_a_pace_or_out_of_the_yard():
    assert MoveAnimation.begin(Move(10, 16), pause=0) is None
    assert MoveAnimation.begin(Move(YARD, 0), pause=1) is None


def test_chat_fades_from_the_panel_and_news_ends_with_its_game(now):
    remarks, state = Remarks(), played().state
    remarks.hear(Spoke("Bob", "old"))
    now[0] = 100
    remarks.hear(RematchOffered("Bob"))
    assert remarks.fresh() == ("Bob wants a rematch. Type rematch to play again.",)
    remarks.hear(Started(state.id, state.charter))
    assert remarks.all() == ("<Bob> old",)


def test_an_offer_to_send_chat_ends_by_itself(now):
    view = lobby().view()
    offer = confirmations.about_mistake("good luck", view)
    assert offer.applies(view)
    now[0] = 21
    assert not offer.applies(view)


def test_a_relay_that_is_back_is_no_longer_called_lost():
    remarks, relay = Remarks(), Address("relay.example", 4001)
    for event in RelayLost(relay, Problem("It is down."), was_last=False), RelayBack(relay):
        remarks.hear(event)
    (said,) = remarks.all()
    assert "down" not in said


def test_news_ends_when_it_is_no_longer_true():
    remarks, state = Remarks(), played().state
    remarks.hear(Started(state.id, state.charter))
    remarks.hear(RematchOffered("Bob"))
    assert len(remarks.all()) == 1
    remarks.hear(lobby().view())
    assert remarks.all() == ()

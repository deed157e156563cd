"""The running peer as a screen sees it."""

import shutil
from contextlib import closing

from p2pludo.protocol import commands
from p2pludo.protocol.events import Failed, LobbyView, Spoke
from p2pludo.protocol.room.context import Preferences
from p2pludo.protocol.views import TableView
from p2pludo.protocol.wire import crypto
from p2pludo.protocol.wire.charter import Seat
from p2pludo.session.peer import Peer
from p2pludo.store import acquaintances
from p2pludo.ui.screens.plain import Plain
from tests.net.wires import identity, until

ANN, BOB = "192.0.2.1", "192.0.2.2"
LOCKS = shutil.ignore_patterns("locks")  # which Windows does not let anyone read


class OnlyASession:
    """Hides all else that a peer has."""

    def __init__(self, peer):
        self.look, self.command, self.subscribe = peer.look, peer.command, peer.subscribe


async def test_look_follows_the_game(wires, autojump_clock):
    ann = await wires.host(ANN, "Ann", seats=2, pace=3, autoplay="easy")
    view, ledger, log, routes, pace, autoplay, *_ = ann.look()
    assert isinstance(view, LobbyView)
    assert (ledger, log, routes(), pace, autoplay) == (None, None, {}, 3, True)
    bob = await wires.join(BOB, "Bob", through=ann, autoplay="easy")
    await until(lambda: ann.look().ledger)
    now = ann.look()
    assert isinstance(now.view, TableView) and now.log.is_file() and now.routes()[bob.key].direct


async def test_each_subscriber_hears_the_answer_to_a_command(wires, autojump_clock):
    ann, one, other = await wires.host(ANN, "Ann", seats=2), [], []
    ann.subscribe(one.append)
    ann.subscribe(other.append)
    ann.command(commands.Say("hi"))
    ann.command(commands.Pause())
    assert one == other and [type(event) for event in one] == [Spoke, Failed]


async def test_a_screen_needs_nothing_but_a_session(wires, autojump_clock, capsys, home):
    home.mkdir()
    acquaintances.note([Seat("Bob", 0, key=bytes(32))])
    ann = await wires.host(ANN, "Ann", seats=2)
    screen = Plain(OnlyASession(ann))
    await wires.join(BOB, "Bob", through=ann, autoplay="easy")
    assert "Bob has a new key" in capsys.readouterr().out
    screen.submit("board")
    assert "Bob has a new key" in capsys.readouterr().out
    screen.submit("ready")
    await until(lambda: ann.steps() > 0)
    screen.submit("who")
    assert " - direct, " in capsys.readouterr().out


async def test_a_peer_that_listens_on_no_port_offers_no_invitation(wires, autojump_clock):
    ann = await wires.host(ANN, "Ann", seats=2)
    assert ann.look().invitation
    ann.network.mesh.bound = []
    assert ann.look().invitation is None


async def test_resuming_does_not_check_the_log_again_after_the_journal(
    wires, autojump_clock, home, tmp_path, monkeypatch
):
    who = identity()
    ann = await wires.host(ANN, "Ann", seats=2, autoplay="easy", who=who)
    await wires.join(BOB, "Bob", through=ann, autoplay="easy")
    await until(lambda: ann.steps() > 20)
    monkeypatch.setenv("P2PLUDO_HOME", str(shutil.copytree(home, tmp_path / "copy", ignore=LOCKS)))

    checked, verify = [], crypto.verify
    monkeypatch.setattr(crypto, "verify", lambda *given: checked.append(given) or verify(*given))
    again = Peer(who, Preferences(("Ann",), pace=9))
    again.resume(ann.node.ledger.charter)
    with closing(again.saved):
        assert again.steps() > 20
    statements = [message for _, _, label, message in checked if label == "statement"]
    assert len(statements) == len(set(statements)) > 20

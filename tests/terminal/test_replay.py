from p2pludo.protocol.events import Moved
from p2pludo.ui.screens.playback import Playback
from tests.processes import run
from tests.terminal.emulator import DOWN, END, LEFT, RIGHT, UP
from tests.ui.games import played, saved


def test_the_keys(terminal, tmp_path):
    ledger = played(2)
    last = ledger.state.position
    capture = next(
        entry.state.position
        for entry in ledger.positions[21:]
        for event in entry.events
        if isinstance(event, Moved) and event.captured
    )
    viewer = terminal("replay", saved(ledger, tmp_path), "--step", 20)
    viewer.see(f"Position 20 of {last}, paused")
    for keys, expected in (
        (RIGHT, "Position 21 "),
        (LEFT + LEFT, "Position 19 "),
        (RIGHT + "c", f"Position {capture} "),
        ("", "captures"),
        ("99999\r", f"This log has the positions 0 to {last}, not 99999"),
        ("0\r" + DOWN + DOWN + UP, "Position 1 "),
        ("+++", "speed 8x"),
        (" ", r"Position \d\d+ of \d+, playing"),
        (" ", "paused"),
        (END, f"{ledger.state.ranking[0]} wins"),
    ):
        viewer.type(keys)
        viewer.see(expected)
    viewer.type("q")
    assert viewer.wait() == 0
    assert viewer.is_restored


def test_a_mistake_can_be_looked_at_and_played_better(terminal, tmp_path):
    ledger = played(2)
    first, second, *_ = sorted(Playback(ledger).mistakes)
    viewer = terminal("replay", saved(ledger, tmp_path), "--step", 0)
    viewer.see("Position 0 ")
    for keys, expected in (
        ("h", "There is no move to choose here"),
        ("m", rf"(?s)Ann rolled a \d.*\d\) +\d+\.\d% .*\d\) +\d+\.\d%  PLAYED.*Position {first} "),
        ("m", f"Position {second} "),
        ("M" + RIGHT + "h", f"(?s)PLAYED.*Position {first} "),
        ("h", "way done"),
        ("p", f"Ann, you rolled a {ledger.positions[first].state.game.die}"),
    ):
        viewer.type(keys)
        viewer.see(expected)
    viewer.enter("quit")
    assert viewer.wait() == 0 and viewer.is_restored
    assert "practice" in run("games").stdout

from p2pludo.protocol.events import Moved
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

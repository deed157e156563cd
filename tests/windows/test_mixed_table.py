"""A Windows peer under Wine, at one table with a peer of this system."""

import os
import shutil

import pytest

from tests.processes import FAST, LOCAL, run, verify

WINDOWS = os.environ.get("P2PLUDO_WINDOWS_PYTHON")

pytestmark = pytest.mark.skipif(not WINDOWS, reason="`make test-windows` runs it")


@pytest.mark.parametrize("hosting", ["windows", "here"])
def test_both_finish_with_the_same_log_and_the_folder_can_move_over(spawn, tmp_path, home, hosting):
    windows = {"program": [WINDOWS, "-m", "p2pludo"], "home": f"Z:{tmp_path / 'windows'}"}
    here = {"home": tmp_path / "here"}
    at_host, at_guest = (windows, here) if hosting == "windows" else (here, windows)
    flags = "--code", "otter", *LOCAL
    host = spawn("host", "--seats", 2, "--rules", "quick", "--name", "Łukasz", *flags, **at_host)
    address = host.expect("listening")["address"]
    guest = spawn("join", address, "--name", "Zoë", *flags, *FAST, **at_guest)
    host.expect("lobby", lambda lobby: len(lobby["players"]) == 2)
    for line in "say gg 😀", "pace 0", "ready":
        host.type(line)
    guest.expect("chat", player="Łukasz", text="gg 😀")
    host.expect("started")
    host.type("auto easy")
    (head,) = {peer.expect("over")["head"] for peer in (host, guest)}
    host.type("quit")
    assert [peer.wait()[0] for peer in (host, guest)] == [0, 0]

    shutil.move(tmp_path / "windows", home)
    assert verify("last")["head"] == head and "Łukasz" in run("games").stdout

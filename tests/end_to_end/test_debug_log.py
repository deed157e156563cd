import json
import logging
import re
import sys
from pathlib import Path

import pytest

from p2pludo.cli.main import main
from p2pludo.net.address import Address
from p2pludo.net.mesh import Mesh
from p2pludo.problem import Problem
from p2pludo.store import debug_log
from tests.net.wires import identity
from tests.processes import LOCAL, run

CODE = "otter-piano-maple-wolf"


def test_it_tells_of_links_and_changes_and_keeps_every_secret(spawn, home, tmp_path):
    def start(name, *command):
        flags = "--name", name, "--code", CODE, "--debug-log", tmp_path / name, "--pace", 0
        return spawn(*command, *flags, *LOCAL)

    ann = start("Ann", "host", "--seats", 3, "--no-auto-move")
    address = ann.expect("listening")["address"]
    peers = ann, bob, cy = ann, start("Bob", "join", address), start("Cy", "join", address)
    run("join", address, "--code", "a-wrong-guess", "--debug-log", tmp_path / "stranger", *LOCAL)
    for peer in peers:
        peer.expect("lobby", where=lambda lobby: len(lobby["players"]) == 3)
        peer.type("ready")
    cy.expect("roll")
    cy.type("say my secret plan")
    cy.type("my secret plan")
    ann.expect("chat")
    cy.type("quit")
    ann.expect("away", player="Cy")
    for peer in (ann, bob):
        peer.type("quit")
    assert [peer.wait()[0] for peer in peers] == [0, 0, 0]

    logs = {name: (tmp_path / name).read_text() for name in ("Ann", "Bob", "Cy", "stranger")}
    for line in (
        "The link from 127.0.0.1 is open.",
        "A caller from 127.0.0.1 was not admitted: The code is wrong.",
        ": Cy said goodbye.",
        "Handing over for epoch",
        "Away(player='Cy', stand_in=True)",
        "The run ends.",
    ):
        assert line in logs["Ann"]
    assert f"Dialling {address}." in logs["Bob"]
    assert f"Dialling {address} failed: The code is wrong." in logs["stranger"]

    everything = "".join(logs.values())
    saved = [json.loads(path.read_bytes()) for path in home.glob("keys/*.json")]
    secrets = [key[part][:12] for key in saved for part in ("key", "seed")]
    assert not any(secret in everything for secret in [*secrets, "otter", "guess", "secret plan"])
    assert not re.search(r"[0-9a-f]{12}|b['\"].*\\x", everything)  # no key or hash, in any form


async def test_a_code_that_was_typed_as_the_address_is_left_out(tmp_path):
    async def no_such_name(address, is_typed):
        raise Problem("The name {host} is unknown.", host=address.host)

    with debug_log.recording(tmp_path / "debug"), pytest.raises(Problem, match=CODE):
        await Mesh(identity(), "127.0.0.1:5", [], no_such_name).dial(Address(CODE))
    written = (tmp_path / "debug").read_text()
    assert "is unknown" in written and "otter" not in written


def test_runs_add_up_and_no_name_steers_a_terminal(tmp_path):
    path, logger = tmp_path / "debug", logging.getLogger("p2pludo.net")
    for name in ("Ann", "\x1b[2J\nBob"):
        with debug_log.recording(path):
            logger.info("Linked to %s.", name)
            logging.getLogger("noise").warning("a library's secret")
    logger.info("too late")
    title, *lines = path.read_text().splitlines()
    assert [line.partition(": ")[2] for line in lines] == ["Linked to Ann.", "Linked to ?[2J?Bob."]
    assert sys.platform == "win32" or path.stat().st_mode & 0o077 == 0


def test_strangers_cannot_fill_the_disk_with_it(tmp_path, monkeypatch):
    monkeypatch.setattr(debug_log, "MAX_BYTES", 1000)
    with debug_log.recording(tmp_path / "debug"):
        for _ in range(100):
            logging.getLogger("p2pludo").info("A caller was not admitted.")
    written = (tmp_path / "debug").read_text()
    assert len(written) < 1100 and written.count("is full") == 1


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--debug-log", "notes"], "notes exists, and is no debug log"),
        (["--debug-log", "settings.toml"], "cannot end in .toml"),
        (["--debug-log", "."], "Cannot write a debug log to ."),
        (["--debug-log", "missing/debug"], "Cannot write a debug log to missing"),
        (["--debug-log", "new", "--log", "./new"], "two different files"),
    ],
)
def test_a_file_that_will_not_do_is_refused_and_left_alone(
    flags, cause, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    Path("notes").write_text("mine")
    assert main(["play", *flags]) == 2 and cause in capsys.readouterr().err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("notes", "mine")]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a disk that is always full")
def test_a_game_goes_on_when_its_debug_log_cannot():
    done = run("play", "--debug-log", "/dev/full", "--ui", "json", stdin=b"board\n")
    assert (done.returncode, done.stderr) == (0, "") and '"board"' in done.stdout

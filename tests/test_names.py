"""Today's names, and that those of earlier releases still lead to them."""

import ast
import subprocess
import sys
from collections import Counter
from importlib import import_module
from pathlib import Path

import pytest

import p2pludo
from p2pludo._old_names import RENAMED
from p2pludo._old_names_hook import NEW_PATHS, pairs
from p2pludo.protocol.commands import Say
from p2pludo.protocol.events import Spoke
from p2pludo.protocol.wire.charter import Seat
from p2pludo.store import acquaintances
from tests.simulation.scenes import table
from tests.simulation.world import World

PACKAGE = Path(p2pludo.__file__).parent
TREES = {path: ast.parse(path.read_text("utf-8")) for path in PACKAGE.rglob("*.py")}


def test_no_two_types_have_the_same_name():
    def defined(node):
        names = [getattr(target, "id", "") for target in getattr(node, "targets", ())]
        return [node.name] if isinstance(node, ast.ClassDef) else names

    names = [name for tree in TREES.values() for node in tree.body for name in defined(node)]
    types = Counter(name for name in names if name[:1].isupper() and not name.isupper())
    assert [name for name, count in types.items() if count > 1] == []


def test_the_package_itself_imports_no_old_path():
    imports = [
        n for tree in TREES.values() for n in ast.walk(tree) if isinstance(n, ast.ImportFrom)
    ]
    used = {path for n in imports for a in n.names for path in (n.module, f"{n.module}.{a.name}")}
    assert used & {f"p2pludo.{old}" for old in NEW_PATHS} == set()


def test_an_old_path_gives_the_very_same_module():
    for old, new in NEW_PATHS.items():
        assert import_module(f"p2pludo.{old}") is import_module(f"p2pludo.{new}")


def test_an_old_module_is_found_in_its_old_package():
    """In a new process, since any earlier import of an old path would hide a fault."""
    paths = [f"p2pludo.{old}".rpartition(".") for old in NEW_PATHS]
    lines = [f"import {package}; {package}.{module}" for package, _, module in paths]
    lines += [
        "from p2pludo.ui.full import shell",
        "from p2pludo.protocol import *",
        "assert 'pen' not in dir()",
    ]
    subprocess.run([sys.executable, "-c", "\n".join(lines)], check=True)


async def test_a_peer_still_shows_its_events_to_show(wires, autojump_clock):
    ann, shown = await wires.host("192.0.2.1", "Ann", seats=2), []
    before = ann.show
    ann.show = lambda event: (shown.append(event), before(event))
    ann.command(Say("hi"))
    assert shown == ann.events[-1:] == [Spoke("Ann", "hi")] != ann.events[-2:-1]


def test_each_old_name_leads_somewhere():
    for path, names in RENAMED.items():
        module = import_module(f"p2pludo.{path}")
        for old in filter(str.isidentifier, pairs(names)):
            assert old not in vars(module) and getattr(module, old)


def test_a_program_in_the_old_words():
    from p2pludo.protocol import pen
    from p2pludo.protocol.council import Council
    from p2pludo.protocol.table import Table
    from p2pludo.protocol.wishes import Wishes

    a, b = table(2)
    old, clock = a.table, a.node.context.clock
    assert isinstance(old, Table) and isinstance(old.pen, pen.Pen)
    assert isinstance(old.council, Council) and not old.agenda.is_pressing()
    assert old.watch.stances() == {key: old.watch.stance(key) for key in (a.key, b.key)}
    assert old.watch.hears(b.key) and old.watch.condemned() == set() and old.intake.cheats() == {}
    assert not clock.reached(clock.now + 0.001) and clock.alarm == clock.now + 0.001

    old.wishes = Wishes(a.node.context, old.ledger, watch=old.watch)
    assert old.votes is old.wishes
    from p2pludo.net.address import read_invitation

    assert read_invitation("join a:1 --code c") == (("a", 1), "c")
    everything = {}
    exec("from p2pludo.protocol.watch import *", everything)
    assert everything["PATIENCE"] == 10 and "Watch" in everything


def test_the_old_reports_still_look_up_new_keys_by_themselves(home):
    from p2pludo.ui import reports

    home.mkdir()
    acquaintances.note([Seat("B", 0, key=bytes(32))])
    view = World(2).seated().peers[0].node.view()
    (warning,) = reports.warnings(view)
    assert "B has a new key" in warning and warning in reports.lobby(view)


def test_the_rules_in_their_old_words():
    from p2pludo.rules import Board, Reason, Rules
    from p2pludo.rules.moves import judge, occupant

    pieces = ((-1, -1, 4, 7), (-1, -1, -1, 0), None, None)
    held = {-1: Reason.NEEDS_SIX, 4: Reason.OWN_PIECE}
    assert judge(Rules(), pieces, 0, 3) == (((7, 10),), held)
    assert [occupant(pieces, 0, progress) for progress in (-1, 10, 11)] == [None, (1, 0), None]
    assert tuple(Board.seating(5)) == (6, 48, 8) and Board.seating(2) == Board(4, 40, 10)
    board = Board.seating(2)._replace(lap=44)
    assert (board[1], len(board), board._asdict()["spacing"], board.goal) == (44, 3, 10, 44)


def test_a_name_that_never_was_is_still_an_error():
    with pytest.raises(ImportError):
        from p2pludo.protocol.pen import Quill  # noqa: F401
    with pytest.raises(ModuleNotFoundError):
        import_module("p2pludo.protocol.quill")

"""`export`: where it goes, the summary, and the film."""

import re
import shutil
import sys
from pathlib import Path

import pytest

from p2pludo.cli import progress
from p2pludo.cli.main import main
from p2pludo.store import debug_log
from tests.ui.games import played, saved

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.fixture
def export(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(played(), tmp_path)

    def call(*arguments, log="game.ludo"):
        return main(["export", str(log), *arguments]), *capsys.readouterr()

    return call


@pytest.mark.parametrize(
    ("flags", "start"),
    [
        ("-o out.HTML", "<!doctype html>"),
        ("-o out.json", '{"export"'),
        ("-o out.cast", '{"version"'),
        ("-o html", "p2pludo export"),
        ("-o out.html --format summary", "p2pludo: "),
    ],
)
def test_a_file_gets_the_format_of_its_ending_unless_another_is_named(export, flags, start):
    path = Path(flags.split()[1])
    path.write_text("an earlier export")
    assert export(*flags.split()) == (0, "", "")
    assert path.read_text("utf-8").startswith(start)


@pytest.mark.parametrize("name", ["game.ludo", "copy.html", "link.html", "mangled"])
def test_no_log_is_overwritten(export, name):
    log = Path("game.ludo").read_bytes()
    Path("copy.html").write_bytes(log[:900])
    Path("link.html").hardlink_to("game.ludo")
    Path("mangled").write_text(log.decode("latin-1"), "utf-16")
    before = Path(name).read_bytes()
    status, _out, err = export("-o", name)
    assert status == 2 and "will not be overwritten" in err and Path(name).read_bytes() == before


@pytest.mark.parametrize(
    "name",
    [
        "new.LUDO",
        "home/keys/a.json",
        "home/games/a.journal",
        "home/settings.toml",
        "home/acquaintances.json",
        "home/logs/../Setup.json",
        "home/locks/taking.lock",
        "home/reports",
    ],
)
def test_an_export_never_passes_for_a_log_or_a_saved_file(export, name):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    status, _out, err = export("-o", name)
    assert status == 2 and "Name another file" in err and not Path(name).exists()


@pytest.mark.parametrize("pattern", ["debug.txt", "backup/keys/*", "backup/games/*.journal"])
def test_our_own_files_are_known_wherever_they_lie(export, pattern):
    shutil.copytree(SAMPLES / "folder-1", "backup")
    with debug_log.recording(Path("debug.txt")):
        (path,) = Path().glob(pattern)
    before = path.read_bytes()
    assert export("-o", str(path))[0] == 2 and path.read_bytes() == before


def test_the_data_folder_takes_an_export_but_no_log_under_a_name_of_its_own(export, home):
    home.mkdir()
    assert export("-o", "home/game.json")[0] == 0
    assert main(["play", "--log", "home/acquaintances.json"]) == 2


@pytest.mark.parametrize("name", [".", "nowhere/game.html"])
def test_a_path_that_will_not_do_is_named(export, name):
    status, _out, err = export("-o", name)
    assert status == 2 and "Name a file in a folder that exists" in err


def test_a_bad_log_leaves_the_earlier_export(export):
    Path("game.html").write_text("earlier")
    Path("empty").touch()
    assert export("-o", "game.html", log="empty")[0] == 1
    assert Path("game.html").read_text() == "earlier"


def test_a_terminal_gets_the_path_of_a_page_and_not_its_source(export, monkeypatch):
    monkeypatch.setattr(
        "p2pludo.cli.commands.export.is_terminal", lambda stream: stream is sys.stdout
    )
    out = export("--format", "html")[1]
    (page,) = Path.cwd().glob("*.html")
    assert out.endswith(f": {page}\n") and page.read_text().startswith("<!doctype html>")
    assert export("--format", "html", "-o", "-")[1] == page.read_text()


@pytest.mark.parametrize(
    ("command", "stages"),
    [
        ("verify", ["Checking the log"]),
        ("replay --ui plain", ["Checking the log"]),
        ("analyze", ["Checking the log", "Weighing the moves"]),
        ("export -o game.cast", ["Checking the log", "Drawing the game"]),
    ],
)
def test_slow_work_shows_a_bar_in_a_terminal_only(export, capsys, monkeypatch, command, stages):
    def errors():
        assert main([*command.split(), "game.ludo"]) == 0
        return capsys.readouterr().err

    monkeypatch.setattr(progress, "PATIENCE", 0)
    assert errors() == ""
    monkeypatch.setattr(progress, "is_terminal", lambda stream: stream is sys.stderr)
    *bars, wiped, rest = errors().split("\r")
    assert all(any(re.fullmatch(rf"\[[# ]{{30}}] +\d+% {s}", bar) for bar in bars) for s in stages)
    assert wiped.isspace() and len(wiped) >= len(bars[-2]) and not rest
    monkeypatch.setattr(progress, "PATIENCE", 3600)
    assert errors() == ""


def test_a_summary_is_a_few_lines_with_the_result_first(export):
    lines = export("--format", "summary", log=SAMPLES / "mobile-teams.ludo")[1].splitlines()
    assert lines == [
        "p2pludo: Botho and Botilda win against Ann and Bob! Left before the end: Bob.",
        "Ann and Bob had the most luck, but Botho and Botilda played best.",
        "The turning point: Botho rolls a 1; Botho and Botilda go from 57% to 100%.",
        "Rolls: 270. Captures: 8. Most by Botho and Botilda: 3.",
    ]


def test_a_summary_does_not_hide_who_left_or_that_a_result_is_unwitnessed(export):
    first, *_ = export("--format", "summary", log=SAMPLES / "unwitnessed.ludo")[1].splitlines()
    assert first.endswith("Left before the end: A and C. The result is unwitnessed.")

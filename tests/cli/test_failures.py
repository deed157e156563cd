"""Whatever the system refuses, and whatever we get wrong: one line, and no game lost."""

import errno
import json
import os
import random
import secrets
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest

from p2pludo import read_log
from p2pludo.cli import errors
from p2pludo.cli.main import main
from p2pludo.store import disk, keys
from p2pludo.ui.screens.plain import Plain
from tests.cli.failing_disk import FailingDisk
from tests.processes import DEADLINE, FAST, PROGRAM, check_for_faults, run

SAMPLES = Path(__file__).parents[1] / "samples"
LOG = str(SAMPLES / "casual-pair.ludo")
PLAY = ["play", "--name", "Ann", "--bots", "1", "--rules", "quick", *FAST]
RESUME = ["resume", *FAST]

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full, or a shell")


def is_hidden(operation, error):
    """filelock calls `Path.mkdir`, which from Python 3.14 on has other words for a failed stat."""
    (call, (function, _line), *_callers), _number = operation
    is_locking = call == "stat" and function in ("try_lock", "identity_of")
    return sys.version_info >= (3, 14) and is_locking and "File exists" in error


@pytest.fixture
def each_failure(tmp_path, monkeypatch, capsys):
    """Runs a command once for each of its operations, and gives what it printed each time."""
    folders = (tmp_path / str(number) for number in count())

    def attempt(command, prepare, *fault):
        monkeypatch.setenv("P2PLUDO_HOME", str(home := next(folders)))
        monkeypatch.setattr(secrets, "token_bytes", random.Random(1).randbytes)
        prepare(home)
        capsys.readouterr()
        with FailingDisk(home, *fault).in_use() as failing:
            status = main(command)
        return failing, status, *capsys.readouterr()

    def attempts(command, is_lasting, prepare=lambda home: None):
        healthy, status, _out, err = attempt(command, prepare)
        assert status == 0 and healthy.operations, err
        first = [(operation, 1) for operation in healthy.operations]
        midway = [(operation, n // 2 + 1) for operation, n in healthy.operations.items() if n > 4]
        for operation in first + midway:
            _disk, status, out, err = attempt(command, prepare, operation, is_lasting)
            check_for_faults(err)
            errors = [line for line in err.splitlines() if line.startswith("p2pludo: ")]
            if status:
                assert status in (1, 2) and len(errors) == 1, (operation, err)
                assert "Input/output error" in errors[0] or is_hidden(operation, err), operation
            yield operation, out

    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    return attempts


def check_that_it_can_be_finished(operation):
    main(RESUME)
    assert read_log("last").finished, operation


@pytest.mark.slow
@pytest.mark.parametrize("is_lasting", [False, True], ids=["once", "from then on"])
def test_no_failing_operation_loses_a_game_that_has_begun(each_failure, is_lasting):
    begun = 0
    for operation, out in each_failure(PLAY, is_lasting):
        if "rolls" in out:
            begun += 1
            check_that_it_can_be_finished(operation)
    assert begun > 10


@pytest.mark.slow
@pytest.mark.parametrize("is_lasting", [False, True], ids=["once", "from then on"])
def test_no_failing_operation_loses_a_game_that_is_resumed(each_failure, monkeypatch, is_lasting):
    def interrupt(screen, event):
        if getattr(event, "number", 0) > 1:
            raise KeyboardInterrupt

    def begin(home):
        with monkeypatch.context() as patched:
            patched.setattr(Plain, "show", interrupt)
            assert main([*PLAY, "--no-auto-move"]) == 130

    for operation, _out in each_failure(RESUME, is_lasting, begin):
        check_that_it_can_be_finished(operation)


@pytest.mark.parametrize("command", ["games", "verify last", "export last -o {home}/game.txt"])
def test_no_failing_operation_goes_unexplained(each_failure, command, tmp_path):
    command = command.format(home=tmp_path).split()
    for operation, out in each_failure(command, True, lambda home: main(PLAY)):
        assert "no games yet" not in out, operation


@on_linux
@pytest.mark.parametrize("words", [["--help"], ["rules"], ["verify", LOG], ["export", LOG], PLAY])
def test_output_to_a_full_disk(words):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*PROGRAM, *words], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1 and done.stderr.count("No space left on device") == 1
    assert done.stderr.splitlines()[-1].startswith("p2pludo: The system reports an error")


@on_linux
@pytest.mark.parametrize("redirection", ["<&-", ">&-", "2>&-"])
def test_a_closed_stream(redirection):
    command = ["sh", "-c", f'"$@" {redirection}', "sh", *PROGRAM, *PLAY]
    done = subprocess.run(command, capture_output=True, timeout=DEADLINE)
    assert done.returncode == 0 and read_log("last").finished


@pytest.mark.parametrize(
    ("words", "status", "errors"),
    [
        (["export", LOG], 0, 0),
        (["verify", LOG, __file__], 1, 1),
        (["verify", "--json", __file__], 1, 1),
    ],
)
def test_a_reader_that_stops_changes_no_status(words, status, errors):
    near, far = os.pipe()
    os.close(near)
    done = subprocess.run([*PROGRAM, *words], stdout=far, stderr=subprocess.PIPE)
    os.close(far)
    assert (done.returncode, len(done.stderr.splitlines())) == (status, errors)


def test_output_that_is_thrown_away_needs_no_terminal():
    nowhere = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
    done = subprocess.run([*PROGRAM, *PLAY], **nowhere, stderr=subprocess.PIPE, timeout=DEADLINE)
    assert (done.returncode, done.stderr) == (0, b"")


def test_redirected_output_is_utf_8():
    assert "Łukasz rolls" in run(*PLAY, "--name", "Łukasz").stdout


def test_a_home_that_names_nobody_is_only_a_path(monkeypatch):
    monkeypatch.setenv("P2PLUDO_HOME", "~nobody-at-all/p2pludo")
    assert main(["rules"]) == 0


def test_a_fault_of_our_own_saves_the_game_and_a_report(home, monkeypatch, capsys):
    def fail(screen, event):
        if getattr(event, "number", 0) > 1:
            raise KeyError("\x1b[2J")

    with monkeypatch.context() as patched:
        patched.setattr(Plain, "show", fail)
        # A short game could be over before its first roll is shown.
        assert main(["play", "--name", "Ann", "--no-auto-move", *FAST]) == 1
    saved, apology = capsys.readouterr().err.splitlines()
    (report,) = home.glob("reports/*.txt")
    assert saved.startswith("The game is saved") and apology.endswith(str(report))
    assert "in fail" in report.read_text() and "KeyError" in report.read_text()
    assert main(RESUME) == 0 and read_log("last").finished


def test_a_key_that_cannot_be_seen_is_not_written_over(monkeypatch):
    key = keys.identity_of("Ann").key

    def stat(path, stat=os.stat, **options):
        if str(path).endswith(".json"):
            raise OSError(5, "Input/output error")
        return stat(path, **options)

    with monkeypatch.context() as patched, pytest.raises(OSError):
        patched.setattr(os, "stat", stat)
        keys.identity_of("Ann")
    assert keys.identity_of("Ann").key == key


def test_a_file_that_another_program_has_open_is_tried_again(home, monkeypatch):
    refusals = [PermissionError(13, "Access is denied")] * 2

    def replace(source, target, replace=Path.replace):
        if refusals:
            raise refusals.pop()
        return replace(source, target)

    monkeypatch.setattr(disk, "PAUSES", (0, 0))
    monkeypatch.setattr(Path, "replace", replace)
    assert main(PLAY) == 0 and not refusals


def test_a_game_goes_on_while_its_notes_are_held_open(home, spawn):
    """Only on Windows does that keep them from being replaced."""
    shutil.copytree(SAMPLES / "folder-1", home)
    (bookmark,) = home.glob("games/*.json")
    with bookmark.open():
        assert run(*RESUME).returncode == 0
    assert read_log("last").finished
    run(*RESUME)
    assert json.loads(run("games", "--json").stdout)["finished"]


@on_linux
@pytest.mark.parametrize("command", [PLAY, ["games"], ["verify", "last"]], ids=lambda c: c[0])
def test_folders_that_sudo_left_to_root_are_named(home, command):
    assert main(PLAY) == 0
    for folder in home.iterdir():
        folder.chmod(0)
    # Root may enter any folder, unless it gives that right up.
    bound = ["setpriv", "--bounding-set", "-dac_override,-dac_read_search"] * (os.getuid() == 0)
    done = subprocess.run([*bound, *PROGRAM, *command], capture_output=True, text=True)
    for folder in home.iterdir():
        folder.chmod(0o700)
    (line,) = done.stderr.splitlines()
    assert done.returncode in (1, 2) and str(home) in line and "Permission denied" in line


def test_a_refusal_by_windows_is_not_taken_for_a_reader_that_stopped(monkeypatch, capfd):
    refusal = OSError(errno.EINVAL, "Not enough quota is available")
    refusal.winerror = 1816
    monkeypatch.setattr(errors, "sys", SimpleNamespace(**{**vars(sys), "platform": "win32"}))
    assert errors.report(refusal) == 1
    assert "Not enough quota" in capfd.readouterr().err

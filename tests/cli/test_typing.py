"""Whatever bytes come in, the game goes on."""

import json
import os
import subprocess
import sys

import pytest

from p2pludo.ui.input.typed import cleaned
from tests.processes import DEADLINE, PROGRAM, run

DUEL = ["play", "--name", "Ann", "--bots", "1", "--manual-roll", "--ui", "json"]


def events(typed, kind):
    done = run(*DUEL, stdin=typed)
    assert done.returncode == 0
    return [event for event in map(json.loads, done.stdout.splitlines()) if event["event"] == kind]


@pytest.mark.parametrize(
    ("typed", "line"),
    [
        ("say gg \ud83d\ude00", "say gg \U0001f600"),
        ("say sch\udcf6n \ud83d", "say sch\ufffdn \ufffd"),
        ("say one\r\ntwo\tthree", "say one two three"),
    ],
)
def test_a_line_becomes_one_line_of_whole_characters(typed, line):
    assert cleaned(typed) == line


@pytest.mark.parametrize(
    ("encoding", "mark", "said"), [("utf-8", "\ufeff", "sch\ufffdn"), ("latin-1", "", "schön")]
)
def test_a_line_is_read_in_the_encoding_of_standard_input(monkeypatch, encoding, mark, said):
    monkeypatch.setenv("PYTHONIOENCODING", encoding)
    chat = events(b"say sch\xf6n\r\n" + f"{mark}say schön".encode(encoding), "chat")
    assert [event["text"] for event in chat] == [said, "schön"]


@pytest.mark.parametrize("length", [4092, 10_000_000])
def test_a_long_line_is_refused_once_and_its_tail_does_not_run(length):
    typed = b"say " + b"x" * length + b"resign\nsay still here\n"
    assert len(events(typed, "error")) == 1 and not events(typed, "removed")
    assert events(typed, "chat")[0]["text"] == "still here"


@pytest.mark.skipif(sys.platform == "win32", reason="its pipes have no such mode")
def test_input_that_was_left_non_blocking_is_waited_for():
    near, far = os.pipe()
    os.set_blocking(near, False)
    with subprocess.Popen([*PROGRAM, *DUEL], stdin=near, stdout=subprocess.PIPE) as game:
        for line in b"who\n", b"help\n":
            os.write(far, line)
            assert any(b'"lines"' in printed for printed in game.stdout)
        assert os.get_blocking(near)  # the lines above may each have come just in time
        os.close(near)
        os.close(far)
        assert game.wait(DEADLINE) == 0


@pytest.mark.parametrize("flag", ["--name", "--players", "--level", "--rule", "--log", "--timer"])
def test_an_argument_may_hold_any_bytes(flag, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    as_a_path = (0,) if sys.platform == "linux" else (0, 1)  # other systems may refuse that name
    assert run("play", flag, "sch\udcf6n").returncode in (as_a_path if flag == "--log" else (2,))

"""Telling a Ctrl-D that comes before any prompt from every other first key."""

import os
import sys

import pytest
import trio

from p2pludo.cli.screens import ends_before_prompt
from tests.terminal.emulator import CTRL_D, ENTER


@pytest.fixture
def press(monkeypatch):
    """Puts a terminal in the place of the standard input, and types on it."""
    keyboard, device = os.openpty()
    with os.fdopen(keyboard, "wb", buffering=0) as keys, os.fdopen(device) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        yield lambda typed: keys.write(typed.encode())


async def test_ctrl_d_is_the_end(press):
    press(CTRL_D)
    assert await ends_before_prompt()


async def test_a_line_typed_ahead_is_left_for_the_prompt(press):
    press("help" + ENTER)
    assert not await ends_before_prompt()
    assert sys.stdin.readline() == "help\n"


async def test_a_key_that_a_prompt_took_first_is_not_the_end(press, monkeypatch):
    wait_readable = trio.lowlevel.wait_readable

    async def wake_after_the_prompt(stdin):
        await wait_readable(stdin)
        stdin.readline()

    monkeypatch.setattr(trio.lowlevel, "wait_readable", wake_after_the_prompt)
    press(ENTER)
    assert not await ends_before_prompt()

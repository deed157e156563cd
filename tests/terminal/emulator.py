"""The real program in a pseudo-terminal, and the screen that a person would see."""

import os
import re
import sys
import termios
import time

import pexpect
import pyte

from tests.processes import check_for_faults

DEADLINE = 60  # seconds; only a failure comes near it
ENTER, TAB, ESCAPE, CTRL_C, CTRL_D = "\r", "\t", "\x1b", "\x03", "\x04"
UP, DOWN, RIGHT, LEFT, END, PAGE_DOWN = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x1b[F", "\x1b[6~"

_SWITCH_SCREENS = re.compile(rb"\x1b\[\?1049[hl]")

# Keys and nonces come from `secrets.token_bytes`. They decide the dice of a game at one keyboard.
_SEEDED_PROGRAM = """
import random, runpy, secrets
secrets.token_bytes = random.Random({seed}).randbytes
if {pieces}:
    from p2pludo.protocol.wire.charter import Charter
    from p2pludo.rules import Game

    def placed(charter, opening=Charter.opening):
        game, given = opening(charter), iter({pieces})
        return Game.at(game.rules, [own and next(given) for own in game.pieces], game.turn)

    Charter.opening = placed
runpy.run_module("p2pludo", run_name="__main__")
"""


class Terminal:
    def __init__(
        self, *arguments, size=(80, 24), seed=None, pieces=None, prelude="", **environment
    ):
        """With `pieces` for each seated colour, every game begins from there.

        The `prelude` is Python that runs before the program.
        """
        script = prelude + _SEEDED_PROGRAM.format(seed=seed, pieces=pieces)
        program = ["-m", "p2pludo"] if seed is None else ["-c", script]
        columns, rows = size
        self.raw = b""
        self.screen = pyte.Screen(columns, rows)
        self.screen.write_process_input = self.type  # answers "where is the cursor?"
        self.bells = self._answered = 0
        self.screen.bell = self._ring
        self._stream = pyte.ByteStream(self.screen)
        self.child = pexpect.spawn(
            sys.executable,
            [*program, *map(str, arguments)],
            env={**os.environ, "TERM": "xterm-256color", **environment},
            dimensions=(rows, columns),
        )
        self.child.delaybeforesend = None
        self.child.ptyproc.delayafterclose = 0

    @property
    def lines(self):
        rows, columns = self.screen.buffer, range(self.screen.columns)
        return ["".join(rows[y][x].data for x in columns) for y in range(self.screen.lines)]

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.lines)

    @property
    def prompt(self):
        return self.lines[self.screen.cursor.y].rstrip()

    @property
    def is_restored(self):
        modes = termios.tcgetattr(self.child.child_fd)[3]
        return (
            bool(modes & termios.ECHO and modes & termios.ICANON)
            and self.raw.count(b"\x1b[?1049h") == self.raw.count(b"\x1b[?1049l")
            and not self.screen.cursor.hidden
            and not self.has_mouse
        )

    def type(self, keys):
        self.child.send(keys)

    def enter(self, line):
        self.type(line + ENTER)

    def click(self, pattern):
        """On the first place where the screen matches."""
        before = self.text[: self.see(pattern).start()].split("\n")
        self.type("".join(f"\x1b[<0;{len(before[-1]) + 1};{len(before)}{end}" for end in "Mm"))

    @property
    def has_mouse(self):
        """Whether the program has taken it, so that the terminal does not select text."""
        return self.raw.rfind(b"\x1b[?1000h") > self.raw.rfind(b"\x1b[?1000l")

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self.child.setwinsize(rows, columns)

    def see(self, pattern):
        """Wait until the screen matches, and return the match."""
        return self.until(lambda: re.search(pattern, self.text, re.MULTILINE))

    def next_choice(self):
        """Wait for the bell of a choice that is not yet answered. False once the game is over."""
        self.until(lambda: self.bells > self._answered or "The game is over" in self.text)
        return self.bells > self._answered

    def answer(self, keys="1"):
        self._answered = self.bells
        self.enter(keys)

    def until(self, condition):
        """It is tried only between redraws, during which the cursor is hidden."""
        deadline = time.monotonic() + DEADLINE
        while self.screen.cursor.hidden or not (found := condition()):
            assert time.monotonic() < deadline and self._read(), f"not on the screen:\n{self.text}"
        return found

    def wait(self):
        """The exit status, once the program has ended."""
        deadline = time.monotonic() + DEADLINE
        while self._read():
            assert time.monotonic() < deadline, f"it does not end:\n{self.text}"
        check_for_faults(self.raw.decode(errors="replace"))
        return self.child.wait()

    def close(self):
        self.child.close(force=True)

    def _ring(self):
        self.bells += 1

    def _read(self):
        try:
            data = self.child.read_nonblocking(1 << 16, timeout=0.05)
        except pexpect.TIMEOUT:
            return True
        except pexpect.EOF:
            return False
        self.raw += data
        self._stream.feed(_SWITCH_SCREENS.sub(b"\x1b[2J\x1b[H", data))  # pyte has only one
        return True

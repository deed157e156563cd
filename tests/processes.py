"""Real p2pludo processes, driven through `--ui json`."""

import json
import os
import re
import subprocess
import sys
import threading
from pathlib import Path

PROGRAM = [sys.executable, "-m", "p2pludo"]
LOCAL = ["--bind", "127.0.0.1", "--port", "0"]
FAST = ["--autoplay", "easy", "--pace", "0"]
DEADLINE = 120  # seconds; only a failure comes near it


def check_for_faults(errors):
    """A fault of our own names the file with its traceback."""
    if report := re.search(r"\S+p2pludo-[\d-]+\w+\.txt", errors):
        raise AssertionError(Path(report[0]).read_text("utf-8"))
    assert "Traceback" not in errors, errors


def run(*arguments, stdin=b""):
    """Run a command to its end. Its output is text."""
    done = subprocess.run(
        [*PROGRAM, *map(str, arguments)], input=stdin, capture_output=True, timeout=DEADLINE
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    check_for_faults(done.stderr)
    return done


def verify(log):
    return json.loads(run("verify", "--json", log).stdout)


def finish(*peers):
    """Wait until these peers exit, all with the same witnessed result."""
    ends = [peer.expect("over") for peer in peers]
    verdicts = [verify(end["log"]) for end in ends]
    assert {(v["finished"], v["head"], v["unwitnessed"]) for v in verdicts} == {
        (True, ends[0]["head"], False)
    }, verdicts
    assert {end["head"] for end in ends} == {ends[0]["head"]} and not verdicts[0]["cheats"], ends
    assert [peer.wait()[0] for peer in peers] == [0] * len(peers)


class Process:
    """A running peer. `prefix` goes before the command, as for `ip netns exec NAME`."""

    def __init__(self, *arguments, home=None, prefix=(), program=PROGRAM):
        self.events = []
        self.react = lambda event: None  # is called with each, on the reading thread
        self._seen = 0
        self._ended = False
        self._news = threading.Condition()
        self.popen = subprocess.Popen(
            [*prefix, *program, *map(str, arguments), "--ui", "json"],
            env={**os.environ, **({"P2PLUDO_HOME": str(home)} if home else {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def type(self, line):
        self.popen.stdin.write(line + "\n")
        self.popen.stdin.flush()

    def expect(self, kind, where=lambda event: True, patience=DEADLINE, **values):
        """The next event of this kind with these values. Those before it are passed over."""

        def matches(event):
            wanted = {"event": kind, **values}.items()
            return all(event.get(key) == value for key, value in wanted) and where(event)

        def found():
            while self._seen < len(self.events):
                self._seen += 1
                if matches(self.events[self._seen - 1]):
                    return self.events[self._seen - 1]
            return None

        with self._news:
            event = self._news.wait_for(lambda: found() or self._ended, patience)
        if not isinstance(event, dict):
            self.popen.kill()
            raise AssertionError(
                f"no {kind} {values} after {self.events[-8:]}\n{self.popen.stderr.read()}"
            )
        return event

    def all(self, kind):
        return [event for event in self.events if event["event"] == kind]

    def wait(self):
        """Its exit status, and what it wrote to standard error."""
        status, errors = self.popen.wait(DEADLINE), self.popen.stderr.read()
        self._reader.join()
        check_for_faults(errors)
        return status, errors

    def kill(self):
        self.popen.kill()
        self.popen.wait()

    def _read(self):
        for line in self.popen.stdout:
            with self._news:
                if line.endswith("\n"):  # else it was killed in the middle of one
                    self.events.append(json.loads(line))
                    self.react(self.events[-1])
                self._news.notify_all()
        with self._news:
            self._ended = True
            self._news.notify_all()

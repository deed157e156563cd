"""The real transit relay, as a process."""

import re
import subprocess
import sys
import threading

from tests.processes import DEADLINE

TWIST = [sys.executable, "-c", "from twisted.application.twist._twist import Twist; Twist.main()"]


class RealRelay:
    """`prefix` goes before the command, as for `ip netns exec NAME`.

    With `web_port` it has a WebSocket too, behind TLS if it is given a file with a `certificate`
    and its key. With no `host` it listens where it does by itself.
    """

    def __init__(self, host="127.0.0.1", port=0, prefix=(), web_port=None, certificate=None):
        flags = [f"--port=tcp:{port}:interface={host}"] if host else []
        if web_port is not None:
            kind, key = ("ssl", f":privateKey={certificate}") if certificate else ("tcp", "")
            flags += [f"--websocket={kind}:{web_port}:interface={host}{key}"]
            flags += ["--websocket-url=ws://localhost"]
        self.popen = subprocess.Popen(
            [*prefix, *TWIST, "--log-format=text", "transitrelay", *flags],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.port = self._next_port()
        self.address = f"{host}:{self.port}"
        if web_port is not None:
            self.url = f"{'wss' if certificate else 'ws'}://{host}:{self._next_port()}"
        threading.Thread(target=self.popen.stdout.read, daemon=True).start()

    def kill(self):
        self.popen.kill()
        self.popen.wait()

    def _next_port(self):
        watchdog = threading.Timer(DEADLINE, self.popen.kill)
        watchdog.start()
        announcements = (re.search(r"starting on (\d+)", line) for line in self.popen.stdout)
        found = next(filter(None, announcements), None)
        watchdog.cancel()
        assert found, "the relay did not start"
        return int(found[1])

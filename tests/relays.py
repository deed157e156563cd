"""The real transit relay, as a process."""

import re
import subprocess
import sys
import threading

from tests.processes import DEADLINE

TWIST = [sys.executable, "-c", "from twisted.application.twist._twist import Twist; Twist.main()"]


class RealRelay:
    """`prefix` goes before the command, as for `ip netns exec NAME`."""

    def __init__(self, host="127.0.0.1", port=0, prefix=()):
        flags = "--log-format=text", "transitrelay", f"--port=tcp:{port}:interface={host}"
        self.popen = subprocess.Popen(
            [*prefix, *TWIST, *flags], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        watchdog = threading.Timer(DEADLINE, self.popen.kill)
        watchdog.start()
        announcements = (re.search(r"starting on (\d+)", line) for line in self.popen.stdout)
        found = next(filter(None, announcements), None)
        watchdog.cancel()
        assert found, "the relay did not start"
        threading.Thread(target=self.popen.stdout.read, daemon=True).start()
        self.port = int(found[1])
        self.address = f"{host}:{self.port}"

    def kill(self):
        self.popen.kill()
        self.popen.wait()

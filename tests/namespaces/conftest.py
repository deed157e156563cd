import os
import subprocess
import sys
from contextlib import closing

import pytest

from tests.namespaces.lab import Lab
from tests.net.needs import need, need_programs


@pytest.fixture
def lab():
    need(sys.platform == "linux" and os.geteuid() == 0, "root on Linux, for network namespaces")
    need_programs("ip", "nft", "unshare")
    probe = subprocess.run(["unshare", "--net", "--mount", "true"], capture_output=True)
    need(probe.returncode == 0, "the right to make network namespaces")
    with closing(Lab()) as made:
        yield made


@pytest.fixture
def peer(lab, spawn, tmp_path):
    """Starts a real peer on a machine of the lab, which has a data folder of its own."""

    def start(machine, *arguments, **options):
        home = tmp_path / machine.namespace
        return spawn(*arguments, prefix=machine.prefix, home=home, **options)

    return start

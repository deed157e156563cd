"""Once this is imported, neither this process nor any that it starts can reach a default relay.

There are two fences. The defaults are replaced by a closed port on loopback, and if a test undoes
that, looking up their names raises an error before anything is sent. A proxy would look them
up instead, so none is used.
"""

import os
from pathlib import Path

from tests.fence import sitecustomize  # noqa: F401

NO_RELAY = "127.0.0.1:9"

os.environ["P2PLUDO_RELAYS"] = NO_RELAY
os.environ["no_proxy"] = "*"
os.environ["PYTHONPATH"] = os.pathsep.join(
    filter(None, [str(Path(__file__).parent), os.environ.get("PYTHONPATH")])
)

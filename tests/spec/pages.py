"""The test vectors, as the pages print them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def vectors_of(page):
    (block,) = re.findall(r"```vectors\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S)
    entries = re.findall(r"^(\S.*?) += ((?:[0-9a-f]+\n *)+)", block, re.M)
    return {name: bytes.fromhex(value) for name, value in entries}

"""Keeps the results of the long sweeps, so that `make soak` goes on where it was stopped.

They are kept only if `P2PLUDO_SOAK` names a file for them, and count only for the same code.
"""

import hashlib
import os
import pickle
import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[1]


def results(part, work, cases, pool):
    """Like `pool.imap(work, cases)`. The same `part` must always mean the same list of cases."""
    part = hashlib.sha256(f"{_fingerprint()} {part}".encode()).hexdigest()
    with closing(sqlite3.connect(os.environ.get("P2PLUDO_SOAK", ":memory:"))) as kept:
        kept.execute("CREATE TABLE IF NOT EXISTS done (part, number, result)")
        done = dict(kept.execute("SELECT number, result FROM done WHERE part = ?", [part]))
        new = pool.imap(work, [case for number, case in enumerate(cases) if number not in done])
        for number in range(len(cases)):
            if number not in done:
                done[number] = pickle.dumps(next(new))
                with kept:
                    kept.execute("INSERT INTO done VALUES (?, ?, ?)", [part, number, done[number]])
            yield pickle.loads(done[number])


@cache
def _fingerprint():
    sources = sorted([*ROOT.glob("p2pludo/**/*.py"), *ROOT.glob("tests/**/*.py")])
    return hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()

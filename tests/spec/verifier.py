"""A second verifier of log files, written from protocol.md and the pages that it names.

This module reads a file. The steps of version 3 are checked in log.py, and those of versions 1 and
2 in older/log.py. There are no bots here, so any legal move is taken as a bot's choice.
"""

from tests.spec.charter import version_of
from tests.spec.encoding import require
from tests.spec.log import Log
from tests.spec.older.log import OlderLog

MAGIC = b"\x89p2pludo\r\n\x1a\n"
LOGS = {1: OlderLog, 2: OlderLog, 3: Log}


def records(data):
    """Each whole record of a file, and whether it reaches the file's end."""
    require(data.startswith(MAGIC), "not a log of this format")
    require(len(data) <= 64 * 2**20, "too large a file")
    offset = len(MAGIC) + 1
    while offset + 4 <= len(data):
        length = int.from_bytes(data[offset : offset + 4], "big")
        require(length <= 64 * 2**10, "too large a record")
        offset += 4 + length
        if offset <= len(data):
            yield data[offset - length : offset], offset == len(data)


def verify(data):
    """The Result of a log file's bytes, or InvalidLogError."""
    log = None
    for record, is_last in records(data):
        if log is None:
            version = version_of(record)
            require(version in LOGS, "an unknown version")
            require(data[len(MAGIC)] == version, "the header is of another version")
            log = LOGS[version](record)
        else:
            log.add(record)
            require(is_last or not log.finished, "something follows the end")
    require(log, "no charter")
    return log.result()

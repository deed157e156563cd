"""The journal: all that one key has signed in one game, and the steps of that game's log.

It only grows, and it is synced before a statement leaves the machine. A player's log can be made
again from it; it cannot be made again from a log.
"""

import struct
from pathlib import Path
from zlib import crc32

from p2pludo.protocol.wire.charter import SignedCharter
from p2pludo.protocol.wire.codec import decode, encode
from p2pludo.protocol.wire.messages import Floor, Record
from p2pludo.store import disk

MAGIC = b"p2pludo journal\n"
VERSION = 1

_HEADER = MAGIC + bytes([VERSION])
_FRAME = struct.Struct(">III")  # a record's length, the CRC of that length, the CRC of the record


class Journal:
    def __init__(self, path: Path, charter: SignedCharter) -> None:
        """Open it, mend a torn end, and read its `records`."""
        self._path = path
        data = _read(path)
        entries, end, damaged = _parse(data, path)
        self.records = [entry for entry in entries if not isinstance(entry, SignedCharter)]
        # The lost records may have held promises. Without its floor, the signer treats the journal
        # as incomplete and waits for a new epoch.
        if damaged:
            self.records = [record for record in self.records if not isinstance(record, Floor)]
            disk.replace_file(path.with_suffix(".damaged"), data)
        if damaged or not entries or end < len(data):
            disk.replace_file(path, b"".join([_HEADER, *map(_frame, (charter, *self.records))]))
        with disk.writing(path):
            self._file = path.open("ab", buffering=0)
        self.sync()  # the run that wrote the last records may not have lived to sync them

    def append(self, records: list[Record]) -> None:
        with disk.writing(self._path):
            disk.write_all(self._file, b"".join(map(_frame, records)))

    def sync(self) -> None:
        with disk.writing(self._path):
            disk.sync(self._file)

    def close(self) -> None:
        self._file.close()


def charter_in(path: Path) -> SignedCharter | None:
    entries, _, _ = _parse(_read(path), path)
    return entries[0] if entries and isinstance(entries[0], SignedCharter) else None


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes() if path.exists() else b""
    except OSError as error:
        raise disk.unreadable(path, error) from None


def _frame(record: Record | SignedCharter) -> bytes:
    data = encode(record)
    return _FRAME.pack(len(data), crc32(len(data).to_bytes(4)), crc32(data)) + data


def _parse(data: bytes, path: Path) -> tuple[list[Record | SignedCharter], int, bool]:
    """The whole records, where they end, and whether what follows is worse than a torn write."""
    if not data.startswith(_HEADER):
        if data.startswith(MAGIC) and data[len(MAGIC) : len(_HEADER)] > bytes([VERSION]):
            raise disk.newer_version(path)
        return [], 0, bool(data)
    entries: list[Record | SignedCharter] = []
    end = len(_HEADER)
    while end + _FRAME.size <= len(data):
        length, length_crc, crc = _FRAME.unpack_from(data, end)
        record = data[end + _FRAME.size : end + _FRAME.size + length]
        if crc32(length.to_bytes(4)) == length_crc and len(record) < length:
            break
        if crc32(length.to_bytes(4)) != length_crc or crc32(record) != crc:
            return entries, end, True
        entries.append(decode(Record | SignedCharter, record))
        end += _FRAME.size + length
    return entries, end, False

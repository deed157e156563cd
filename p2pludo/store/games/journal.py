"""The journal: all that one key has signed in one game, and the steps of that game's log.

The file only grows, and is synced before a signed statement leaves the machine. A player's log can
be rebuilt from the journal, but not the journal from a log.

A crash can tear only what was not yet synced. So the header has a *mark*: where the last synced
record begins. A file that ends before its mark was cut back by something else, and may have lost
statements that were sent. Version 1 had no mark, and gets one when it is opened.
"""

import os
import struct
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from p2pludo.protocol.wire.charter import SignedCharter
from p2pludo.protocol.wire.codec import decode, encode
from p2pludo.protocol.wire.messages import Floor, Record
from p2pludo.store import disk

MAGIC = b"p2pludo journal\n"
VERSION = 2

DAMAGED = ".damaged"
"""The ending of a copy of a damaged journal, which is kept until its game is over."""

_HEADER = MAGIC + bytes([VERSION])
_FIRST_HEADER = MAGIC + bytes([1])
_MARK = struct.Struct(">QI")  # an offset in the file, and its CRC
_FRAME = struct.Struct(">III")  # a record's length, the CRC of that length, the CRC of the record


class _Contents(NamedTuple):
    entries: list[Record | SignedCharter]  # the whole records
    end: int = 0  # the offset at which the whole records end
    damaged: bool = False  # the file has a fault that a torn write cannot explain


class Journal:
    def __init__(self, path: Path, charter: SignedCharter) -> None:
        """Open the journal, mend a torn end, and read its `records`."""
        self._path = path
        data = _read(path)
        entries, end, damaged = _parse(data, path)
        self.records = [entry for entry in entries if not isinstance(entry, SignedCharter)]
        # The lost records may have been signed and sent. A `Floor` says that the journal is
        # complete; without one, the signer waits for a new epoch so as not to contradict them.
        if damaged:
            self.records = [record for record in self.records if not isinstance(record, Floor)]
            disk.replace_file(path.with_suffix(DAMAGED), data)
        # Kept to write the file again if it is lost. The ledger holds most of them anyway.
        self._entries: list[Record | SignedCharter] = [charter, *self.records]
        is_current = data.startswith(_HEADER) and entries[:1] == [charter] and end == len(data)
        if damaged or not is_current:
            data = self._whole()
            disk.replace_file(path, data)
        self._size = len(data)
        self._last_record: int | None = None  # its offset, until `sync` writes that as the mark
        with disk.writing(path):
            self._file = disk.open_for_update(path, 0o600)
        self.sync()  # the run that wrote the last records may not have lived to sync them

    def append(self, records: list[Record]) -> None:
        if frames := list(map(_frame, records)):
            with disk.writing(self._path):
                if self._file.seek(0, os.SEEK_END) != self._size:
                    self._write_anew()
                self._last_record = self._size + sum(map(len, frames[:-1]))
                disk.write_all(self._file, b"".join(frames))
            self._entries += records
            self._size = self._last_record + len(frames[-1])

    def sync(self) -> None:
        with disk.writing(self._path):
            disk.sync(self._file)
            if self._last_record is not None:  # only now, so that the mark is never ahead
                self._file.seek(len(_HEADER))
                disk.write_all(self._file, _mark(self._last_record))
                self._last_record = None

    def keep_in_place(self) -> None:
        """Write the file again if another program has deleted it, moved it or written over it."""
        if not disk.is_untouched(self._path, self._file, self._size):
            with disk.writing(self._path):
                self._write_anew()

    def close(self) -> None:
        self._file.close()

    def _whole(self) -> bytes:
        return b"".join([_HEADER, _mark(0), *map(_frame, self._entries)])

    def _write_anew(self) -> None:
        with self._file as former:
            # Spoil the old file's mark: if it was only moved, it must never pass for complete.
            former.seek(len(_HEADER))
            disk.write_all(former, bytes(_MARK.size))
        disk.make_folder(self._path.parent, mode=0o700)
        disk.replace_file(self._path, self._whole())
        self._file = disk.open_for_update(self._path, 0o600)
        self._size, self._last_record = self._file.seek(0, os.SEEK_END), None


def charter_in(path: Path) -> SignedCharter | None:
    entries = _parse(_read(path), path).entries
    return entries[0] if entries and isinstance(entries[0], SignedCharter) else None


def _read(path: Path) -> bytes:
    try:
        return disk.patiently(path.read_bytes) if disk.exists(path) else b""
    except OSError as error:
        raise disk.unreadable(path, error) from None


def _mark(offset: int) -> bytes:
    return _MARK.pack(offset, crc32(offset.to_bytes(8)))


def _frame(record: Record | SignedCharter) -> bytes:
    data = encode(record)
    return _FRAME.pack(len(data), crc32(len(data).to_bytes(4)), crc32(data)) + data


def _parse(data: bytes, path: Path) -> _Contents:
    if data.startswith(_FIRST_HEADER):
        return _records(data, len(_FIRST_HEADER))
    if not data.startswith(_HEADER):
        if data.startswith(MAGIC) and data[len(MAGIC) : len(_HEADER)] > bytes([VERSION]):
            raise disk.newer_version(path)
        return _Contents([], damaged=bool(data))
    mark = data[len(_HEADER) : len(_HEADER) + _MARK.size]
    offset, found = int.from_bytes(mark[:8]), _records(data, len(_HEADER) + _MARK.size)
    return found._replace(damaged=found.damaged or mark != _mark(offset) or found.end < offset)


def _records(data: bytes, end: int) -> _Contents:
    entries: list[Record | SignedCharter] = []
    while end + _FRAME.size <= len(data):
        length, length_crc, crc = _FRAME.unpack_from(data, end)
        record = data[end + _FRAME.size : end + _FRAME.size + length]
        if crc32(length.to_bytes(4)) == length_crc and len(record) < length:
            break
        if crc32(length.to_bytes(4)) != length_crc or crc32(record) != crc:
            return _Contents(entries, end, damaged=True)
        entries.append(decode(Record | SignedCharter, record))
        end += _FRAME.size + length
    return _Contents(entries, end)

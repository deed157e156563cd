"""The journal: all that one key has signed in one game, and the steps of that game's log.

The file only grows, and is synced before a signed statement leaves the machine. A player's log can
be rebuilt from the journal, but not the journal from a log.

A journal is *stale* if it may lack something that was signed and sent. A crash can tear only what
was not yet synced. So the header has a *mark*: where the last synced record begins. A file that
ends before its mark was cut back by something else. The header also has the fingerprint of a
*stamp*, which shows whether the file was restored or copied (see `stamps`).

Version 1 had neither, and version 2 only the mark. They hold games of older protocols, and are only
read.
"""

import os
import struct
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from p2pludo.problem import Problem
from p2pludo.protocol.wire.charter import SignedCharter
from p2pludo.protocol.wire.codec import decode, encode
from p2pludo.protocol.wire.messages import Floor, Record
from p2pludo.store import disk
from p2pludo.store.games import stamps, versions

MAGIC = b"p2pludo journal\n"
VERSION = 3
DAMAGED = ".damaged"
"""The ending of a copy of a damaged journal, which is kept until its game is over."""

_MARK = struct.Struct(">QI")  # an offset in the file, and its CRC
_FRAME = struct.Struct(">III")  # a record's length, the CRC of that length, the CRC of the record
_MARK_AT = len(MAGIC) + 1
_FINGERPRINT_AT = _MARK_AT + _MARK.size
_RECORDS_AT = {1: _MARK_AT, 2: _FINGERPRINT_AT, VERSION: _FINGERPRINT_AT + stamps.SIZE}


class _Contents(NamedTuple):
    records: list[bytes]  # the whole ones
    end: int = 0  # the offset at which those end
    damaged: bool = False  # the file has a fault that a torn write cannot explain


class Journal:
    def __init__(self, path: Path, charter: SignedCharter, has_network: bool = False) -> None:
        """Open the journal, mend a torn end, and read its `records`.

        The records of a stale journal end with `Floor(None)`, so that the player signs nothing
        until a new epoch.
        """
        self._path = path
        # A copied journal matters only where there are other players, whom it could tell something
        # that contradicts the original. With a network there may be some later, as latecomers.
        self._needs_stamp = has_network or len(charter.terms.keys) > 1
        data = _read(path)
        encoded, end, damaged = _parse(data, path)
        # Kept to write the file again if it is lost. The ledger holds most of them anyway.
        self._entries = [decode(Record | SignedCharter, record) for record in encoded]
        self._fingerprint = data[_FINGERPRINT_AT : _RECORDS_AT[VERSION]]
        is_copy = bool(data) and not damaged and not self._is_stamped()
        if damaged:
            disk.replace_file(path.with_suffix(DAMAGED), data)
        if damaged or not data:
            self._entries = [charter, *self.records, *[Floor(None)] * damaged]
            disk.replace_file(path, data := self._whole())
            end = len(data)
        self._size = end
        self._last_record: int | None = None  # its offset, until `sync` writes that as the mark
        with disk.writing(path):
            self._file = disk.open_for_update(path, 0o600)
            if end < len(data):
                self._file.truncate(end)
        # The charter is noted before it has its signatures, and again once it has them.
        self.append([charter] * (charter not in self._entries) + [Floor(None)] * is_copy)
        self.sync()  # the launch that wrote the last records may not have lived to sync them
        self._stamp()

    @property
    def records(self) -> list[Record]:
        return [entry for entry in self._entries if not isinstance(entry, SignedCharter)]

    def append(self, records: Sequence[Record | SignedCharter]) -> None:
        if frames := list(map(_frame, records)):
            with disk.writing(self._path):
                if self._file.seek(0, os.SEEK_END) != self._size:
                    self._write_anew()
                    self._file.seek(self._size)
                self._last_record = self._size + sum(map(len, frames[:-1]))
                disk.write_all(self._file, b"".join(frames))
            self._entries += records
            self._size = self._last_record + len(frames[-1])

    def sync(self) -> None:
        with disk.writing(self._path):
            disk.sync(self._file)
            if self._last_record is not None:  # only now, so that the mark is never ahead
                self._file.seek(_MARK_AT)
                disk.write_all(self._file, _mark(self._last_record))
                self._last_record = None

    def keep_in_place(self) -> None:
        """Write the file again if another program has deleted it, moved it or written over it."""
        if not disk.is_untouched(self._path, self._file, self._size):
            with disk.writing(self._path):
                self._write_anew()
        elif not self._is_stamped():
            self._stamp()

    def close(self) -> None:
        with suppress(Problem):
            if not self._file.closed and disk.is_untouched(self._path, self._file, self._size):
                self.sync()
                self._stamp()  # so that no copy that was made meanwhile can pass for this file
        self._file.close()

    def _is_stamped(self) -> bool:
        return not self._needs_stamp or stamps.matches(self._path, self._fingerprint)

    def _stamp(self) -> None:
        def save(fingerprint: bytes) -> None:
            self._file.seek(_FINGERPRINT_AT)
            disk.write_all(self._file, fingerprint)
            disk.sync(self._file)
            self._fingerprint = fingerprint

        if self._needs_stamp:
            stamps.renew(self._path, save)

    def _whole(self) -> bytes:
        header = MAGIC, bytes([VERSION]), _mark(0), bytes(stamps.SIZE)
        return b"".join([*header, *map(_frame, self._entries)])

    def _write_anew(self) -> None:
        with self._file as former:
            # Spoil the old file's mark: if it was only moved, it must never pass for complete.
            former.seek(_MARK_AT)
            disk.write_all(former, bytes(_MARK.size))
        disk.make_folder(self._path.parent, mode=0o700)
        disk.replace_file(self._path, self._whole())
        self._file = disk.open_for_update(self._path, 0o600)
        self._size, self._last_record = self._file.seek(0, os.SEEK_END), None
        self._stamp()


def charter_in(path: Path) -> SignedCharter | None:
    charters = records_in(path, SignedCharter.kind)
    return versions.read_charter(charters[-1]) if charters else None


def records_in(path: Path, kind: str) -> list[bytes]:
    """The records of one kind in a journal of any version, still encoded."""
    tag = encode(kind)  # in a record it is at offset 1, after the byte for the array's length
    return [record for record in _parse(_read(path), path).records if record.startswith(tag, 1)]


def delete(path: Path) -> None:
    """Delete a journal and all that was kept beside it."""
    disk.delete(path)
    disk.delete(path.with_suffix(DAMAGED))
    stamps.delete(path)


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
    version = int.from_bytes(data[len(MAGIC) : _MARK_AT]) if data.startswith(MAGIC) else 0
    if version > VERSION:
        raise disk.newer_version(path)
    if not version or len(data) < _RECORDS_AT[version]:
        return _Contents([], damaged=bool(data))
    found = _records(data, _RECORDS_AT[version])
    if version == 1:
        return found
    mark = data[_MARK_AT:_FINGERPRINT_AT]
    offset = int.from_bytes(mark[:8])
    return found._replace(damaged=found.damaged or mark != _mark(offset) or found.end < offset)


def _records(data: bytes, end: int) -> _Contents:
    records: list[bytes] = []
    while end + _FRAME.size <= len(data):
        length, length_crc, crc = _FRAME.unpack_from(data, end)
        record = data[end + _FRAME.size : end + _FRAME.size + length]
        is_length_sound = crc32(length.to_bytes(4)) == length_crc
        if is_length_sound and len(record) < length:  # a crash has torn the last record
            break
        if not is_length_sound or crc32(record) != crc:
            return _Contents(records, end, damaged=True)
        records.append(record)
        end += _FRAME.size + length
    return _Contents(records, end)

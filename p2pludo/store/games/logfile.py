"""A log file: a header, the charter (the game's terms), each step, and the final signatures."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from p2pludo.problem import Problem
from p2pludo.progress import Progress, unwatched
from p2pludo.protocol.log.chronicle import Chronicle
from p2pludo.protocol.log.ledger import Entry, Ledger
from p2pludo.protocol.wire.charter import VERSION, SignedCharter
from p2pludo.protocol.wire.codec import encode
from p2pludo.protocol.wire.crypto import Hash
from p2pludo.protocol.wire.errors import Illegal, Malformed, TooNew
from p2pludo.protocol.wire.steps import End
from p2pludo.store import disk
from p2pludo.store.games import versions

MAGIC = b"\x89p2pludo\r\n\x1a\n"  # as in PNG, a transfer in text mode cannot leave it whole
SUFFIX = ".ludo"
STANDARD_INPUT = Path("-")
MAX_RECORD = 1 << 16
MAX_BYTES = 1 << 26

EXPORT_TITLE = "p2pludo export"
_EXPORTS = (EXPORT_TITLE, "p2pludo: ", '{"export"', '{"version"')  # how each kind begins
_MANGLED = re.compile(rb"[\x80-\xff?]+p2p")  # whatever an encoding made of the first byte


class Reading(NamedTuple):
    """What a file holds: its log as far as that is valid, and what is wrong with the rest."""

    ledger: Chronicle | None
    fault: Problem | None = None

    def valid(self) -> Chronicle:
        if self.fault:
            raise self.fault
        assert self.ledger
        return self.ledger


def read(path: Path, lean: bool = False, progress: Progress = unwatched) -> Reading:
    """Read and check a log. One that is cut short is valid as far as it goes.

    A `lean` ledger has the states and events, but not the statements.
    """
    if disk.is_folder(path):
        raise disk.BadPath("{path} is a folder. Name a log in it; they end in .ludo.", path=path)
    try:
        with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb") as file:
            header = file.read(len(MAGIC) + 1)
            fault = _check_header(header)
            size = path.stat().st_size if disk.is_file(path) else 0  # a pipe has none
            if not fault and size > MAX_BYTES:
                fault = Problem("The log is longer than the limit of 64 MiB.")
            if fault:
                return Reading(None, fault)
            return _check_records(_records(file, size, progress), file, header[-1], lean)
    except OSError as error:
        raise disk.unreadable(path, error) from None


def charter_in(path: Path) -> SignedCharter | None:
    """A log's charter, with its signatures unchecked, or None if it cannot be read."""
    with suppress(OSError, Problem), path.open("rb") as file:
        if not _check_header(file.read(len(MAGIC) + 1)):
            return versions.read_charter(next(_records(file, 0, unwatched), b""))
    return None


def is_log(path: Path) -> bool:
    """Whether a file begins as a log does, valid or not."""
    with path.open("rb") as file:
        header = file.read(len(MAGIC))
    return bool(header) and (MAGIC.startswith(header) or _is_mangled(header))


def holds_game(path: Path, charter: SignedCharter) -> bool:
    """Whether a file begins as the log of this game does, as far as it goes."""
    beginning = _beginning(charter)
    if not disk.is_file(path):
        return not disk.is_folder(path)
    with path.open("rb") as file:
        return beginning.startswith(file.read(len(beginning)))


def adds_nothing(path: Path, ledger: Ledger) -> bool:
    """Whether a file is this very log, or its beginning. That is quicker to see than to `read`."""
    frames = (_entry_frame(ledger, entry) for entry in ledger.entries)
    try:
        with path.open("rb") as file:
            return all(f.startswith(file.read(len(f))) for f in frames) and not file.read(1)
    except OSError as error:
        raise disk.unreadable(path, error) from None


def write(path: Path, ledger: Chronicle) -> None:
    """Write a whole log at once, or not at all."""
    frames = [_beginning(ledger.charter), *map(_frame, ledger.records())]
    disk.replace_file(path, b"".join(frames), keep_mode=True)


class LogWriter:
    """Keeps a file equal to a ledger (a log in memory). The journal syncs, so this need not."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._written: list[tuple[Hash, int]] = []  # per entry, its head and where it ends
        self._size: int | None = None  # of the file, once it is written
        with disk.writing(path):
            self._file = disk.open_for_update(path, 0o666)

    @property
    def is_begun(self) -> bool:
        return bool(self._written)

    @property
    def is_in_place(self) -> bool:
        return disk.is_untouched(self.path, self._file, self._size)

    def mirror(self, ledger: Ledger) -> None:
        written, file = self._written, self._file
        leftovers = not written  # the file may go on beyond what is written now
        while written and not ledger.at(written[-1][0]):
            written.pop()
            leftovers = True
        end = written[-1][1] if written else 0
        with disk.writing(self.path):
            file.seek(end)
            for entry in ledger.entries[len(written) :]:  # one at a time, to spare memory
                end += self._write(_entry_frame(ledger, entry))
                written.append((entry.state.head, end))
            if ledger.finished:
                end += self._write(_frame(End(ledger.seals)))
            if leftovers and disk.is_file(self.path):
                file.truncate()
        self._size = end

    def sync(self) -> None:
        if disk.is_file(self.path):
            with disk.writing(self.path):
                disk.sync(self._file)
                disk.sync_folder(self.path.parent)

    def close(self) -> None:
        self._file.close()

    def _write(self, frame: bytes) -> int:
        disk.write_all(self._file, frame)
        return len(frame)


def _beginning(charter: SignedCharter) -> bytes:
    """The header has the charter's version, so that an older p2pludo says to upgrade."""
    return MAGIC + bytes([charter.version]) + _frame(charter)


def _entry_frame(ledger: Ledger, entry: Entry) -> bytes:
    return _frame(entry.step) if entry.step else _beginning(ledger.charter)


def _frame(record: object) -> bytes:
    data = encode(record)
    return len(data).to_bytes(4) + data


def _check_records(records: Iterator[bytes], file: BinaryIO, version: int, lean: bool) -> Reading:
    ledger: Chronicle | None = None
    try:
        for data in records:
            if ledger is None:
                ledger = _open(versions.read_charter(data), version)
                continue
            ledger.read_record(data, keep=not lean)
            if ledger.finished and file.read(1):
                ledger.seals = ()
                raise Malformed("something follows the final signatures")
    except TooNew as advice:
        return Reading(None, advice)
    except (Malformed, Illegal) as cause:
        if ledger is None:
            return Reading(None, Problem("The charter (step 0) is invalid: {cause}.", cause=cause))
        step = ledger.state.position + 1  # as `replay --step` counts
        return Reading(ledger, Problem("Step {step} is invalid: {cause}.", step=step, cause=cause))
    if ledger is None:
        return Reading(None, Problem("The log is cut short before the end of its charter."))
    return Reading(ledger)


def _open(charter: SignedCharter, version: int) -> Chronicle:
    ledger = versions.empty_log(charter)
    if ledger.state.charter.version != version:
        raise Malformed("the file's header has another version")
    return ledger


def _records(file: BinaryIO, size: int, progress: Progress) -> Iterator[bytes]:
    total = 0
    while len(prefix := file.read(4)) == 4:
        length = int.from_bytes(prefix)
        total += length
        if length > MAX_RECORD:
            raise Malformed("a record is longer than the limit of 64 KiB")
        if total > MAX_BYTES:
            raise Malformed("the log is longer than the limit of 64 MiB")
        data = file.read(length)
        if len(data) < length:
            return
        yield data
        if size:
            progress(min(total / size, 1))


def _check_header(header: bytes) -> Problem | None:
    if header[:-1] == MAGIC and 1 <= header[-1] <= VERSION:
        return None
    if not header:
        return Problem("The file is empty, so it is no log.")
    if MAGIC.startswith(header):
        return Problem("The log is cut short before the end of its charter.")
    if header.startswith(MAGIC) and header[-1] > VERSION:
        return Problem(
            "The log is of format {version}, from a newer p2pludo. Upgrade to open it.",
            version=header[-1],
        )
    return _advice_for(header)


def _advice_for(header: bytes) -> Problem:
    """Recognises what people name in place of a log, so that the error can say what to do."""
    if any(_looks_like(header, start) for start in _EXPORTS):
        return Problem(
            "The file is an export, which has no signatures. Use the log that it came from."
        )
    if _looks_like(header.lower(), "<!doctype"):
        return Problem("The file is a web page, such as an export. Use the game's log.")
    if not header.startswith(MAGIC) and _is_mangled(header):
        return Problem(
            "The log was damaged by being copied as text. Copy it again, as a binary file."
        )
    if header.startswith((b"PK\3\4", b"\x1f\x8b")):
        return Problem("The file is packed. Unpack it first.")
    return Problem("The file is not a p2pludo log. See your logs with: p2pludo games")


def _is_mangled(header: bytes) -> bool:
    return bool(_MANGLED.match(header.replace(b"\0", b"")))


def _looks_like(header: bytes, text: str) -> bool:
    """Whether a file begins with this text, also as PowerShell saves it, in UTF-16."""
    start = header.decode(json.detect_encoding(header), errors="ignore")
    return len(start) > 4 and text.startswith(start[: len(text)])

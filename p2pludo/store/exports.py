"""Writing an export, without ever overwriting a log, a key or another file of p2pludo's."""

from pathlib import Path

from p2pludo.problem import Problem
from p2pludo.protocol.wire.crypto import Hash
from p2pludo.store import debug_log, disk, places
from p2pludo.store.disk import BadPath
from p2pludo.store.games import journal, logfile

_BEGINNINGS = (disk.JSON_BEGINNING, journal.MAGIC, debug_log.TITLE)


def check(path: Path) -> None:
    """Refuse a path that will not do, before the work is done."""
    try:
        is_log = disk.is_file(path) and logfile.is_log(path)
        is_ours = path.suffix.lower() == logfile.SUFFIX or _is_saved_file(path)
        is_in_a_folder = disk.is_folder(path.parent) and not disk.is_folder(path)
    except OSError as error:
        raise disk.unreadable(path, error) from None
    if is_log:
        raise BadPath("{path} is a log, and will not be overwritten. Name another file.", path=path)
    if is_ours:
        raise BadPath("{path} is a name for a log or a saved file. Name another file.", path=path)
    if not is_in_a_folder:
        raise BadPath("Cannot write {path}. Name a file in a folder that exists.", path=path)


def write(path: Path, text: str) -> None:
    check(path)
    with disk.writing(path):
        path.write_text(text, "utf-8", newline="\n")


def write_page(game: Hash, page: str) -> Path:
    """Write a web page to the current folder, or else to the data folder. Returns its path."""
    name = f"p2pludo-{game.hex()[:8]}.html"
    try:
        write(path := Path.cwd() / name, page)
    except (Problem, OSError):
        write(path := disk.private_folder("pages") / name, page)
    return path


def _is_saved_file(path: Path) -> bool:
    """Whether the path is reserved, or the file begins like one of ours, as in a backup."""
    return places.is_reserved(path) or disk.beginning(path, 32).startswith(_BEGINNINGS)

"""The game that was last set up in the menu.

It is kept apart from the settings, because it is for the menu alone: a command line means the same
whatever someone picked there.
"""

from dataclasses import asdict, dataclass, field
from pathlib import Path

from p2pludo.bots import read_level
from p2pludo.protocol.commands import read_pace
from p2pludo.rules import Rules
from p2pludo.store import disk, places, settings

VERSION = 1


@dataclass
class Setup:
    """The menu's choices; None leaves one to the settings. The field names are the file's keys."""

    preset: str | None = None
    bots: int | None = None
    level: str = "normal"
    people: list[str] = field(default_factory=list)  # if there are several at this keyboard
    pace: float | None = None
    manual_roll: bool | None = None

    def save(self) -> None:
        with disk.writing(path()):
            disk.make_folder(path().parent)
        disk.write_json(path(), VERSION, asdict(self))


def path() -> Path:
    return places.data_folder() / places.SETUP


def load() -> Setup:
    if not disk.exists(path()):
        return Setup()
    with disk.reading_json(path(), VERSION) as saved:
        setup = Setup(**saved)
        Rules.preset(setup.preset or "official")  # raises for an unknown preset
        return Setup(
            setup.preset and setup.preset.lower().strip(),
            None if setup.bots is None else int(setup.bots),
            read_level(setup.level),
            list(map(settings.read_name, setup.people)),
            None if setup.pace is None else read_pace(str(setup.pace), setup.pace),
            setup.manual_roll,
        )

"""Where a person's files are. It imports little, because even `--help` looks for the settings."""

import os
import sys
from pathlib import Path

from platformdirs import user_config_path, user_data_path

ACQUAINTANCES, SETTINGS, SETUP = "acquaintances.json", "settings.toml", "setup.json"

PHONES = "phones"

_PRIVATE_FOLDERS = ("games", "keys", "locks", PHONES, "reports")


def data_folder() -> Path:
    if home := os.environ.get("P2PLUDO_HOME"):
        return Path(os.path.expanduser(home)).absolute()  # noqa: PTH111, since Path's may raise
    if sys.platform == "darwin":
        return _on_a_mac("XDG_DATA_HOME", "games", "keys")
    return user_data_path("p2pludo", appauthor=False)


def settings_file() -> Path:
    if os.environ.get("P2PLUDO_HOME"):
        return data_folder() / SETTINGS
    if sys.platform == "darwin":
        return _on_a_mac("XDG_CONFIG_HOME", SETTINGS) / SETTINGS
    return user_config_path("p2pludo", appauthor=False) / SETTINGS


def is_reserved(path: Path) -> bool:
    """Whether p2pludo keeps a file of its own at this path, or may do so later."""

    def plain(path: Path) -> str:
        return os.path.realpath(path).casefold()  # on most Macs and PCs, letter case does not count

    names = ACQUAINTANCES, SETUP, *_PRIVATE_FOLDERS
    ours = {plain(own) for own in (settings_file(), *(data_folder() / name for name in names))}
    return plain(path) in ours or str(Path(plain(path)).parent) in ours


def _on_a_mac(variable: str, *names: str) -> Path:
    """Apple's folder, unless the files of these names are only in the one that `variable` names.

    platformdirs follows the XDG variables on a Mac from its version 4.6 on, and not before. So the
    files are in either place, by the version that happened to be installed.
    """
    usual = Path.home() / "Library" / "Application Support" / "p2pludo"
    other = Path(os.environ.get(variable) or usual.parent) / "p2pludo"
    in_use = (f for f in (usual, other) if any(os.path.lexists(f / name) for name in names))
    return next(in_use, usual)

"""Where a person's files are. It imports little, because even `--help` looks for the settings."""

import os
from pathlib import Path


def data_folder() -> Path:
    if home := os.environ.get("P2PLUDO_HOME"):
        return Path(os.path.expanduser(home)).absolute()  # noqa: PTH111, since Path's may raise
    from platformdirs import user_data_path

    return user_data_path("p2pludo", appauthor=False)


def settings_file() -> Path:
    if os.environ.get("P2PLUDO_HOME"):
        return data_folder() / "settings.toml"
    from platformdirs import user_config_path

    return user_config_path("p2pludo", appauthor=False) / "settings.toml"

"""The names of the people at this keyboard: the default, and reserving one at a table."""

import getpass
from contextlib import ExitStack

from p2pludo.net.invitation.codes import password
from p2pludo.problem import Problem
from p2pludo.protocol.wire.charter import MAX_NAME, numbered
from p2pludo.store import settings
from p2pludo.store.locks import try_lock
from p2pludo.ui.text.characters import harmless


def default() -> str:
    """The saved name, else the login name."""
    if saved := settings.load().name:
        return saved
    try:
        return harmless(getpass.getuser())[:MAX_NAME] or "player"
    except (OSError, KeyError, ImportError):  # there is no login name
        return "player"


def hold(held: ExitStack, name: str, code: str | None) -> bool:
    """Reserve a name at the table with this code, so that no other process uses its key there."""
    return try_lock(held, "name", name.casefold(), password(code).hex())


def claim(held: ExitStack, names: tuple[str, ...], code: str | None) -> tuple[str, ...]:
    """Reserve the first of `names`. With none, take the default name, numbered if it is in use."""
    if not names:
        return (next(name for name in numbered(default()) if hold(held, name, code)),)
    if not hold(held, names[0], code):
        raise Problem(
            "The name {name} is taken: it is at this table from another terminal. "
            "Choose another with --name.",
            name=names[0],
        )
    return names

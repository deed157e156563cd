"""The callback through which slow work, such as checking a log, reports its progress."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Long work calls it now and then with the share that is done, from 0 to 1."""


def unwatched(share: float) -> None:
    pass

"""Mensch ärgere Dich nicht (Ludo), peer to peer.

The names below load on first use, so that the command line starts without them.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from p2pludo.bots import choose
    from p2pludo.rules import Game, Move, Rules

__all__ = ["Game", "Move", "Rules", "choose"]
__version__ = "0.1.0"


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'p2pludo' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module("p2pludo.bots" if name == "choose" else "p2pludo.rules"), name)

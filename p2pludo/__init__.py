"""Mensch ärgere Dich nicht (Ludo), peer to peer.

The names below load on first use, so that the command line starts without them. They are the public
face of the package, with the few others that `docs/scripting.md` lists. The rest is private.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from p2pludo.bots import choose
    from p2pludo.rules import Game, Move, Rules
    from p2pludo.scripting.logs import Log, Turn, read_log
    from p2pludo.scripting.matches import Scores, tournament

__all__ = ["Game", "Log", "Move", "Rules", "Scores", "Turn", "choose", "read_log", "tournament"]
__version__ = "0.3.0"

_HOMES = {
    **dict.fromkeys(["Game", "Move", "Rules"], "rules"),
    **dict.fromkeys(["Log", "Turn", "read_log"], "scripting.logs"),
    **dict.fromkeys(["Scores", "tournament"], "scripting.matches"),
    "choose": "bots",
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'p2pludo' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"p2pludo.{_HOMES[name]}"), name)

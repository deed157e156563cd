"""The one place where a word of the command line becomes a bot's file."""

from pathlib import Path

from p2pludo.cli.failures import complain
from p2pludo.cli.options import Usage
from p2pludo.scripting.own_bots import SUFFIX, BotFile, stopped_while_loading


def named_by(word: str) -> BotFile | None:
    """None for a word that is meant as a level. The file is run at once, to find its faults."""
    word = word.strip()
    if not word.lower().endswith(SUFFIX):
        if any(mark in word for mark in "./\\"):
            raise Usage(
                "{name!r} is no level, and the name of a bot's file ends in .py.", name=word
            )
        return None
    # After a comma, as in `--bots hard,~/bot.py`, the shell leaves the tilde as it is.
    path = Path.home() / word[2:] if word.startswith("~/") else Path(word)
    bot = BotFile(path.absolute(), word)
    try:
        bot.load()
    except KeyboardInterrupt as interrupt:
        complain(stopped_while_loading(word, interrupt))
        raise
    return bot

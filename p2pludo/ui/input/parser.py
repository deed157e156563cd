"""A typed line becomes a command. All three screens take the same lines."""

from enum import StrEnum

from p2pludo.protocol import commands
from p2pludo.protocol.commands import Command
from p2pludo.protocol.wire.claims import MAX_CHAT
from p2pludo.rules import COLOURS, Problem
from p2pludo.rules.problem import nearest
from p2pludo.ui.words.language import _
from p2pludo.ui.words.wording import colour_name


class Query(StrEnum):
    """What a screen answers by itself."""

    BOARD = "board"
    HINT = "hint"
    WHO = "who"
    HISTORY = "history"
    RULES = "rules"
    HELP = "help"
    INVITE = "invite"
    SET = "set"  # with no option, it lists them all


_BARE: dict[str, Command | Query] = {
    "ready": commands.Ready(),
    "roll": commands.Roll(),
    "takeover": commands.Takeover(),
    "pause": commands.Pause(),
    "continue": commands.Continue(),
    "rematch": commands.Rematch(),
    "yes": commands.Answer(yes=True),
    "no": commands.Answer(yes=False),
    "quit": commands.Quit(),
    **{query.value: query for query in Query},
}
WORDS = (*_BARE, "move", "say", "kick", "resign", "colour", "bot")
_ALIASES = {
    **{"color": "colour", "exit": "quit", "?": "help", "y": "yes", "n": "no"},
    **{
        "ja": "yes",
        "j": "yes",
        "nein": "no",
        "hilfe": "help",
        "bereit": "ready",
        "invitation": "invite",
    },
}


def parse(line: str) -> Command | Query:
    """Raises a `Problem` that says what to type instead."""
    first, rest = _split(line)
    word = _ALIASES.get(first.lower(), first.lower())
    if word.isdecimal():
        word, rest = "move", line.strip()
    match word, rest:
        case _, "" if word in _BARE:
            return _BARE[word]
        case "move", _ if rest.isdecimal() and len(rest) < 9:
            return commands.Pick(int(rest))
        case "say", _ if rest:
            return commands.Say(rest)
        case "kick", _ if name := rest.removesuffix("--bot").strip():
            return commands.Kick(name, to_bot=name != rest)
        case "resign", _:
            return commands.Resign(rest or None)
        case "bot", _:
            return commands.AddBot(rest or "normal")
        case "colour", _ if rest:
            colour, name = _split(rest)
            return commands.PickColour(_colour(colour), name or None)
        case "set", _ if len(setting := rest.replace("=", " ").split()) == 2:
            return commands.Set(*setting)
    if word not in WORDS and len(rest.split()) > 2:
        raise Problem("There is no command {word!r}. To chat, begin with: say", word=word[:30])
    raise _advice(word)


def usage() -> dict[str, tuple[str, str]]:
    """For each command, how it is typed and what it does."""
    return {
        "ready": ("ready", _("start when everyone else is ready too")),
        "colour": (_("colour NAME"), _("pick a free colour in the lobby")),
        "set": (
            _("set OPTION VALUE"),
            _("host: change a rule or the table; set alone lists all"),
        ),
        "bot": (_("bot [LEVEL]"), _("host: add a bot (easy, normal, hard)")),
        "move": (_("1, 2... or move N"), _("make that move")),
        "hint": ("hint", _("rank your moves")),
        "board": ("board", _("show the board")),
        "who": ("who", _("show the players and their links")),
        "invite": ("invite", _("show the invitation, and copy it")),
        "history": ("history", _("show the last events")),
        "rules": ("rules", _("explain this table's rules")),
        "help": ("help", _("list the commands")),
        "say": (_("say TEXT"), _("chat, in up to {most} characters", most=MAX_CHAT)),
        "pause": ("pause", _("stop the timers, and wait for everyone")),
        "continue": ("continue", _("end a pause")),
        "kick": (_("kick NAME [--bot]"), _("remove a player, or hand their seat to a bot")),
        "takeover": ("takeover", _("become the host when the host is gone")),
        "resign": ("resign", _("give up")),
        "rematch": ("rematch", _("play again at the same table")),
        "quit": ("quit", _("leave; you can resume later")),
    }


def _split(text: str) -> tuple[str, str]:
    first, rest, *_ = (*text.split(maxsplit=1), "", "")
    return first, rest.strip()


def _colour(word: str) -> int:
    for colour, name in enumerate(COLOURS):
        if word.casefold() in (name, colour_name(colour).casefold()):
            return colour
    good = ", ".join(map(colour_name, range(len(COLOURS))))
    raise Problem("There is no colour {name!r}. Choose from: {good}.", name=word, good=good)


def _advice(word: str) -> Problem:
    if word in WORDS:
        return Problem("Type it like this: {form}", form=usage().get(word, (word,))[0])
    if guess := nearest(word, WORDS):
        return Problem(
            "There is no command {word!r}. Did you mean {guess}?", word=word, guess=guess
        )
    return Problem("There is no command {word!r}. Type help for a list.", word=word[:30])

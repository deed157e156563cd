"""A typed line becomes a command. All three screens take the same lines."""

from enum import Enum, StrEnum

from p2pludo.problem import Problem, nearest
from p2pludo.protocol import commands
from p2pludo.protocol.commands import Command
from p2pludo.protocol.wire.claims import MAX_CHAT
from p2pludo.rules import COLOURS
from p2pludo.session.session import ServePhones
from p2pludo.ui.text import terms
from p2pludo.ui.text.language import _
from p2pludo.ui.text.terms import in_english


class Query(StrEnum):
    """A command that the screen answers by itself, without sending anything to the table."""

    BOARD = "board"
    HINT = "hint"
    WHO = "who"
    HISTORY = "history"
    RULES = "rules"
    HELP = "help"
    INVITE = "invite"
    SET = "set"  # with no option, it lists them all
    PACE = "pace"  # with no number, it says what the pace is
    SCORE = "score"
    PAGE = "page"
    SUMMARY = "summary"
    ANALYZE = "analyze"


class Nudge(Enum):
    """A small change of the pace."""

    FASTER = "+"
    SLOWER = "-"


_BARE: dict[str, Command | Query | Nudge] = {
    "ready": commands.Ready(),
    "roll": commands.Roll(),
    "takeover": commands.Takeover(),
    "pause": commands.Pause(),
    "wait": commands.Wait(),
    "continue": commands.Continue(),
    "skip": commands.Skip(),
    "undo": commands.Undo(),
    "phones": ServePhones(),
    "rematch": commands.Rematch(),
    "yes": commands.Answer(yes=True),
    "no": commands.Answer(yes=False),
    "quit": commands.Quit(),
    **{query.value: query for query in Query},
    **{nudge.value: nudge for nudge in Nudge},
}
_WITH_MORE = ("move", "say", "kick", "resign", "sit", "colour", "bot", "auto", "set", "pace")
WORDS = tuple(dict.fromkeys([*filter(str.isalpha, _BARE), *_WITH_MORE]))
_ALIASES = {
    **{"color": "colour", "exit": "quit", "?": "help", "y": "yes", "n": "no"},
    **{"ja": "yes", "j": "yes", "nein": "no", "hilfe": "help", "bereit": "ready"},
    **{"invitation": "invite", "analyse": "analyze"},
}
_NEVER_GUESSED = ("resign", "kick")  # never suggested for a typo, since they cannot be undone
_LIKENESS = 0.75


def parse(line: str) -> Command | Query | Nudge:
    """The command in a line. For a bad line, raises a `Problem` that says what to type instead."""
    first, rest = _split(line)
    word = command_word(first)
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
        case "sit", _:
            return commands.Sit(rest or None)
        case "phones", _:
            return ServePhones(rest)
        case "bot", _ if " " not in rest:
            return commands.AddBot(in_english(rest or "normal", terms.levels()))
        case "auto", _ if " " not in rest:
            return _auto(rest)
        case "pace", _:
            return commands.Pace(_seconds(rest))
        case "colour", _ if rest:
            colour, name = _split(rest)
            return commands.PickColour(_colour(colour), name or None)
        case "set", _ if len(setting := rest.replace("=", " ").split()) == 2:
            return commands.Set(setting[0], in_english(setting[1], terms.switches()))
    if word not in WORDS and len(rest.split()) > 2:
        raise Problem("There is no command {word!r}. To chat, begin with: say", word=word[:30])
    raise _advice(word)


def command_word(typed: str) -> str:
    """The English name of a command that was typed in the person's language or as an alias."""
    word = in_english(typed, terms.commands()).lower()
    return _ALIASES.get(word, word)


def could_be_chat(line: str) -> bool:
    """For a line that is no command: whether it is more likely a remark than a failed command."""
    first, rest = _split(line)
    word = command_word(first)
    if len(line.strip()) > MAX_CHAT:
        return False
    if word in _WITH_MORE:
        return len(rest.split()) > (2 if word == "set" else 1)
    guess = None if word in WORDS else _guess(word)
    return guess is None or len(rest.split()) > (2 if guess in _WITH_MORE else 0)


def usage() -> dict[str, tuple[str, str]]:
    """For each command, how it is typed and what it does."""
    forms = {
        "colour": _("colour NAME"),
        "set": _("set OPTION VALUE"),
        "bot": _("bot [LEVEL]"),
        "move": _("1, 2... or move N"),
        "say": _("say TEXT"),
        "pace": _("+, - or pace SECONDS"),
        "auto": _("auto [LEVEL|off]"),
        "sit": _("sit [BOT]"),
        "phones": _("phones [NAME]"),
        "kick": _("kick NAME [--bot]"),
    }
    meanings = {
        "ready": _("start when everyone else is ready too"),
        "colour": _("pick a free colour in the lobby"),
        "set": _("host: change a rule or the table; set alone lists all"),
        "bot": _("host: add a bot (easy, normal, hard)"),
        "move": _("make that move"),
        "hint": _("rank your moves"),
        "undo": _("take your last move back; over a network, if all agree"),
        "sit": _("ask for a bot's seat in a running game"),
        "board": _("show the board"),
        "who": _("show who plays and who watches"),
        "invite": _("show the invitation, and copy it"),
        "phones": _("show the code for phones; with a name, for that seat"),
        "history": _("show the last events"),
        "score": _("show the wins over all rematches"),
        "rules": _("explain this table's rules"),
        "help": _("list the commands"),
        "say": _("chat, in up to {most} characters", most=MAX_CHAT),
        "pace": _("play faster or slower"),
        "skip": _("see the end now, if no choice is left or a bot has won"),
        "auto": _("let a bot choose your moves for a while"),
        "pause": _("stop the timers, and wait for everyone"),
        "wait": _("pause until those who dropped out are back"),
        "continue": _("end a pause"),
        "kick": _("remove a player, or hand their seat to a bot"),
        "takeover": _("become the host when the host is gone"),
        "resign": _("give up this game"),
        "rematch": _("play again at the same table"),
        "analyze": _("show the finished game's luck and mistakes"),
        "page": _("save the finished game as a web page"),
        "summary": _("tell it in a few lines, and copy them"),
        "quit": _("leave; you can resume later"),
    }
    forms = terms.commands() | forms
    return {word: (forms[word], meaning) for word, meaning in meanings.items()}


def _split(text: str) -> tuple[str, str]:
    first, rest, *_ = (*text.split(maxsplit=1), "", "")
    return first, rest.strip()


def _auto(text: str) -> commands.Auto:
    word = in_english(text or "on", terms.levels() | terms.switches())
    return commands.Auto({"on": "normal", "off": None}.get(word, word))


def _seconds(text: str) -> float:
    number = text.lower().removesuffix("s").strip()
    return commands.read_pace(number, text[:30])


def _colour(word: str) -> int:
    if (name := in_english(word, terms.colours())) in COLOURS:
        return COLOURS.index(name)
    good = ", ".join(terms.colours().values())
    raise Problem("There is no colour {name!r}. Choose from: {good}.", name=word, good=good)


def _guess(word: str) -> str | None:
    """The command that a word is plainly a typo of."""
    known = {form: english for english, own in terms.commands().items() for form in (english, own)}
    swapped = (form for form in known if (form[0], sorted(form)) == (word[:1], sorted(word)))
    form = next(swapped, None) or nearest(word[:30], known, _LIKENESS)
    return known[form] if form and known[form] not in _NEVER_GUESSED else None


def _advice(word: str) -> Problem:
    own = terms.commands()
    if word in WORDS:
        return Problem("Type it like this: {form}", form=usage().get(word, (own[word],))[0])
    if guess := _guess(word):
        return Problem(
            "There is no command {word!r}. Did you mean {guess}?", word=word, guess=own[guess]
        )
    return Problem("There is no command {word!r}. Type help for a list.", word=word[:30])

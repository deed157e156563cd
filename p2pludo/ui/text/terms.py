"""Colours, bot levels and commands in the person's language. English is always understood too."""

from collections.abc import Mapping

from p2pludo.rules import COLOURS
from p2pludo.ui.text.characters import in_ascii
from p2pludo.ui.text.language import _, pgettext


def colour_name(colour: int) -> str:
    return (_("red"), _("blue"), _("green"), _("yellow"), _("purple"), _("cyan"))[colour]


def colours() -> dict[str, str]:
    return {name: colour_name(colour) for colour, name in enumerate(COLOURS)}


def levels() -> dict[str, str]:
    return {"easy": _("easy"), "normal": _("normal"), "hard": _("hard")}


def bot_of(level: str | None) -> str:
    return _("{level} bot", level=levels().get(level or ""))


def switches() -> dict[str, str]:
    return {"on": pgettext("switch", "on"), "off": pgettext("switch", "off")}


def commands() -> dict[str, str]:
    return {
        # Translators: each command is one word. Use the same one wherever a sentence names it.
        "ready": pgettext("command", "ready"),
        "colour": pgettext("command", "colour"),
        "set": pgettext("command", "set"),
        "bot": pgettext("command", "bot"),
        "move": pgettext("command", "move"),
        "roll": pgettext("command", "roll"),
        "hint": pgettext("command", "hint"),
        "undo": pgettext("command", "undo"),
        "sit": pgettext("command", "sit"),
        "phones": pgettext("command", "phones"),
        "board": pgettext("command", "board"),
        "who": pgettext("command", "who"),
        "invite": pgettext("command", "invite"),
        "history": pgettext("command", "history"),
        "rules": pgettext("command", "rules"),
        "help": pgettext("command", "help"),
        "say": pgettext("command", "say"),
        "pace": pgettext("command", "pace"),
        "skip": pgettext("command", "skip"),
        "auto": pgettext("command", "auto"),
        "score": pgettext("command", "score"),
        "pause": pgettext("command", "pause"),
        "wait": pgettext("command", "wait"),
        "continue": pgettext("command", "continue"),
        "kick": pgettext("command", "kick"),
        "takeover": pgettext("command", "takeover"),
        "resign": pgettext("command", "resign"),
        "rematch": pgettext("command", "rematch"),
        "page": pgettext("command", "page"),
        "summary": pgettext("command", "summary"),
        "analyze": pgettext("command", "analyze"),
        "yes": pgettext("command", "yes"),
        "no": pgettext("command", "no"),
        "quit": pgettext("command", "quit"),
    }


def in_english(typed: str, terms: Mapping[str, str]) -> str:
    """The English term for a typed word, ignoring case and accents. If there is none, `typed`."""
    if typed.lower() in terms:
        return typed.lower()
    return next((term for term, own in terms.items() if _bare(own) == _bare(typed)), typed)


def _bare(word: str) -> str:
    plain = in_ascii(word.lower())
    return word.casefold() if "?" in plain else plain

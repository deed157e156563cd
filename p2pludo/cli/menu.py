"""`p2pludo` alone: a few numbered choices, each of which stands for a command line."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from p2pludo.cli import names, relays
from p2pludo.net import join_line
from p2pludo.rules import Problem
from p2pludo.store import bookmarks, settings
from p2pludo.ui.input import stdin
from p2pludo.ui.screens import output
from p2pludo.ui.words import relay_notice, rulebook
from p2pludo.ui.words.language import _, explain
from p2pludo.ui.words.text import printable


class _Item(NamedTuple):
    word: str  # can be typed in place of its number
    label: str
    choose: Callable[[], list[str] | None]  # the command line, or None to come back to the menu


def ask() -> list[str] | None:
    """The command line that the person chose, or None if they left."""
    output.write(["", "  p2pludo: Mensch ärgere Dich nicht", "  " + rulebook.aim()])
    try:
        while True:
            items = _items()
            output.write(_listed(items))
            try:
                if chosen := _pick(items, _("Type a number, or Enter to play:")).choose():
                    return chosen
            except Problem as problem:
                output.write([explain(problem)])
    except EOFError:
        output.write([""])
        return None


def _items() -> list[_Item]:
    items = [
        _Item("play", _("Play against three bots"), lambda: ["play"]),
        _Item("host", _("Host a table for friends"), _host),
        _Item("join", _("Join a friend's table"), _join),
    ]
    if any(game.resumable for game in bookmarks.saved_games()):
        items.append(_Item("resume", _("Resume your unfinished game"), lambda: ["resume"]))
    return [
        *items,
        _Item("name", _("Change your name ({name})", name=names.default()), _rename),
        _Item("quit", _("Quit"), _quit),
    ]


def _listed(items: list[_Item]) -> list[str]:
    return ["", *(f"  {n}  {item.label}" for n, item in enumerate(items, 1)), ""]


def _pick(items: list[_Item], question: str, usual: int = 1) -> _Item:
    typed = _answer(question).lower() or str(usual)
    for number, item in enumerate(items, 1):
        if typed in (str(number), item.word, item.word[0]):
            return item
    raise Problem("There is no choice {typed!r}. Choose 1 to {most}.", typed=typed, most=len(items))


def _host() -> list[str] | None:
    last = settings.load().internet
    ways = [
        _Item("network", _("On this network"), lambda: ["host", "--announce"]),
        _Item("internet", _("Over the internet, through relays"), lambda: ["host", "--internet"]),
    ]
    if last is None:
        with suppress(Problem):  # a mistake in the relays matters only to whoever chooses them
            output.write(["", *relay_notice.lines(relays.usual())])
    output.write(["", _("On this network, or over the internet?"), *_listed(ways)])
    usual = 2 if last else 1
    way = _pick(ways, _("Type a number, or Enter for {n}:", n=usual), usual)
    if (internet := way.word == "internet") != last:
        try:
            settings.save("internet", internet)
        except Problem as problem:  # that is no reason to have no game
            output.write([explain(problem)])
    return way.choose()


def _join() -> list[str]:
    question = _("Type the seven words, or paste the host's line (Enter looks nearby):")
    while line := _answer(question):
        while line.endswith("\\"):  # as the host's window continues a long line
            line = line[:-1] + (stdin.read_line() or "").strip()
        try:
            join_line.read(line)
        except Problem as problem:
            output.write([explain(problem)])
        else:
            return ["join", "--", line]
    return ["join"]


def _rename() -> None:
    if name := _answer(_("Your name:")):
        settings.save_name(settings.read_name(name))
        output.write([_("Saved in {path}", path=settings.path())])


def _quit() -> None:
    raise EOFError


def _answer(question: str) -> str:
    print(printable(question), end=" ", flush=True)
    line = stdin.read_line()
    if line is None:
        raise EOFError
    return line.strip()

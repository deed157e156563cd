"""`p2pludo` alone: a few numbered choices, each of which stands for a command line."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from p2pludo.cli import arguments, games, names, relays
from p2pludo.cli.choosing import MenuItem, answer, pick, pick_value
from p2pludo.cli.setup_menu import SetupMenu
from p2pludo.net.invitation import join_line, word_invitation
from p2pludo.net.invitation.word_invitation import Misspelt
from p2pludo.problem import Problem
from p2pludo.protocol.wire.charter import Settings
from p2pludo.store import settings
from p2pludo.store.games import game_list
from p2pludo.store.games.bookmarks import Bookmark
from p2pludo.ui.screens import output
from p2pludo.ui.text import invite, rulebook
from p2pludo.ui.text.language import _, explain, ngettext

_Entry = Callable[[], list[str] | None]  # gives a command line, or None to come back to the menu
_PAST_GAMES = 9


def next_command(args: Namespace) -> Namespace | None:
    """The chosen command as parsed arguments, with the flags that the menu was started with."""
    table = SetupMenu(args)
    if (words := ask(table)) is None:
        return None
    chosen = arguments.read(words)
    chosen.lang, chosen.ascii = args.lang, args.ascii
    chosen.screen_reader = args.screen_reader or None  # False would count as a flag that was given
    if chosen.command != "resume":  # a resumed game keeps its own way of rolling
        chosen.manual_roll = table.setup.manual_roll
    return chosen


def ask(table: SetupMenu) -> list[str] | None:
    """The command line that the person chose, or None if they left."""
    output.write(["", "  p2pludo: Mensch ärgere Dich nicht", "  " + rulebook.aim(table.rules)])
    try:
        while True:
            try:
                if words := _pick_entry(table)():
                    return words
            except Problem as problem:
                output.write([explain(problem)])
    except EOFError:
        output.write([""])
        return None


def _pick_entry(table: SetupMenu) -> _Entry:
    """The entry for unfinished games comes and goes, so it is number 0, and shifts no other."""
    items, resume = _items(table), []
    with suppress(Problem):  # "Past games" says what is wrong with the folder
        if unfinished := [game for game in game_list.read().games if game.resumable]:
            label = ngettext(
                "Resume your unfinished game",
                "Resume one of your unfinished games",
                len(unfinished),
            )
            resume = [MenuItem[_Entry](label, partial(_resume, unfinished), "resume")]
    question = _("Type a number, or Enter to play:")
    return pick([*resume, *items], question, items[0].value, first=1 - len(resume))


def _items(table: SetupMenu) -> list[MenuItem[_Entry]]:
    def play() -> list[str]:
        return ["play", *table.flags("play")]

    return [
        MenuItem(table.headline(), play, "play"),
        MenuItem(_("Host a table for friends"), partial(_host, table), "host"),
        MenuItem(_("Join a friend's table"), partial(_join, table), "join"),
        MenuItem(
            _("Set up: rules, bots, people, speed, language"),
            lambda: play() if table.run() else None,
            "setup",
        ),
        MenuItem(_("How to play"), partial(_teach, table), "help"),
        MenuItem(_("Past games"), _past_games, "games"),
        MenuItem(_("Watch a friend's table"), _watch, "watch"),
        MenuItem(_("Change your name ({name})", name=names.default()), _rename, "name"),
        MenuItem(_("Quit"), _quit, "quit"),
    ]


def _host(table: SetupMenu) -> list[str]:
    last = settings.load().internet
    ways = [
        MenuItem(_("On this network"), False, "network"),
        MenuItem(_("Over the internet, through relays"), True, "internet"),
    ]
    if last is None:
        with suppress(Problem):  # a mistake in the relays matters only to whoever chooses them
            output.write(["", *invite.relay_notice(relays.usual())])
    output.write(["", _("On this network, or over the internet?")])
    if (internet := pick_value(ways, bool(last))) != last:
        try:
            settings.save("internet", internet)
        except Problem as problem:  # that is no reason to have no game
            output.write([explain(problem)])
    return ["host", "--internet" if internet else "--announce", *table.flags("host")]


def _join(table: SetupMenu) -> list[str]:
    line = _invitation(_("Type the seven words, or paste the host's line (Enter looks nearby):"))
    return ["join", *table.flags("join"), *(["--", line] if line else [])]


def _watch() -> list[str] | None:
    line = _invitation(_("Type the seven words, or paste the host's line (Enter goes back):"))
    return ["watch", "--", line] if line else None


def _invitation(question: str) -> str:
    line = ""
    while line := line or answer(question, is_pasted=True):
        try:
            join_line.read(line)
        except Misspelt as misspelt:
            output.write([explain(misspelt)])
            line = _with_words_typed_again(line, misspelt.words)
        except Problem as problem:
            output.write([explain(problem)])
            line = ""
        else:
            break
    return line


def _with_words_typed_again(line: str, words: Sequence[str]) -> str:
    """Any other answer than one word takes the place of the whole line."""
    for word in words:
        typed = answer(_("Type that word again, in place of {word!r}:", word=word), is_pasted=True)
        if not typed.isalpha():
            return typed
        line = word_invitation.with_word_replaced(line, word, typed)
    return line


def _teach(table: SetupMenu) -> None:
    output.write(["", *rulebook.teach(Settings(table.rules))])
    answer(_("Enter shows how to use the keys:"))
    output.write(
        [
            "",
            _("When you have a choice, your moves are numbered, on the board and beside it."),
            _("Type a number and Enter, or click on the piece. Tab shows each move first."),
            _("Not sure? Type hint. The keys + and - make the game faster and slower."),
            _("Type pause for a break, or quit to go on another day. Type help for the rest."),
        ]
    )
    answer(_("Enter goes back:"))


def _past_games() -> list[str] | None:
    saved = [game for game in game_list.read().games if game.log]
    if not saved:
        raise Problem("You have played no game yet.")
    output.write(games.against_opponents(saved))
    game = _pick_game(
        saved[:_PAST_GAMES], _("Type a number to open that game, or Enter to go back:")
    )
    if game is None:
        return None
    replay = ["replay", "--", game.log]
    if not game.resumable:
        return replay
    ways = [
        MenuItem(_("Go on playing it"), _resuming(game), "resume"),
        MenuItem(_("See it again"), replay),
    ]
    return pick_value(ways, ways[0].value)


def _resume(unfinished: list[Bookmark]) -> list[str] | None:
    question = _("Type a number to go on with that game, or Enter to go back:")
    game = unfinished[0] if len(unfinished) == 1 else _pick_game(unfinished, question)
    return _resuming(game) if game else None


def _resuming(game: Bookmark) -> list[str]:
    return ["resume", f"--name={game.name}", game.game]


def _pick_game(saved: list[Bookmark], question: str) -> Bookmark | None:
    return pick([MenuItem[Bookmark | None](games.game_line(g), g) for g in saved], question, None)


def _rename() -> None:
    if name := answer(_("Your name:")):
        settings.save_name(settings.read_name(name))
        output.write([_("Saved in {path}", path=settings.path())])


def _quit() -> None:
    raise EOFError

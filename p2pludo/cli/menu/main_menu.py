"""`p2pludo` alone: a few numbered choices, each of which leads to a command."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from p2pludo.cli.commands import games
from p2pludo.cli.display import Display
from p2pludo.cli.game import names, relays
from p2pludo.cli.menu.choosing import MenuItem, answer, pick, pick_value
from p2pludo.cli.menu.setup_menu import SetupMenu
from p2pludo.cli.options import (
    HostOptions,
    JoinOptions,
    NetworkOptions,
    Options,
    PlayOptions,
    ReplayOptions,
    ResumeOptions,
    StandingsOptions,
    TableOptions,
    WatchOptions,
)
from p2pludo.net.invitation import join_line, word_invitation
from p2pludo.net.invitation.word_invitation import Misspelt
from p2pludo.problem import Problem
from p2pludo.protocol.wire.charter import Settings
from p2pludo.store import phones, settings
from p2pludo.store.games import game_list
from p2pludo.store.games.bookmarks import Bookmark
from p2pludo.ui.screens import output
from p2pludo.ui.text import invite, rulebook
from p2pludo.ui.text.language import _, explain, ngettext

_Entry = Callable[[], Options | None]  # gives the command to run, or None to stay in the menu
_PAST_GAMES = 9


def ask(table: SetupMenu) -> Options | None:
    """The command that the person chose, or None if they left."""
    output.write(["", "  p2pludo: Mensch ärgere Dich nicht", "  " + rulebook.aim(table.rules)])
    try:
        while True:
            try:
                if chosen := _pick_entry(table)():
                    return chosen
            except Problem as problem:
                output.write([explain(problem)])
    except EOFError:
        output.write([""])
        return None


def _pick_entry(table: SetupMenu) -> _Entry:
    """Ask for an entry. Resume is not always offered, so it is number 0 and shifts no other."""
    items, resume = _items(table), []
    with suppress(Problem):  # "Past games" says what is wrong with the folder
        if unfinished := [game for game in game_list.read().games if game.resumable]:
            label = ngettext(
                "Resume your unfinished game",
                "Resume one of your unfinished games",
                len(unfinished),
            )
            resume = [
                MenuItem[_Entry](label, partial(_resume, table.display, unfinished), "resume")
            ]
    question = _("Type a number, or Enter to play:")
    return pick([*resume, *items], question, items[0].value, first=1 - len(resume))


def _items(table: SetupMenu) -> list[MenuItem[_Entry]]:
    def play() -> PlayOptions:
        chosen = TableOptions(table.rules, table.bots, (table.setup.level,))
        return PlayOptions(table.game_display, chosen, names=table.names)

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
        MenuItem(_("Past games"), partial(_past_games, table.display), "games"),
        MenuItem(_("Watch a friend's table"), partial(_watch, table), "watch"),
        MenuItem(_("Standings"), partial(StandingsOptions, table.display), "standings"),
        MenuItem(_("Play with phones"), partial(_with_phones, table), "phones"),
        MenuItem(_("Change your name ({name})", name=names.default()), _rename, "name"),
        MenuItem(_("Quit"), _quit, "quit"),
    ]


def _with_phones(table: SetupMenu) -> PlayOptions:
    return PlayOptions(table.game_display, TableOptions(table.rules), phones=True)


def _host(table: SetupMenu) -> HostOptions:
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
    network = NetworkOptions(internet=internet, announce=not internet)
    return HostOptions(
        table.game_display, TableOptions(table.rules), names=table.names, network=network
    )


def _join(table: SetupMenu) -> JoinOptions:
    line = _invitation(_("Type the seven words, or paste the host's line (Enter looks nearby):"))
    return JoinOptions(table.game_display, line or None, names=table.names)


def _watch(table: SetupMenu) -> WatchOptions | None:
    line = _invitation(_("Type the seven words, or paste the host's line (Enter goes back):"))
    shown = table.display._replace(manual_roll=table.setup.manual_roll)  # for a seat later on
    return WatchOptions(shown, line) if line else None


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
    """Ask again for each misspelt word. An answer that is not one word replaces the whole line."""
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


def _past_games(shown: Display) -> Options | None:
    saved = [game for game in game_list.read().games if game.log]
    if not saved:
        raise Problem("You have played no game yet.")
    output.write(games.against_opponents(saved))
    game = _pick_game(
        saved[:_PAST_GAMES], _("Type a number to open that game, or Enter to go back:")
    )
    if game is None:
        return None
    replay = ReplayOptions(shown, game.log)
    if not game.resumable:
        return replay
    ways: list[MenuItem[Options]] = [
        MenuItem(_("Go on playing it"), _resuming(shown, game), "resume"),
        MenuItem(_("See it again"), replay),
    ]
    return pick_value(ways, ways[0].value)


def _resume(shown: Display, unfinished: list[Bookmark]) -> ResumeOptions | None:
    question = _("Type a number to go on with that game, or Enter to go back:")
    game = unfinished[0] if len(unfinished) == 1 else _pick_game(unfinished, question)
    return _resuming(shown, game) if game else None


def _resuming(shown: Display, game: Bookmark) -> ResumeOptions:
    people = (game.name,) if game.name else ()
    return ResumeOptions(shown, game.game, names=people, phones=phones.exist(game.game, game.key))


def _pick_game(saved: list[Bookmark], question: str) -> Bookmark | None:
    return pick([MenuItem[Bookmark | None](games.game_line(g), g) for g in saved], question, None)


def _rename() -> None:
    if name := answer(_("Your name:")):
        settings.save_name(settings.read_name(name))
        output.write([_("Saved in {path}", path=settings.path())])


def _quit() -> None:
    raise EOFError

"""What a screen asks a person before it acts on their line. Scripts are never asked."""

import math
import time
from typing import NamedTuple

from p2pludo.protocol import commands
from p2pludo.protocol.commands import Command
from p2pludo.protocol.views import TableView, View, choice_in
from p2pludo.protocol.wire.charter import find_seat
from p2pludo.ui.input import parser
from p2pludo.ui.text.language import _

_OFFER_LASTS = 20.0  # seconds for which a line that is no command can still be sent as chat


class Confirmation(NamedTuple):
    question: str
    command: Command  # to carry out after a yes
    enter_means_yes: bool = False
    until: float = math.inf

    def applies(self, view: View | None) -> bool:
        """Whether the question is still open: it has not expired, and its cause has not gone."""
        is_chat = isinstance(self.command, commands.Say)
        has_cause = is_chat or about_command(self.command, view) is not None
        return has_cause and time.monotonic() < self.until


def about_command(command: Command, view: View | None) -> Confirmation | None:
    """The question to ask before a player at this keyboard resigns or is kicked, or else None."""
    if not isinstance(view, TableView) or not isinstance(command, commands.Resign | commands.Kick):
        return None
    racing = view.state.racing_seats(view.me) if view.me else ()
    named = (find_seat(view.seats, command.name),) if command.name else racing
    if len(named) != 1 or named[0] not in racing:
        return None
    question = _("{name}, give up this game for good? Type yes or no.", name=named[0].name)
    return Confirmation(question, command)


def about_mistake(line: str, view: View | None) -> Confirmation | None:
    is_alone = view is None or (
        isinstance(view, TableView) and view.is_playing and not view.has_company
    )
    if is_alone or not parser.could_be_chat(line):
        return None
    chat, until = commands.Say(line.strip()), time.monotonic() + _OFFER_LASTS
    if (choice := choice_in(view)) and not choice.game.moves:  # Enter rolls
        return Confirmation(
            _("That is no command. To send it as chat, type yes."), chat, until=until
        )
    question = _("That is no command. To send it as chat, press Enter.")
    return Confirmation(question, chat, enter_means_yes=True, until=until)

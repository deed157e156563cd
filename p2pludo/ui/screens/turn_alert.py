"""Rings the bell on a player's turn, and shows the turn or their result in the window's title."""

import sys

from prompt_toolkit.output import Output

from p2pludo.protocol.events import Asked, Choice
from p2pludo.protocol.views import TableView, View, choice_in
from p2pludo.ui.reports import winning
from p2pludo.ui.text.characters import printable
from p2pludo.ui.text.language import _

_KEEP_TITLE, _RESTORE_TITLE = "\x1b[22;2t", "\x1b[23;2t"


class TurnAlert:
    def __init__(self, output: Output, bell: bool) -> None:
        self._output = output
        self._bell = bell
        self._title = ""
        self._rung_for: Asked | Choice | None = None

    def follow(self, view: View | None) -> None:
        choice = choice_in(view)
        result = winning.own_result(view) if isinstance(view, TableView) else None
        news = _("Your turn, {name}!", name=choice.player) if choice else result
        title = f"{news} - p2pludo" if news else "p2pludo"
        if title != self._title:
            if not self._title:
                self._tell_terminal(_KEEP_TITLE)
            self._title = title
            self._output.set_title(printable(title))
            self._output.flush()
        question = view.question if isinstance(view, TableView) else None
        if isinstance(question, Asked):
            self._ring(question)
        elif choice:
            self._ring(choice)
        elif isinstance(self._rung_for, Asked):  # the same question may be asked again
            self._rung_for = None

    def release(self) -> None:
        if self._title:
            self._title = ""
            self._output.clear_title()  # for a terminal that could not keep the earlier one
            self._tell_terminal(_RESTORE_TITLE)
            self._output.flush()

    def _tell_terminal(self, sequence: str) -> None:
        if sys.platform != "win32":  # its console restores the title by itself
            self._output.write_raw(sequence)

    def _ring(self, call: Asked | Choice) -> None:
        """Ring once for each question, and once for a roll by hand and its move together."""
        last, self._rung_for = self._rung_for, call
        is_same_roll = (
            isinstance(call, Choice) and isinstance(last, Choice) and call.number == last.number
        )
        if self._bell and not (is_same_roll or call == last):
            self._output.bell()

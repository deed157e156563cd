"""The bell and the window's title say when it is your turn. The title keeps your result too."""

from prompt_toolkit.output import Output

from p2pludo.protocol.events import Choice
from p2pludo.protocol.views import TableView, View
from p2pludo.ui.pages import winning
from p2pludo.ui.words.language import _
from p2pludo.ui.words.text import printable


class TurnAlert:
    def __init__(self, output: Output, bell: bool) -> None:
        self._output = output
        self._bell = bell
        self._title = ""
        self._rung_for = 0

    def follow(self, view: View | None) -> None:
        choice = view.choice if isinstance(view, TableView) else None
        result = winning.own_result(view) if isinstance(view, TableView) else None
        news = _("Your turn, {name}!", name=choice.player) if choice else result
        title = f"{news} - p2pludo" if news else "p2pludo"
        if title != self._title:
            self._title = title
            self._output.set_title(printable(title))
            self._output.flush()
        if choice:
            self._ring(choice)

    def release(self) -> None:
        self._output.clear_title()
        self._output.flush()

    def _ring(self, choice: Choice) -> None:
        if self._bell and choice.number != self._rung_for:
            self._rung_for = choice.number
            self._output.bell()

"""Beside the final position: the places, the captures and each player's dice."""

from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.views import TableView
from p2pludo.rules.bag import FACES
from p2pludo.ui.drawing import marks
from p2pludo.ui.drawing.spans import BOLD, FAINT, PLAIN, Line, padded, paragraph
from p2pludo.ui.pages.tally import tallies
from p2pludo.ui.words.language import _

_WIDEST = 44


def ending(view: TableView, ledger: Ledger, width: int) -> list[Line]:
    rows, width = tallies(ledger), min(width, _WIDEST)
    winner = rows[0].seat
    taken_over = winner not in view.state.charter.seats
    name = _("The bot in {name}'s seat", name=winner.name) if taken_over else winner.name
    lines = paragraph(_("The game is over. {name} wins!", name=name), width, BOLD)
    if view.state.unwitnessed:
        lines += paragraph(_("The result is unwitnessed."), width, BOLD)

    took, lost = " " + _("captured"), " " + _("lost")
    named = max(width - len("1. (R) ") - len(took + lost), 4)
    lines += [[], [(FAINT, " " * (len("1. (R) ") + named) + took + lost)]]
    for row in rows:
        lines.append(
            [
                (BOLD, f"{row.place}. " if row.place else "-  "),
                marks.piece(row.seat.colour),
                (BOLD if row.place == 1 else PLAIN, " " + padded(row.seat.name, named)),
                (PLAIN, f"{row.captures:>{len(took)}}{row.losses:>{len(lost)}}"),
            ]
        )

    column = max((width - len("1. (R) ")) // len(FACES), 3)
    faces = "".join(f"{face:>{column}}" for face in FACES)
    lines += [[], [(FAINT, padded(_("dice"), len("1. (R)")) + faces)]]
    for row in rows:
        counts = "".join(f"{count:>{column}}" for count in row.dice)
        lines.append([(PLAIN, "   "), marks.piece(row.seat.colour), (PLAIN, counts)])
    return [*lines, []]

"""Beside the final position: the places, the captures and each player's dice."""

from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.views import TableView
from p2pludo.rules.bag import FACES
from p2pludo.ui.drawing import marks
from p2pludo.ui.drawing.spans import BOLD, FAINT, PLAIN, Line, padded, paragraph
from p2pludo.ui.pages import winning
from p2pludo.ui.pages.tally import tallies
from p2pludo.ui.pages.winning import Winners, wins
from p2pludo.ui.words.language import _

_WIDEST = 44


def ending(view: TableView, ledger: Ledger, width: int, winners: Winners = ()) -> list[Line]:
    rows, width = tallies(ledger), min(width, _WIDEST)
    name, *partner = winning.first_placed(view.state)
    headline = (
        _("The game is over. {name} and {partner} win!", name=name, partner=partner[0])
        if partner
        else _("The game is over. {name} wins!", name=name)
    )
    lines = paragraph(headline, width, BOLD)
    if view.state.unwitnessed:
        lines += paragraph(_("The result is unwitnessed."), width, BOLD)

    took, lost = " " + _("captured"), " " + _("lost")
    won, counts = " " + _("wins") if len(winners) > 1 else "", wins(winners)
    named = max(width - len("1. (R) ") - len(took + lost + won), 4)
    lines += [[], [(FAINT, " " * (len("1. (R) ") + named) + took + lost + won)]]
    for row in rows:
        lines.append(
            [
                (BOLD, f"{row.place}. " if row.place else "-  "),
                marks.piece(row.seat.colour),
                (BOLD if row.place == 1 else PLAIN, " " + padded(row.seat.name, named)),
                (PLAIN, f"{row.captures:>{len(took)}}{row.losses:>{len(lost)}}"),
                (BOLD, f"{counts[row.seat.name]:>{len(won)}}" if won else ""),
            ]
        )

    column = max((width - len("1. (R) ")) // len(FACES), 3)
    faces = "".join(f"{face:>{column}}" for face in FACES)
    lines += [[], [(FAINT, padded(_("dice"), len("1. (R)")) + faces)]]
    for row in rows:
        rolled = "".join(f"{count:>{column}}" for count in row.dice)
        lines.append([(PLAIN, "   "), marks.piece(row.seat.colour), (PLAIN, rolled)])
    return [*lines, []]

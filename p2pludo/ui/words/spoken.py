"""The position in sentences, for those who listen to the screen or have no room for a board."""

from p2pludo.protocol.views import TableView
from p2pludo.rules import YARD, Game
from p2pludo.ui.words import wording
from p2pludo.ui.words.language import _
from p2pludo.ui.words.text import listed


def position(view: TableView) -> list[str]:
    """All fields are in one colour's count, so that distances can be told from the numbers."""
    state, game = view.state, view.state.game
    own = [seat.colour for seat in view.seats if seat.key and seat.key == view.me]
    counting = game.turn if view.choice or not own else own[0]
    return [
        _(
            "Fields are counted from the start of {colour}, whose goal follows field {n}.",
            colour=wording.colour_name(counting),
            n=game.board.lap - 1,
        ),
        *(
            f"{state.seat_of(colour).name}, {wording.colour_name(colour)}: "
            f"{listed(_places(game, colour, counting))}."
            for colour in game.colours
        ),
    ]


def _places(game: Game, colour: int, counting: int) -> list[str]:
    board, pieces = game.board, game.pieces[colour] or ()
    places = [_("{n} in the yard", n=pieces.count(YARD))] if YARD in pieces else []
    for progress in pieces:
        if board.on_track(progress) and colour != counting:
            places.append(_("field {n}", n=board.field(colour - counting, progress)))
        elif progress != YARD:
            places.append(wording.field(board, progress))
    return places

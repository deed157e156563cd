"""The position in sentences, for those who listen to the screen or have no room for a board."""

from collections import Counter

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
            n=game.board.goal - 1,
        ),
        *_shelters(game),
        *(
            f"{state.seat_of(colour).name}, {wording.colour_name(colour)}: "
            f"{listed(_places(game, colour, counting))}."
            for colour in game.colours
        ),
        *(
            _("{names} are partners.", names=listed(seat.name for seat in seats))
            for seats in map(state.seats_of, game.sides)
            if len(seats) > 1
        ),
    ]


def _shelters(game: Game) -> list[str]:
    """They lie alike in every colour's count."""
    fields = [str(field) for field in range(game.board.lap) if game.board.is_shelter(field)]
    return [_("The shelters are the fields {fields}.", fields=listed(fields))] if fields else []


def _places(game: Game, colour: int, counting: int) -> list[str]:
    board, places = game.board, []
    for progress, count in Counter(game.pieces[colour]).items():
        if board.on_track(progress) and colour != counting:
            place = _("field {n}", n=board.field(colour - counting, progress))
        else:
            place = wording.field(board, progress)
        if progress == YARD:
            place = _("{n} in the yard", n=count)
        elif board.centre and progress == board.last:
            place = _("{n} in the centre", n=count)
        elif game.outlook(colour).is_barrier(progress):
            place = _("a barrier of {n} on {field}", n=count, field=place)
        elif count > 1:
            place = _("{n} on {field}", n=count, field=place)
        places.append(place)
    return places

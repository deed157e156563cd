"""The position in sentences, for a screen reader or a window too small for the board."""

from collections import Counter

from p2pludo.protocol.views import TableView
from p2pludo.rules import YARD, Game, Move
from p2pludo.rules.bag import FACES
from p2pludo.rules.choices import legal
from p2pludo.rules.moves import moved
from p2pludo.ui.text.characters import listed
from p2pludo.ui.text.field_numbers import FieldNumbers
from p2pludo.ui.text.language import _
from p2pludo.ui.text.listener import counting_colour
from p2pludo.ui.text.terms import colour_name


def position(view: TableView) -> list[str]:
    """Where every piece is. All fields count from one colour's start, so distances are plain."""
    state, game = view.state, view.state.game
    counting = counting_colour(view)
    return [
        _(
            "Fields are counted from the start of {colour}, whose goal follows field {n}.",
            colour=colour_name(counting),
            n=game.board.goal - 1,
        ),
        *_shelters(game),
        *(
            f"{state.seat_of(colour).name}, {colour_name(colour)}: "
            f"{listed(_places(game, colour, counting))}."
            for colour in game.colours
        ),
        *(
            _("{names} are partners.", names=listed(seat.name for seat in seats))
            for seats in map(state.seats_of, game.sides)
            if len(seats) > 1
        ),
    ]


def option(game: Game, move: Move, numbers: FieldNumbers) -> str:
    """Describe a move, with who could then capture the piece, and whom the piece could capture."""
    pieces = moved(game.pieces, game.turn, *move)
    if victim := game.victim(move):
        pieces = moved(pieces, *victim, YARD)
    after, parts = game._replace(pieces=pieces), [numbers.option(game, move)]
    if hunters := _hunters(after, move.target):
        parts.append(_("within reach of {colours}", colours=hunters))
    elif hunters := _hunters(game, move.source):
        parts.append(_("escapes {colours}", colours=hunters))
    prey = {c for (hunter, (c, _at)) in _captures(after, game.turn) if hunter == move.target}
    if prey:
        parts.append(_("can then reach {colours}", colours=listed(map(colour_name, sorted(prey)))))
    return ", ".join(parts)


def dangers(game: Game, numbers: FieldNumbers) -> list[str]:
    """A warning for each piece of the colour to move that one roll could capture."""
    return [
        _(
            "Your piece on {field} is within reach of {colours}.",
            field=numbers.place(game.board, game.turn, progress),
            colours=hunters,
        )
        for progress in dict.fromkeys(game.pieces[game.turn] or ())
        if (hunters := _hunters(game, progress))
    ]


def _hunters(game: Game, progress: int) -> str:
    return listed(
        colour_name(colour)
        for colour in game.colours
        if any(victim == (game.turn, progress) for _from, victim in _captures(game, colour))
    )


def _captures(game: Game, colour: int) -> list[tuple[int, tuple[int, int]]]:
    """Each capture that a colour could make with one roll: from where, and of which piece."""
    turn = game._replace(turn=colour)
    moves = (move for die in FACES for move in legal(*game.view_of(colour), die))
    return [(move.source, victim) for move in moves if (victim := turn.victim(move))]


def _shelters(game: Game) -> list[str]:
    """The sentence that lists the shelters.

    Their numbers are the same from every colour's start.
    """
    fields = [str(field) for field in range(game.board.lap) if game.board.is_shelter(field)]
    return [_("The shelters are the fields {fields}.", fields=listed(fields))] if fields else []


def _places(game: Game, colour: int, counting: int) -> list[str]:
    board, places = game.board, []
    for progress, count in Counter(game.pieces[colour]).items():
        place = FieldNumbers(counting).place(board, colour, progress)
        if progress == YARD:
            place = _("{n} in the yard", n=count)
        elif board.centre and progress == board.last:
            place = _("{n} in the centre", n=count)
        elif game.view_of(colour).is_barrier(progress):
            place = _("a barrier of {n} on {field}", n=count, field=place)
        elif count > 1:
            place = _("{n} on {field}", n=count, field=place)
        places.append(place)
    return places

"""The board as an SVG drawing. Its fields are `STEP` apart, and its centre is the origin."""

from collections.abc import Iterator, Mapping
from math import atan2, cos, degrees, radians, sin, sqrt
from xml.etree.ElementTree import Element

from p2pludo.protocol.log.state import State
from p2pludo.rules import YARD, Board, Game
from p2pludo.ui.drawing.layout import layout
from p2pludo.ui.drawing.marks import letter
from p2pludo.ui.drawing.spans import padded
from p2pludo.ui.text.language import _
from p2pludo.ui.web.markup import Xy, points, tag
from p2pludo.ui.web.positions import Lineup, Placing, places_of

# For each colour but red, which is round: the corners, the radius and the first corner's angle.
_POLYGONS = {1: (4, 4.7, 45), 2: (3, 5.2, -90), 3: (4, 4.8, 0), 4: (6, 4.3, 0), 5: (3, 5.2, 90)}

STEP = 10
_NAME = 11  # cells, which fit above a yard
_YARD_RADIUS = 13.5
_IN_YARD = ((-5, -5), (5, -5), (-5, 5), (5, 5))
_PIPS = {  # the faces that have each pip
    **{(9, 3): "23456", (3, 9): "23456", (3, 3): "456", (9, 9): "456"},
    **{(3, 6): "6", (9, 6): "6", (6, 6): "135"},
}


def shape(colour: int, classes: str) -> Element:
    """A colour's own shape, for those who cannot tell colours apart: field-sized, at the origin."""
    if colour not in _POLYGONS:
        return tag("circle", classes, r=3.9)
    corners, radius, first = _POLYGONS[colour]
    outline = (polar(radius, first + 360 * corner / corners) for corner in range(corners))
    return tag("polygon", classes, points=points(*outline))


def token(colour: int, classes: str = "", **attributes: object) -> Element:
    """A piece. One on the board has `classes`, and gets a shadow and a gloss; an icon is flat."""
    body, initial = shape(colour, "body"), tag("text", "letter", letter(colour), y=1.5)
    parts = [body, initial]
    if classes:
        parts = [shape(colour, "shadow"), body, shape(colour, "gloss"), initial]
    return tag("g", f"c{colour} {classes}".strip(), *parts, **attributes)


def icon(colour: int) -> Element:
    """A piece in a line of text."""
    return tag("svg", "icon", token(colour), viewBox="-5.5 -5.5 11 11", aria_hidden="true")


def die() -> Element:
    """A die with all its pips, of which `board.js` shows those of one face."""
    pips = (tag("circle", data_faces=faces, cx=x, cy=y, r=1.1) for (x, y), faces in _PIPS.items())
    face = tag("rect", x=0.5, y=0.5, width=11, height=11, rx=2.4)
    return tag("svg", "", face, *pips, id="die", viewBox="0 0 12 12", aria_hidden="true")


def polar(radius: float, degrees: float) -> Xy:
    return radius * cos(radians(degrees)), radius * sin(radians(degrees))


def drawing(state: State, lineup: Lineup, placing: Placing) -> Element:
    """The whole board, with each piece of `lineup` at its place."""
    board = state.game.board
    across, down = (77, 77) if board.centre else (67, 80) if board.colours > 4 else (58, 58)
    names = {colour: state.seat_of(colour).name for colour, _slot in lineup}
    rays = (polar(4.2 if corner % 2 else 8, 18 * corner) for corner in range(20))
    return tag(
        "svg",
        "squares" if board.centre else "rounds",
        _gloss(),
        *_track(board),
        *(_home(state.game, colour, names) for colour in range(board.colours)),
        tag("polyline", id="trail"),
        tag("polygon", points=points(*rays), id="burst", display="none"),
        tag("g", id="offers"),
        *_pieces(board, lineup, placing),
        tag("g", id="numbers"),
        id="board",
        viewBox=f"{-across} {-down} {2 * across} {2 * down}",
        role="img",
        aria_label=_("The board"),
    )


def geometry(board: Board, lineup: Lineup) -> dict[str, object]:
    """What `board.js` needs to know of the drawing."""
    return {
        "routes": [route(board, colour) for colour in range(board.colours)],
        "pieces": [{"colour": c, "yard": in_yard(board, c, slot)} for c, slot in lineup],
    }


def route(board: Board, colour: int) -> list[Xy]:
    """Where a piece of this colour stands, for each progress from 0."""
    found = layout(board)
    return [_scaled(board, found.point(board, colour, at)) for at in range(board.last + 1)]


def in_yard(board: Board, colour: int, slot: int) -> Xy:
    (x, y), (right, down) = _yard(board, colour), _IN_YARD[slot]
    spread = 2 if board.centre else 1
    return round(x + right * spread, 1), round(y + down * spread, 1)


def _gloss() -> Element:
    stops = [(0, "#fff", "0.55"), (0.45, "#fff", "0"), (0.6, "#000", "0"), (1, "#000", "0.3")]
    parts = (tag("stop", offset=str(at), stop_color=c, stop_opacity=o) for at, c, o in stops)
    return tag("radialGradient", "", *parts, id="gloss", cx="35%", cy="28%", r="80%")


def _pieces(board: Board, lineup: Lineup, placing: Placing) -> Iterator[Element]:
    """The pieces as `board.js` sets them out, for a reader whose scripts are off."""
    places = [
        None if at is None else in_yard(board, c, slot) if at == YARD else route(board, c)[at]
        for (c, slot), at in zip(lineup, placing, strict=True)
    ]
    for index, ((colour, _slot), place) in enumerate(zip(lineup, places, strict=True)):
        if place is None:
            yield token(colour, "piece", display="none")
        elif (crowd := places.count(place)) == 1:
            yield token(colour, "piece", transform=_moved(place))
        else:
            right, down = polar(2.4, 135 + 360 * places[:index].count(place) / crowd)
            aside = _moved((place[0] + right, place[1] + down))
            yield token(colour, "piece", transform=f"{aside} scale(0.72)")
    crowds = {place: places.count(place) for place in places if place and places.count(place) > 1}
    counts = (
        _badge("count", (x + 4, y - 4), 2.6, f"\N{MULTIPLICATION SIGN}{n}")
        for (x, y), n in crowds.items()
    )
    yield tag("g", "", *counts, id="counts")


def _badge(classes: str, place: Xy, radius: float, text: str, **attributes: object) -> Element:
    parts = tag("circle", r=radius), tag("text", "", text)
    return tag("g", classes, *parts, transform=_moved(place), **attributes)


def _track(board: Board) -> Iterator[Element]:
    places = [_scaled(board, point) for point in layout(board).track]
    if not board.centre:
        yield tag("polygon", "way", points=points(*places))
    for number, place in enumerate(places):
        colour, past_start = divmod(number, board.spacing)
        is_star = past_start in board.shelters
        classes = ("star" * is_star) if past_start else f"own c{colour}"
        field = _field(board, place, classes, id=f"field-{number}")
        if is_star:
            rays = (polar(1.5 if corner % 2 else 3.6, 36 * corner - 90) for corner in range(10))
            field.append(tag("polygon", "sign", points=points(*rays)))
        elif not past_start:
            field.append(_arrow(place, places[number + 1]))
        yield field


def _arrow(start: Xy, following: Xy) -> Element:
    angle = round(degrees(atan2(following[1] - start[1], following[0] - start[0])))
    return tag("path", "sign", d="M-2,-2.2 L2.6,0 L-2,2.2 L-0.8,0 Z", transform=f"rotate({angle})")


def _home(game: Game, colour: int, names: Mapping[int, str]) -> Element:
    """A colour's yard, and the fields that are its own."""
    board = game.board
    x, y = _yard(board, colour)
    parts = [
        tag("rect", "yard", x=x - 27, y=y - 27, width=54, height=54, rx=5)
        if board.centre
        else tag("circle", "yard", cx=x, cy=y, r=_YARD_RADIUS)
    ]
    for at, place in list(enumerate(route(board, colour)))[board.goal :]:
        is_centre = board.centre and at == board.last
        field = _wedge(place) if is_centre else _field(board, place, "own")
        field.set("id", f"goal-{colour}-{board.letter(at)}")
        if not is_centre:  # the sentences about moves name a goal field by its letter
            field.append(tag("text", "imprint", board.letter(at), y=1.4))
        parts.append(field)
    if colour not in names:
        return tag("g", f"c{colour} unused", *parts)
    for slot in range(game.rules.pieces):
        nest = tag("g", "", shape(colour, "nest"), transform=_moved(in_yard(board, colour, slot)))
        parts.append(nest)
    name = padded(names[colour], _NAME).rstrip()
    away = 20.5 if board.centre else _YARD_RADIUS + 3.5
    parts.append(tag("text", "name", name, x=x, y=y + (away if y > 0 else -away) + 1.5))
    rank = places_of(game).get(colour, 0)
    shown = {"data_colour": colour, "display": "inline" if rank else "none"}
    return tag("g", f"c{colour}", *parts, _badge("medal", (x, y), 5.5, f"{rank}.", **shown))


def _field(board: Board, place: Xy, classes: str, **attributes: object) -> Element:
    ground = (
        tag("rect", "ground", x=-STEP / 2, y=-STEP / 2, width=STEP, height=STEP)
        if board.centre
        else tag("circle", "ground", r=4.3)
    )
    return tag("g", classes, ground, transform=_moved(place), **attributes)


def _wedge(place: Xy) -> Element:
    """A colour's quarter of the English board's centre, around the place where its pieces stand."""
    x, y = place
    corners = (-x, -y), (x / 2 - 1.5 * y, y / 2 + 1.5 * x), (x / 2 + 1.5 * y, y / 2 - 1.5 * x)
    ground = tag("polygon", "ground", points=points(*corners))
    return tag("g", "own", ground, transform=_moved(place))


def _yard(board: Board, colour: int) -> Xy:
    x, y = layout(board).yards[colour]
    outward = 1.21 if board.colours > 4 else 1  # the star's wedges are narrow near the centre
    return _scaled(board, (x * outward, y * outward))


def _scaled(board: Board, point: Xy) -> Xy:
    across = STEP if board.centre else STEP / 2
    down = STEP * sqrt(3) / 2 if board.colours > 4 else STEP
    return round(point[0] * across, 1), round(point[1] * down, 1)


def _moved(place: Xy) -> str:
    return f"translate({points(place)})"

"""The pieces. Each colour has a shape and a letter too, for those who cannot tell colours apart."""

from math import cos, radians, sin
from xml.etree.ElementTree import Element

from p2pludo.ui.drawing.marks import letter
from p2pludo.ui.web.markup import Xy, points, tag

# For each colour but red, which is round: the corners, the radius and the first corner's angle.
_POLYGONS = {1: (4, 4.7, 45), 2: (3, 5.2, -90), 3: (4, 4.8, 0), 4: (6, 4.3, 0), 5: (3, 5.2, 90)}


def shape(colour: int, classes: str) -> Element:
    """About the origin, and as large as a field."""
    if colour not in _POLYGONS:
        return tag("circle", classes, r=3.9)
    corners, radius, first = _POLYGONS[colour]
    outline = (polar(radius, first + 360 * corner / corners) for corner in range(corners))
    return tag("polygon", classes, points=points(*outline))


def token(colour: int, classes: str = "", **attributes: object) -> Element:
    parts = shape(colour, "body"), tag("text", "letter", letter(colour), y=1.5)
    return tag("g", f"c{colour} {classes}".strip(), *parts, **attributes)


def icon(colour: int) -> Element:
    """A piece in a line of text."""
    return tag("svg", "icon", token(colour), viewBox="-5.5 -5.5 11 11", aria_hidden="true")


def polar(radius: float, degrees: float) -> Xy:
    return radius * cos(radians(degrees)), radius * sin(radians(degrees))

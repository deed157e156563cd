"""A link as a QR code, in terminal cells."""

from functools import lru_cache
from itertools import zip_longest

from p2pludo.ui.drawing.spans import Line
from p2pludo.ui.text.characters import draws_in_ascii

# The colours are fixed, so that the code is dark on light in any terminal. The light squares are
# the ones drawn, which is right for a dark terminal even without colours.
_LIGHT_ON_DARK = "#ffffff bg:#000000"
# The character for a cell, by whether its upper and its lower square are dark.
_HALVES = {(False, False): "█", (False, True): "▀", (True, False): "▄", (True, True): " "}


def qr_code(link: str) -> list[Line]:
    """The code's lines. A cell holds two squares; in ASCII, a square takes two cells instead."""
    rows = _dark_squares(link)
    if draws_in_ascii():
        return [[(_LIGHT_ON_DARK + " reverse" * (not dark), "  ") for dark in row] for row in rows]
    pairs = zip_longest(rows[::2], rows[1::2], fillvalue=rows[0])  # the first row is all border
    return [
        [(_LIGHT_ON_DARK, "".join(map(_HALVES.__getitem__, zip(*pair, strict=True))))]
        for pair in pairs
    ]


@lru_cache(maxsize=1)
def _dark_squares(link: str) -> list[list[bool]]:
    import qrcode  # slow to import, and few games need it

    code = qrcode.QRCode(error_correction=qrcode.ERROR_CORRECT_L)
    code.add_data(link)
    return [list(map(bool, row)) for row in code.get_matrix()]

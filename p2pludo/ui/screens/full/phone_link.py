"""The QR code for phones, with the link and the lobby beside it."""

from itertools import zip_longest

from p2pludo.protocol.events import LobbyView
from p2pludo.session.session import PhoneLink
from p2pludo.ui.drawing.qr_code import qr_code
from p2pludo.ui.drawing.spans import BOLD, FAINT, PLAIN, Line, fitted, length, paragraph
from p2pludo.ui.reports import overview
from p2pludo.ui.screens.full.feed import talk
from p2pludo.ui.screens.full.lobby import seat_lines
from p2pludo.ui.screens.full.scene import Scene
from p2pludo.ui.text import invite
from p2pludo.ui.text.language import _

_LEAST_BESIDE = 20  # columns


def phone_link(scene: Scene, link: PhoneLink, width: int, height: int) -> list[Line]:
    code = qr_code(link.url)
    room = width - length(code[0]) - 1
    if room < _LEAST_BESIDE or len(code) > height:
        small = paragraph(_("For the QR code, make the window larger."), width, BOLD)
        return [*small, *_beside(scene, link, width, height - len(small))]
    blank, gap = [(PLAIN, " " * length(code[0]))], (PLAIN, " ")
    rows = zip_longest(code, _beside(scene, link, room, height))
    return [[*(left or blank), gap, *(right or [])] for left, right in rows]


def _beside(scene: Scene, link: PhoneLink, width: int, height: int) -> list[Line]:
    lines = [line for text in invite.for_phones(link) for line in paragraph(text, width)]
    if isinstance(view := scene.view, LobbyView):
        lines += [[], *seat_lines(scene, view, width), *talk(scene, width, height)[-3:]]
        advice = overview.advice_for_phones(view, bool(scene.invitation))
        lines += [[], *(line for text in advice for line in paragraph(text, width, FAINT))]
    return [fitted(line, width) for line in lines[:height]]

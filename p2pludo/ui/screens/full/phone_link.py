"""The QR code for phones, with the link and the lobby beside it."""

from itertools import zip_longest

from p2pludo.protocol.events import LobbyView
from p2pludo.session.session import PhoneLink
from p2pludo.ui.drawing.qr_code import qr_code
from p2pludo.ui.drawing.spans import FAINT, PLAIN, Line, fitted, length, paragraphs
from p2pludo.ui.reports import overview
from p2pludo.ui.screens.full.feed import talk
from p2pludo.ui.screens.full.lobby import seat_lines
from p2pludo.ui.screens.full.scene import Scene
from p2pludo.ui.text import invite
from p2pludo.ui.text.language import _

_LEAST_BESIDE = 20  # columns for the text beside the code; with fewer, the code is left out


def phone_link(scene: Scene, link: PhoneLink, width: int, height: int) -> list[Line]:
    """The link has a line of its own below the code, so that it can be clicked or copied."""
    code = qr_code(link.url)
    links = paragraphs([link.url, *link.others], width)
    room = width - length(code[0]) - 1
    if room < _LEAST_BESIDE or len(code) >= height:
        small = _("For the QR code, make the window larger.")
        head = paragraphs([small, *invite.for_phones(link, has_code=False)], width)
        return [*head, *links, *_lobby(scene, width)]
    beside = [*paragraphs(invite.for_phones(link, has_code=True), room), *_lobby(scene, room)]
    rows = zip_longest(code, beside[: len(code)])
    return [*([*left, (PLAIN, " "), *(right or [])] for left, right in rows), *links]


def _lobby(scene: Scene, width: int) -> list[Line]:
    if not isinstance(view := scene.view, LobbyView):
        return []
    advice = paragraphs(overview.advice_for_phones(view, bool(scene.invitation)), width, FAINT)
    lines = [
        [],
        *seat_lines(scene, view, width, is_brief=True),
        *talk(scene, width, 3)[-3:],
        [],
        *advice,
    ]
    return [fitted(line, width) for line in lines]

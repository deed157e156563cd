"""The phones' page, in the current language. It is empty until `phone.js` connects."""

from html import escape

from p2pludo.protocol.wire.charter import MAX_NAME
from p2pludo.protocol.wire.claims import MAX_CHAT
from p2pludo.rules import COLOURS
from p2pludo.ui.text.language import _, in_use, pgettext
from p2pludo.ui.web import board
from p2pludo.ui.web.inline import Inlined
from p2pludo.ui.web.markup import written

_FILES = Inlined.of(__package__, "phone", "effects", "connection")


def html() -> str:
    words = {
        "no_script": _("This page needs JavaScript."),
        "offline": _(
            "No connection to the laptop. Trying again... For a new table, scan its code."
        ),
        "your_name": _("Your name:"),
        "join": _("Take a seat"),
        "players": _("Players"),
        "colours": _("Free colours"),
        "hint": pgettext("button", "Hint"),
        "sound": _("Sound"),
        "chat": _("Chat"),
        "send": _("Send"),
        "news": _("What has happened"),
        "position": _("Where the pieces are"),
        "rules": _("The rules"),
        "time_left": _("Time left"),
        "place": _("place"),
        "name": _("name"),
        "captured": _("captured"),
        "lost": _("lost"),
        "wins": _("wins"),
    }
    return _FILES.filled(
        **{key: escape(text) for key, text in words.items()},
        language=in_use(),
        longest_name=str(MAX_NAME),
        longest_chat=str(MAX_CHAT),
        die=written(board.die()),
        icons=written(*map(board.icon, range(len(COLOURS)))),
    )


def headers(host: str) -> dict[str, str]:
    """The page's HTTP headers. `host` is the address and port at which the browser reached it."""
    # Older Safaris leave WebSockets out of 'self', so the policy names the host. It has no way to
    # name an IPv6 address, so there it allows any WebSocket.
    own = f"connect-src ws://{host}" if "[" not in host else "connect-src 'self' ws:"
    return {
        "Content-Security-Policy": f"{_FILES.policy}; {own}; frame-ancestors 'none'",
        "Referrer-Policy": "no-referrer",  # the address holds the secret
        "Cache-Control": "no-store",
        "X-Content-Type-Options": "nosniff",
    }

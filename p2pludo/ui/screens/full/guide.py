"""What the full screen adds to `help`: its keys, and the signs on its board."""

from p2pludo.ui.text.language import _


def lines() -> list[str]:
    meanings = {
        _("Tab, arrows"): _("show each move on the board; Enter plays it"),
        _("A click"): _("on a piece or a listed move plays it"),
        "Tab": _("complete a command or a name"),
        _("Ctrl-P, Ctrl-N"): _("earlier and later lines"),
        "Esc": _("close this page, or clear the line"),
        _("Ctrl-C, Ctrl-D"): _("leave; you can resume later"),
        "": "",
        "(R)": _("a piece, here a red one"),
        "[1]": _("a piece that can move, with its move's number"),
        "»1« • • »+«": _("the selected move, and where it lands"),
        "×B×": _("the piece that it would capture"),  # noqa: RUF001
        "• • {R}": _("the last move"),
        "×R) ×": _("where the last capture was"),  # noqa: RUF001
        "◉ ►": _("a start field, and the way round"),
        "a b c d": _("a goal, or the lane to the centre"),
        "R=R  RRR  R+3": _("two, three or four pieces on one field"),
        "★  ★R★  R★B": _("a shelter, with nobody, one or two in it"),
        "1=R  1/2": _("one of two can move; a piece that has two moves"),
    }
    return [f"{sign:<23}{meaning}" for sign, meaning in meanings.items()]

"""The parts of the page around the board: its controls, the chart, and the tables."""

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element

from p2pludo.analysis.luck import Analysis, Highlight
from p2pludo.analysis.places import Tally, tallies
from p2pludo.protocol.log.chronicle import Chronicle
from p2pludo.protocol.log.state import State
from p2pludo.rules import Game
from p2pludo.rules.bag import FACES
from p2pludo.ui.reports import luck
from p2pludo.ui.screens.playback import SPEEDS
from p2pludo.ui.text import hints, rulebook, terms, wording
from p2pludo.ui.text.characters import listed
from p2pludo.ui.text.language import _, pgettext
from p2pludo.ui.web.board import icon
from p2pludo.ui.web.markup import points, tag

_SAMPLES = 400  # points along a curve, at most


def controls(last: int) -> list[Element]:
    def button(name: str, label: str, outline: str) -> Element:
        sign = tag("svg", "", tag("path", d=outline), viewBox="0 0 10 10", aria_hidden="true")
        return tag("button", "", sign, id=name, title=label, aria_label=label)

    speeds = (tag("option", "", f"{speed:g}×", value=f"{speed:g}") for speed in SPEEDS)  # noqa: RUF001
    return [
        tag("input", id="slider", type="range", min=0, max=last, aria_label=_("Position")),
        tag(
            "div",
            "buttons",
            button("first", _("To the start"), "M1,1h1.5v8h-1.5z M9,1v8l-6,-4z"),
            button("back", _("One back"), "M7.5,1v8l-6,-4z"),
            tag("button", "", pgettext("replay", "Play"), id="play"),
            button("forward", _("One forward"), "M2.5,1v8l6,-4z"),
            button("last", _("To the end"), "M9,1h-1.5v8h1.5z M1,1v8l6,-4z"),
            tag("select", "", *speeds, id="speed", title=_("Speed"), aria_label=_("Speed")),
        ),
    ]


def keys() -> Element:
    offers = (_("Space: play"), _("◄ ►: one"), _("▲ ▼: turn"), _("c C: capture"), _("+ -: speed"))
    hints = (tag("span", "", hint + " ") for hint in (*offers, _("A number and Enter jumps.")))
    return tag("p", "keys faint", *hints)


def chart(state: State, analysis: Analysis, percentages: Sequence[Sequence[int]]) -> list[Element]:
    """The chart of winning chances: a strip for each side, so colours need not be told apart."""
    rows = []
    for account, curve in zip(analysis.accounts, percentages, strict=True):
        last = max(len(curve) - 1, 1)
        steps = [*range(0, last, last // _SAMPLES + 1), len(curve) - 1]
        outline = points((0, 100), *((step, 100 - curve[step]) for step in steps), (last, 100))
        strip = tag(
            "svg",
            f"strip c{account.side}",
            tag("polygon", "area", points=outline),
            tag("line", "cursor", x1=0, x2=0, y1=0, y2=100, transform=f"translate({last})"),
            viewBox=f"0 0 {last} 100",
            preserveAspectRatio="none",
            aria_hidden="true",
        )
        names = listed(seat.name for seat in state.seats_of(account.side))
        label = tag("span", "side", icon(account.side), tag("bdi", "", names))
        rows += [label, strip, tag("span", "chance", f"{curve[-1]}%")]
    return [tag("h2", "", _("Chance of winning")), tag("div", "chart", *rows)]


def turning_points(ledger: Chronicle, analysis: Analysis) -> list[Element]:
    in_order = sorted(analysis.turning_points, key=lambda found: found.roll.step)
    items = [_moment(each, luck.turning_point(each, ledger.state), _why(each)) for each in in_order]
    return [tag("h2", "", _("Turning points")), tag("ul", "moments", *items)] if items else []


def mistakes(analysis: Analysis) -> list[Element]:
    items = [_moment(found, luck.mistake(found)) for found in analysis.worst_moves]
    return [tag("h2", "", _("Mistakes")), tag("ul", "moments", *items)] if items else []


def result(ledger: Chronicle) -> list[Element]:
    rows = (
        (
            f"{row.place}." if row.place else "",
            _player(ledger.positions[0].state.game, row),
            str(row.captures),
            str(row.losses),
        )
        for row in tallies(ledger)
    )
    table = _table("places", [_("place"), _("name"), _("captured"), _("lost")], rows)
    return [tag("h2", "", _("Result") if ledger.finished else _("So far")), table]


def dice(ledger: Chronicle, analysis: Analysis) -> list[Element]:
    rows = tallies(ledger)
    most = max(1, *(count for row in rows for count in row.dice))
    cells = (
        [_named(row), *(_bar(row.seat.colour, count, most) for count in row.dice)] for row in rows
    )
    return [
        tag("h2", "", _("The dice")),
        _table("dice", [_("name"), *map(str, FACES)], cells),
        tag("p", "faint", luck.dice_verdict(analysis.accounts, ledger.state)),
    ]


def footer(ledger: Chronicle) -> list[Element]:
    state = ledger.state
    rules = _("Rules: {title}", title=rulebook.title(state.game.rules))
    proof = _(
        "This page is no proof: anyone could have changed it. The proof is the game's signed log, "
        "which each player has. To check it:"
    )
    return [
        tag("p", "", " ".join([f"{rules}.", *rulebook.differences(state.game.rules)])),
        tag("p", "", proof + " ", tag("code", "", f"p2pludo verify {state.id.hex()[:8]}")),
    ]


def _why(found: Highlight) -> str:
    """Why a roll mattered. Empty for a capture, since the turning point's own text names that."""
    roll = found.roll
    if roll.move is None:
        return "; ".join(wording.reasons(roll.game, roll.die))
    rolled = roll.game.roll(roll.die)
    return "" if rolled.victim(roll.move) else hints.reason_for(rolled, roll.move)


def _moment(found: Highlight, text: str, why: str = "") -> Element:
    """A list item whose button jumps to the roll, at the position that `analyze` names."""
    step = found.roll.step
    told = tag("span", "", text, *([tag("small", "faint", why)] if why else []))
    parts = icon(found.roll.game.turn), told, tag("span", "faint", str(step))
    return tag("li", "", tag("button", "", *parts, data_position=step))


def _player(opening: Game, row: Tally) -> Element:
    """A player's icons and name, with their colours spelled out, since captions name colours."""
    colours = [colour for colour in opening.colours if opening.seat(colour) == row.seat.colour]
    about = [*map(terms.colour_name, colours), *([terms.bot_of(row.seat.bot)] * bool(row.seat.bot))]
    name, note = tag("bdi", "", row.seat.name), tag("span", "faint", " " + ", ".join(about))
    return tag("span", "", *map(icon, colours), name, note)


def _named(row: Tally) -> Element:
    return tag("span", "side", icon(row.seat.colour), tag("bdi", "", row.seat.name))


def _bar(colour: int, count: int, most: int) -> Element:
    bar = tag("rect", "area", y=most - count, width=1, height=count)
    scale = {"viewBox": f"0 0 1 {most}", "preserveAspectRatio": "none", "aria_hidden": "true"}
    return tag("span", "", tag("svg", f"bar c{colour}", bar, **scale), str(count))


def _table(name: str, titles: list[str], rows: Iterable[Sequence[Element | str]]) -> Element:
    head = tag("tr", "", *(tag("th", "faint", title) for title in titles))
    body = (tag("tr", "", *(tag("td", "", cell) for cell in row)) for row in rows)
    return tag("table", "", head, *body, id=name)

"""The report of `standings`: the table, and what it leaves out or cannot tell."""

from collections.abc import Mapping, Sequence

from p2pludo.analysis.standings import Omission, Standing
from p2pludo.protocol.wire.crypto import fingerprint
from p2pludo.ui.drawing.spans import padded, width
from p2pludo.ui.text.language import _, ngettext

_MOST_NAMED = 10  # of the games left out for one reason; invalid logs have no such limit


def table(rows: Sequence[Standing], games: int) -> list[str]:
    if not rows:
        return [_("There is no game that counts yet.")]
    titles, longest = (_("rating"), _("games"), _("wins")), max(width(row.name) for row in rows)

    def line(place: str, name: str, *cells: object) -> str:
        columns = (f"{cell:>{len(title) + 2}}" for cell, title in zip(cells, titles, strict=True))
        return f"{place:>4} {padded(name, longest)}{''.join(columns)}"

    return [
        ngettext("The standings after one game:", "The standings after {n} games:", games),
        line("", "", *titles),
        *(
            line(f"{n}.", row.name, row.rating, row.games, row.wins)
            for n, row in enumerate(rows, 1)
        ),
    ]


def key_warnings(rows: Sequence[Standing]) -> list[str]:
    return [
        _(
            "{name} comes with {n} keys ({keys}): several keyboards, or several people. "
            "They count as one.",
            name=row.name,
            n=len(row.keys),
            keys=", ".join(fingerprint(bytes.fromhex(key)) for key in row.keys),
        )
        for row in rows
        if len(row.keys) > 1
    ]


def omissions(left_out: Mapping[Omission, Sequence[str]]) -> list[str]:
    reasons = {
        Omission.INVALID: _("Left out as invalid:"),
        Omission.UNFINISHED: _("Left out as unfinished:"),
        Omission.UNWITNESSED: _("Left out as unwitnessed:"),
        Omission.PRACTICE: _("Left out as practice:"),
        Omission.WON_WITH_UNDO: _("Left out as won against bots with undo:"),
        Omission.CONTRADICTED: _("Left out because its logs have different results:"),
    }
    lines = []
    for why, heading in reasons.items():
        if not (games := sorted(left_out.get(why, ()))):
            continue
        named = games if why == Omission.INVALID else games[:_MOST_NAMED]
        lines += [heading, *(f"  {game}" for game in named)]
        if unnamed := len(games) - len(named):
            lines.append("  " + _("and {n} more", n=unnamed))
    return lines

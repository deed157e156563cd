"""The tables that `join` found on this network."""

from collections.abc import Sequence

from p2pludo.net.mdns import NearbyTable
from p2pludo.rules import Problem
from p2pludo.ui.words import invite
from p2pludo.ui.words.language import _


def lines(tables: Sequence[NearbyTable]) -> list[str]:
    return [
        _("Tables on this network:"),
        *(
            f"{number:>3}  {invite.join_line(table.address, None)}  "
            + (_("(open)") if table.is_open else _("(asks for a code)"))
            for number, table in enumerate(tables, 1)
        ),
    ]


def record(tables: Sequence[NearbyTable]) -> dict[str, object]:
    """For `--ui json`."""
    listed = [{"address": str(table.address), "open": table.is_open} for table in tables]
    return {"event": "tables", "tables": listed}


def pick(tables: Sequence[NearbyTable], answer: str) -> NearbyTable:
    by_number = {str(number): table for number, table in enumerate(tables, 1)}
    if answer.strip() not in by_number:
        raise Problem("Choose a table by its number, from 1 to {most}.", most=len(tables))
    return by_number[answer.strip()]

"""For `verify`: the stalls in an older log, and the cheats that protocol version 1 cannot rule out.

A stall is a player dropping out of a roll while its die is being drawn.
"""

from collections import Counter

from p2pludo.analysis import stalls
from p2pludo.analysis.stalls import Stall
from p2pludo.protocol.legacy import doubts
from p2pludo.protocol.legacy.ledger import OlderLedger
from p2pludo.protocol.log.chronicle import Chronicle
from p2pludo.protocol.log.state import State
from p2pludo.ui.text.characters import listed
from p2pludo.ui.text.language import _


def suspects(ledger: Chronicle, found: list[Stall]) -> tuple[str, ...]:
    """The players whose stalls, or passes without a timer, might be cheating."""
    passes = Counter(doubts.untimed_passes(ledger) if isinstance(ledger, OlderLedger) else ())
    frequent = (name for name, count in passes.items() if count >= stalls.OFTEN)
    return tuple(dict.fromkeys([*map(ledger.state.name, stalls.suspects(found)), *frequent]))


def lines(ledger: Chronicle, found: list[Stall]) -> list[str]:
    state, report = ledger.state, []
    for key in state.charter.keys:
        if own := [stall for stall in found if key in stall.players]:
            report.append(_("Stalls of {name}: {n}.", name=state.name(key), n=len(own)))
            report += ("  " + _line(stall) for stall in own)
    if isinstance(ledger, OlderLedger) and state.charter.version == 1:
        report += _doubts(ledger, found)
    return report


def _line(stall: Stall) -> str:
    values = {"n": stall.number, "name": stall.seat.name}
    what = {
        "forfeited": _("Roll {n}, their own, was forfeited.", n=stall.number),
        "held": _("Roll {n}, of {name}, was held.", **values),
        "spoiled": _("Roll {n}, of {name}, was lost.", **values),
        "reduced": _("Roll {n}, of {name}, went on without them.", **values),
        "redrawn": _("Roll {n}, of {name}, was drawn again.", **values),
    }[stall.outcome]
    parts = [what, _dice(stall.would_have_been, stall.instead)]
    if stall.helped:
        parts.append(_("That helped {name}: +{n}% to win.", name=stall.helped, n=stall.points))
    return " ".join(parts)


def _dice(would_have_been: int | None, instead: int | None) -> str:
    if would_have_been is None:
        return _("The log does not show the die that would have been.")
    if instead is None:
        return _("The die would have been a {die}.", die=would_have_been)
    if instead == would_have_been:
        return _("It is a {die} either way.", die=instead)
    return _(
        "The die would have been a {die}, and is a {other}.", die=would_have_been, other=instead
    )


def _doubts(ledger: OlderLedger, found: list[Stall]) -> list[str]:
    state = ledger.state
    said = [
        _(
            "Version 1 cannot rule out that {names} picked between two dice in roll {n}.",
            names=_pickers(state, stall),
            n=stall.number,
        )
        for stall in found
        if stall.outcome == "reduced"
    ]
    said += (
        _(
            "Version 1 cannot rule out that {name} passed at will. Passes with no timer: {n}.",
            name=name,
            n=count,
        )
        for name, count in Counter(doubts.untimed_passes(ledger)).items()
    )
    said += (
        _(
            "Position {n} rests on a leave that {names} signed at a point outside this log. "
            "Version 1 cannot rule out that the real game went another way.",
            n=step,
            names=listed(map(state.name, authors)),
        )
        for step, authors in doubts.stray_leaves(ledger)
    )
    return said


def _pickers(state: State, stall: Stall) -> str:
    """Who could have picked between two dice: those who dropped out, and a human roller."""
    roller = [stall.seat.name] if stall.seat.key else []
    return listed([*map(state.name, stall.players), *roller])

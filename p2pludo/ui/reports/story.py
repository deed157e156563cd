"""A game in a few sentences, for people who were not there."""

from collections.abc import Collection
from pathlib import Path

from p2pludo.analysis.luck import Analysis, Highlight, mistakes, turning_points, weigh
from p2pludo.analysis.places import tallies
from p2pludo.protocol.events import Seated
from p2pludo.protocol.log.chronicle import Chronicle
from p2pludo.protocol.log.state import State
from p2pludo.protocol.wire.crypto import Key
from p2pludo.rules import Game
from p2pludo.ui.reports import luck, winning
from p2pludo.ui.text.characters import listed
from p2pludo.ui.text.language import _, ngettext


def summary(ledger: Chronicle, analysis: Analysis) -> list[str]:
    """The game in a few lines for a chat. They have no columns, which a chat would lose."""
    state, rows = ledger.state, tallies(ledger)
    places = (f"{n}. {listed(names)}" for n, names in enumerate(state.homecomers, 1))
    lines = [
        " ".join(["p2pludo:", headline(ledger), *caveats(ledger)]),
        *([", ".join(places)] if len(state.homecomers) > 2 else []),
        luck.answer(analysis, state),
        *(_turning_point(found, state) for found in analysis.turning_points[:1]),
    ]
    counts = [
        _(
            "Rolls: {rolls}. Captures: {captures}.",
            rolls=len(analysis.steps),
            captures=sum(row.captures for row in rows),
        )
    ]
    if most := max(row.captures for row in rows):
        names = listed(row.seat.name for row in rows if row.captures == most)
        counts.append(_("Most by {names}: {n}.", names=names, n=most))
    return [*lines, " ".join(counts)]


def headline(ledger: Chronicle) -> str:
    state = ledger.state
    everyone = [seat.name for seat in state.charter.seats]
    if not (ledger.finished and state.homecomers):
        return _("An unfinished game of {names}.", names=listed(everyone))
    winners = winning.first_placed(state)
    return ngettext(
        "{winners} wins against {others}!",
        "{winners} win against {others}!",
        len(winners),
        winners=listed(winners),
        others=listed(name for name in everyone if name not in state.homecomers[0]),
    )


def key_moments(
    ledger: Chronicle, me: Key | None, left_to_auto: Collection[Game] = ()
) -> list[str]:
    """The turning point, and the worst move of the people at this keyboard.

    `left_to_auto` has the positions in which the `auto` bot chose. Nobody is blamed for those.
    """
    state, highlights = ledger.state, weigh(ledger.course())
    names = state.names([me] if me else [])
    own = [
        found
        for found in mistakes(highlights)
        if found.roll.player in names and found.roll.game.roll(found.roll.die) not in left_to_auto
    ]
    return [
        *(_turning_point(found, state) for found in turning_points(highlights)[:1]),
        *(
            _(
                "Your worst move, at position {n}: {what}",
                n=found.roll.step,
                what=luck.mistake(found),
            )
            for found in own[:1]
        ),
    ]


def _turning_point(found: Highlight, state: State) -> str:
    return _("The turning point: {what}.", what=luck.turning_point(found, state))


def offers() -> list[str]:
    return [_("To learn more: analyze."), _("To show others: page or summary.")]


def exports(ledger: Chronicle) -> list[str]:
    """The `export` commands that show the game to others, for when the prompt has closed."""
    command = f"  p2pludo export {ledger.state.id.hex()[:8]} --format"
    return [
        _("To show the game to others, as a web page or in a chat:"),
        f"{command} html",
        f"{command} summary",
    ]


def page_is_in(path: Path) -> str:
    return _("To open in a browser, or to send to anyone: {path}", path=path)


def practice(state: State) -> list[str]:
    return [_("This is practice, and counts in no record.")] if state.charter.is_practice else []


def caveats(ledger: Chronicle) -> list[str]:
    """What made the game unusual, such as a latecomer or a cheat, to be said beside its result."""
    state = ledger.state
    cheats = listed(state.names(state.cheats))
    gone = listed(
        seat.name
        for seat in (*state.charter.seats, *state.former_seats)
        if state.game.side(seat.colour) in state.game.retired
        or seat.name in state.replaced
        or seat in state.former_seats
    )
    late = listed(new.player for _step, new in ledger.happenings(Seated) if not new.is_back)
    return [
        *practice(state),
        *([_("Came late: {names}.", names=late)] if late else []),
        *luck.take_backs(ledger),
        *([_("Left before the end: {names}.", names=gone)] if gone else []),
        *([_("The result is unwitnessed.")] if state.unwitnessed else []),
        *([_("Caught cheating: {names}.", names=cheats)] if cheats else []),
    ]

"""Positions as the pages' scripts are given them, in as few bytes as will do."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from p2pludo.analysis.luck import Analysis
from p2pludo.bots.evaluation import CERTAIN
from p2pludo.protocol.events import Moved, Rolled, Undone
from p2pludo.protocol.log.chronicle import Chronicle, Position
from p2pludo.rules import Game
from p2pludo.ui.reports import story
from p2pludo.ui.screens.playback import Playback
from p2pludo.ui.text import wording
from p2pludo.ui.text.characters import harmless
from p2pludo.ui.text.landmarks import Landmarks
from p2pludo.ui.text.language import _
from p2pludo.ui.text.listener import READER

Lineup = list[tuple[int, int]]
"""Each piece's colour, and its slot in the yard. The page knows a piece by its index in this."""

Placing = list[int | None]
"""The progress of each piece of the lineup. None for one that has been taken off the board."""

_ONLOOKER = READER._replace(moves=Landmarks(), has_say=False)


class Caption(NamedTuple):
    colour: int  # of whoever acted
    die: int  # 0 for none
    text: str


def lineup_of(opening: Game) -> Lineup:
    return [(colour, slot) for colour in opening.colours for slot in range(opening.rules.pieces)]


def placings(ledger: Chronicle, lineup: Lineup) -> Iterator[Placing]:
    """Where the pieces are in each position of the log."""
    placing: Placing = [None] * len(lineup)
    for position in ledger.positions:
        placing = moved_on(placing, lineup, position.state.game)
        yield placing


def moved_on(placing: Placing, lineup: Lineup, game: Game) -> Placing:
    """Where the pieces are in a later position. Unlike in a `Game`, each keeps its index."""
    unclaimed = Counter((colour, at) for colour, own in enumerate(game.pieces) for at in own or ())
    moved = []
    for index, ((colour, _slot), at) in enumerate(zip(lineup, placing, strict=True)):
        if at is not None and unclaimed[colour, at]:
            unclaimed[colour, at] -= 1
        else:
            moved.append(index)
    placing, arrivals = placing.copy(), sorted(unclaimed.elements())
    for index in moved:  # both lists are in the order of the colours
        has_arrived = arrivals and arrivals[0][0] == lineup[index][0]
        placing[index] = arrivals.pop(0)[1] if has_arrived else None
    return placing


def places_of(game: Game) -> dict[int, int]:
    """Each colour's place in the ranking, from 1. A colour that is still racing is left out."""
    places = {side: place for place, side in enumerate(game.ranking, 1)}
    return {c: places[game.side(c)] for c in game.colours if game.side(c) in places}


def place_changes(ledger: Chronicle) -> list[tuple[int, dict[int, int]]]:
    """Each position at which the places change, with the places from there on."""
    games = (position.state.game for position in ledger.positions)
    runs = groupby(enumerate(games), key=lambda numbered: numbered[1].ranking)
    return [(step, places_of(game)) for step, game in (next(run) for _ranking, run in runs)]


def changes(placings: list[Placing]) -> list[list[tuple[int, int | None]]]:
    """For each position, the pieces that stand elsewhere than before, and their new progress."""
    return [
        [(index, at) for index, at in enumerate(after) if not before or before[index] != at]
        for before, after in pairwise([[], *placings])
    ]


def captions(ledger: Chronicle) -> list[Caption]:
    """A caption for each step. A step with nothing to tell repeats the caption before it."""
    # The first position has a roll to tell if the game starts in the middle of a turn. So it is
    # captioned like the others, and "about to begin" only serves if it has nothing to tell.
    start = ledger.positions[0]
    found = [Caption(start.state.seat.colour, 0, _("The game is about to begin."))]
    for pair in pairwise([start, *ledger.positions]):
        caption = _caption(*pair)
        found.append(caption if caption.text else found[-1])
    if ledger.finished:
        found[-1] = found[-1]._replace(text=f"{harmless(story.headline(ledger))} {found[-1].text}")
    return found[1:]


def stops(ledger: Chronicle) -> dict[str, list[int]]:
    """The positions to which the keys jump, as they do in `replay`."""
    playback = Playback(ledger)
    steps = range(playback.last + 1)
    return {
        "turns": [0, *filter(playback.begins_turn, steps), playback.last],
        "captures": list(filter(playback.captures, steps)),
    }


def percentages(ledger: Chronicle, analysis: Analysis) -> list[list[int]]:
    """Each side's winning chance at each step, in percent. A roll counts once its move is made."""
    rolls = [
        (bisect_left if position.state.game.moves else bisect_right)(analysis.steps, step)
        for step, position in enumerate(ledger.positions)
    ]
    return [
        [round(100 * account.chances[roll] / CERTAIN) for roll in rolls]
        for account in analysis.accounts
    ]


def _caption(before: Position, position: Position) -> Caption:
    colour, die = before.state.game.turn, 0
    for event in position.events:
        match event:
            case Rolled(game=None):
                colour, die = before.state.seat.colour, event.die
            case Rolled():
                die = event.die
            case Moved():
                die = event.game.die
            case Undone():
                colour, die = event.game.turn, event.game.die
    sentences = (wording.sentence(event, _ONLOOKER) for event in position.events)
    return Caption(colour, die, harmless(" ".join(filter(None, sentences))))

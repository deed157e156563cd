"""Builds a game's web page from the template, the board, the sections and the script's data."""

import json
from base64 import b64encode

from p2pludo.analysis.luck import Analysis
from p2pludo.protocol.log.chronicle import Chronicle
from p2pludo.ui.reports import luck, story
from p2pludo.ui.text.language import _, in_use, pgettext
from p2pludo.ui.web import board, positions, sections
from p2pludo.ui.web.board import icon
from p2pludo.ui.web.inline import Inlined
from p2pludo.ui.web.markup import tag, written


def page(ledger: Chronicle, analysis: Analysis) -> str:
    """The game as one self-contained HTML file, in the current language."""
    state, opening = ledger.state, ledger.positions[0].state
    lineup = positions.lineup_of(opening.game)
    placings = list(positions.placings(ledger, lineup))
    percentages = positions.percentages(ledger, analysis)
    headline = story.headline(ledger)
    remarks = (*story.caveats(ledger), luck.answer(analysis, state))
    files = Inlined.of(__package__, "page")
    return files.filled(
        language=in_use(),
        policy=files.policy,
        title=written(tag("title", "", f"p2pludo: {headline}")),
        header=written(tag("h1", "", headline), tag("p", "", " ".join(remarks))),
        board=written(board.drawing(state, lineup, placings[-1])),
        actors=written(*map(icon, range(state.game.board.colours))),
        die=written(board.die()),
        controls=written(*sections.controls(state.position)),
        keys=written(sections.keys()),
        no_script=written(tag("p", "", _("To replay the game, open this file in a browser."))),
        chart=written(*sections.chart(state, analysis, percentages)),
        turning_points=written(*sections.turning_points(ledger, analysis)),
        mistakes=written(*sections.mistakes(analysis)),
        result=written(*sections.result(ledger)),
        dice=written(*sections.dice(ledger, analysis)),
        footing=written(*sections.footer(ledger)),
        game=_for_script(ledger, lineup, placings, percentages),
    )


def _for_script(
    ledger: Chronicle,
    lineup: positions.Lineup,
    placings: list[positions.Placing],
    percentages: list[list[int]],
) -> str:
    """The game as JSON for `page.js`, whose opening comment explains the keys."""
    fields, captions = ledger.state.game.board, positions.captions(ledger)
    numbers = {caption: number for number, caption in enumerate(dict.fromkeys(captions))}
    game = {
        **board.geometry(fields, lineup),
        "places": positions.place_changes(ledger),
        "changes": positions.changes(placings),
        "captions": list(numbers),
        "captionAt": [numbers[caption] for caption in captions],
        "chances": [b64encode(bytes(curve)).decode() for curve in percentages],
        **positions.stops(ledger),
        "words": {
            "play": pgettext("replay", "Play"),
            "pause": pgettext("replay", "Pause"),
            "position": _("Position {n} of {last}", n="#", last=ledger.state.position),
        },
    }
    # Escape <, so that a player's name cannot close the script element that holds the JSON.
    return json.dumps(game, separators=(",", ":")).replace("<", "\\u003c")

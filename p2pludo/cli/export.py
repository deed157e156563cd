"""`p2pludo export`: a log for people, for programs, or as a film. None of them can be verified."""

import json
import sys
from argparse import Namespace
from pathlib import Path

from p2pludo.cli.log_work import analysed, checked
from p2pludo.cli.progress import Bar, progress_bar
from p2pludo.cli.streams import is_terminal
from p2pludo.cli.verify import summary
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.store import exports
from p2pludo.store.games.logfile import EXPORT_TITLE, Reading
from p2pludo.ui.reports import story, verdict
from p2pludo.ui.screens import output
from p2pludo.ui.text.characters import printable_lines
from p2pludo.ui.text.language import _
from p2pludo.ui.text.wording import numbered_steps

VERSION = 1
"""The version of the JSON export."""

_FRAME_SECONDS = 0.4


def run(args: Namespace) -> int:
    named, kind = vars(args).get("output"), args.format or "text"
    path = None if named in (None, "-") else Path(named)
    if path:
        exports.check(path)
    with progress_bar() as bar:
        ledger = checked(args.file, bar).ledger
        text = _FORMATS[kind](ledger, bar)
    is_page, is_watched = kind == "html", is_terminal(sys.stdout)
    if path:
        exports.write(path, text)
    elif is_page and is_watched and named is None:  # nobody wants to read its source
        path = exports.write_page(ledger.state.id, text)
    else:
        print(text, end="", flush=True)
    if path and is_watched:
        output.write([story.page_is_in(path) if is_page else _("Saved as {path}", path=path)])
    return 0


def _text(ledger: Ledger, bar: Bar) -> str:
    return printable_lines(
        [EXPORT_TITLE, *verdict.proved(ledger), "", *numbered_steps(ledger.entries)]
    )


def _summary(ledger: Ledger, bar: Bar) -> str:
    return printable_lines(story.summary(ledger, analysed(ledger, bar)))


def _html(ledger: Ledger, bar: Bar) -> str:
    from p2pludo.ui.web.page import page

    return page(ledger, analysed(ledger, bar))


def _json(ledger: Ledger, bar: Bar) -> str:
    from p2pludo.ui.json.events import record_of, seat_record, settings_record

    charter = ledger.state.charter
    steps = [
        {
            "step": entry.state.length,
            "head": entry.state.head.hex(),
            "events": [record_of(event, None) for event in entry.events],
        }
        for entry in ledger.entries[1:]
    ]
    document = {
        "export": "p2pludo",
        "version": VERSION,
        **summary(Reading(ledger)),
        "settings": settings_record(charter.settings),
        "seats": list(map(seat_record, charter.seats)),
        "steps": steps,
    }
    return json.dumps(document) + "\n"


def _asciicast(ledger: Ledger, bar: Bar) -> str:
    from p2pludo.ui.screens.frames import changes
    from p2pludo.ui.screens.full.picture import COLUMNS, ROWS

    width, height, progress = COLUMNS, ROWS, bar.stage(_("Drawing the game"))
    lines = [json.dumps({"version": 2, "width": width, "height": height, "title": "p2pludo"})]
    for number, frame in enumerate(changes(ledger, width, height)):
        event = round(number * _FRAME_SECONDS, 1), "o", frame
        lines.append(json.dumps(event, separators=(",", ":")))
        progress(number / len(ledger.entries))
    return "".join(line + "\n" for line in lines)


_FORMATS = {
    "text": _text,
    "summary": _summary,
    "html": _html,
    "json": _json,
    "asciicast": _asciicast,
}

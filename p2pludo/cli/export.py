"""`p2pludo export`: a log for people, for programs, or as a film. None of them can be verified."""

import json
from argparse import Namespace

from p2pludo.cli.verify import summary
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.store import logfile
from p2pludo.store.finding import find_log
from p2pludo.store.logfile import EXPORT_TITLE, Reading
from p2pludo.ui.pages import verdict
from p2pludo.ui.pages.step_list import course
from p2pludo.ui.screens import output

VERSION = 1
"""The version of the JSON export."""

_FRAME_SECONDS = 0.4


def run(args: Namespace) -> int:
    ledger = logfile.read(find_log(args.file), lean=True).valid()
    {"text": _text, "json": _json, "asciicast": _asciicast}[args.format](ledger)
    return 0


def _text(ledger: Ledger) -> None:
    output.write([EXPORT_TITLE, *verdict.proved(ledger), ""])
    output.write(course(ledger.entries))


def _json(ledger: Ledger) -> None:
    from p2pludo.ui.words.json_records import record_of, seat_record, settings_record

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
    print(json.dumps(document))


def _asciicast(ledger: Ledger) -> None:
    from p2pludo.ui.screens.frames import frames

    width, height = 80, 24
    print(json.dumps({"version": 2, "width": width, "height": height, "title": "p2pludo"}))
    for number, frame in enumerate(frames(ledger, width, height)):
        print(json.dumps([round(number * _FRAME_SECONDS, 1), "o", frame]))

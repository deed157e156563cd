"""`p2pludo replay`."""

from argparse import Namespace
from pathlib import Path

from p2pludo.protocol.views import TableView
from p2pludo.store import logfile
from p2pludo.ui import output, reports, wording


def run(args: Namespace) -> int:
    ledger = logfile.read(Path(args.file)).valid()
    events = (event for entry in ledger.entries for event in entry.events)
    output.write(filter(None, map(wording.sentence, events)))
    output.write(reports.position(TableView(ledger.state)))
    return 0

"""`p2pludo verify`."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from p2pludo.protocol.events import Rolled
from p2pludo.store import logfile
from p2pludo.store.logfile import Reading
from p2pludo.ui import output
from p2pludo.ui.language import _, explain


def run(args: Namespace) -> int:
    readings = [logfile.read(Path(file)) for file in args.files]
    for file, reading in zip(args.files, readings, strict=True):
        found = summary(reading)
        if args.json:
            print(json.dumps(found))
        elif reading.fault:
            output.write([f"{file}: {explain(reading.fault)}"])
        else:
            output.write(
                [
                    _(
                        "{file}: valid, with {rolls} rolls and {signatures} signatures.",
                        file=file,
                        **found,
                    )
                ]
            )
    return int(any(reading.fault for reading in readings))


def summary(reading: Reading) -> dict[str, Any]:
    ledger = reading.ledger
    state = ledger.state if ledger else None
    entries = ledger.entries if ledger else []
    signed = [part for entry in entries for statement in entry.step for part in statement.unfold()]
    return {
        "valid": not reading.fault,
        "finished": bool(ledger and ledger.finished),
        "game": state and state.id.hex(),
        "head": state and (state.deciding_head or state.head).hex(),
        "rolls": sum(isinstance(event, Rolled) for entry in entries for event in entry.events),
        "signatures": len(signed)
        + (len(ledger.seals) + len(ledger.charter.signatures) if ledger else 0),
        "ranking": state.ranking if state else [],
        "unwitnessed": bool(state and state.unwitnessed),
        "cheats": state.names(state.cheats) if state else [],
        "error": reading.fault and str(reading.fault),
    }

"""`p2pludo verify`: check logs, and say what that proved."""

import json
from argparse import Namespace
from typing import Any

from p2pludo.analysis import stalls
from p2pludo.cli.failures import complain, ignoring_closed_pipe
from p2pludo.cli.log_work import checking
from p2pludo.cli.options import as_usage
from p2pludo.cli.progress import progress_bar
from p2pludo.problem import Problem
from p2pludo.protocol.log import audit
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.wire.crypto import Hash
from p2pludo.store.disk import BadPath
from p2pludo.store.games import logfile
from p2pludo.store.games.game_list import find_log
from p2pludo.store.games.logfile import Reading
from p2pludo.ui.reports import stall_report, verdict
from p2pludo.ui.screens import output
from p2pludo.ui.text.language import _


def run(args: Namespace) -> int:
    status = 0
    earlier: dict[Hash, list[tuple[str, Ledger]]] = {}  # the valid logs of each game
    lean = len(args.files) == 1 and not args.roll
    for file in args.files:
        try:
            with progress_bar() as bar:
                reading = logfile.read(find_log(file), lean, checking(bar))
        except BadPath as problem:
            reading = Reading(None, problem)
        if reading.fault:
            unreadable = isinstance(reading.fault, BadPath)
            status = max(status, 2 if unreadable else 1)
            complain(
                reading.fault
                if unreadable
                else Problem("{file}: {cause}", file=file, cause=reading.fault)
            )
            if args.json:
                with ignoring_closed_pipe():
                    print(json.dumps({"file": file, **summary(reading)}), flush=True)
            continue
        ledger = reading.valid()
        others = earlier.setdefault(ledger.state.id, [])
        with ignoring_closed_pipe(), as_usage():  # a --roll that the log does not have
            (_print_json if args.json else _print_words)(file, ledger, others, args.roll)
        others.append((file, ledger))
    return status


def summary(reading: Reading) -> dict[str, Any]:
    """For an invalid log, the counts are those of the steps before the fault."""
    ledger, fault = reading
    state = ledger.state if ledger else None
    return {
        "valid": fault is None,
        "finished": bool(ledger and ledger.finished),
        "game": state and state.id.hex(),
        "head": state and (state.deciding_head or state.head).hex(),
        "rolls": audit.rolls(ledger) if ledger else 0,
        "signatures": audit.signatures(ledger) if ledger else 0,
        "ranking": state.ranking if state else [],
        "partners": state.partners if state else [],
        "unwitnessed": bool(state and state.unwitnessed),
        "cheats": state.names(state.cheats) if state else [],
        "error": fault and str(fault),
    }


def _print_words(
    file: str, ledger: Ledger, others: list[tuple[str, Ledger]], roll: int | None
) -> None:
    found = audit.derivation(ledger, roll) if roll else None
    title = (
        _("{file}: valid and finished.", file=file)
        if ledger.finished
        else _("{file}: valid, but unfinished.", file=file)
    )
    output.write([title])
    if found:
        output.write(verdict.how_rolled(found))
    elif all(other.state.head != ledger.state.head for _file, other in others):
        output.write(verdict.proved(ledger))
    for name, other in others:
        states = other.state, ledger.state
        output.write(verdict.agreement((name, file), states, audit.compare(other, ledger)))


def _print_json(
    file: str, ledger: Ledger, others: list[tuple[str, Ledger]], roll: int | None
) -> None:
    state = ledger.state
    record = {"file": file, **summary(Reading(ledger)), "notes": verdict.notes(ledger)}
    record |= _stall_keys(ledger)
    record["compared"] = [
        {
            "file": name,
            "common_steps": found.common,
            "forked": found.forked,
            "signed_both": state.names(found.on_both_sides),
            "cheats": state.names(found.cheats),
        }
        for name, other in others
        for found in [audit.compare(other, ledger)]
    ]
    if roll:
        step, rolled, before, values, bag = audit.derivation(ledger, roll)
        record["roll"] = {
            "number": roll,
            "step": step,
            "drawn_in": before.number,
            "player": rolled.player,
            "die": rolled.die,
            "faces": bag.faces,
            "values": {state.name(key): value.hex() for key, value in values.items()},
        }
    print(json.dumps(record), flush=True)


def _stall_keys(ledger: Ledger) -> dict[str, Any]:
    state, found = ledger.state, stalls.find(ledger)
    records = [
        {
            "step": stall.step,
            "number": stall.number,
            "players": list(map(state.name, stall.players)),
            "roller": stall.seat.name,
            "outcome": stall.outcome,
            "would_have_been": stall.would_have_been,
            "instead": stall.instead,
            "helped": stall.helped,
            "points": stall.points,
        }
        for stall in found
    ]
    return {
        "protocol": state.charter.version,
        "stalls": records,
        "suspects": stall_report.suspects(ledger, found),
        "unsealed": list(map(state.name, audit.unsealed(ledger))),
    }

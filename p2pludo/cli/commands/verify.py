"""`p2pludo verify`: check logs, and say what that proved."""

from p2pludo.cli import progress
from p2pludo.cli.errors import as_usage, complain, ignoring_closed_pipe
from p2pludo.cli.options import VerifyOptions
from p2pludo.problem import Problem
from p2pludo.protocol.log.chronicle import Chronicle
from p2pludo.protocol.wire.crypto import Hash
from p2pludo.store.disk import BadPath
from p2pludo.store.games.game_list import find_log
from p2pludo.store.games.logfile import Reading
from p2pludo.ui.json.logs import invalid_log_record, valid_log_record
from p2pludo.ui.reports import verdict
from p2pludo.ui.screens import output
from p2pludo.ui.text.language import _


def run(options: VerifyOptions) -> int:
    status = 0
    earlier: dict[Hash, list[tuple[str, Chronicle]]] = {}  # the valid logs of each game
    lean = len(options.files) == 1 and not options.roll
    for file in options.files:
        try:
            reading = progress.read(find_log(file), lean)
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
            if options.display.is_json:
                with ignoring_closed_pipe():
                    output.write_json(invalid_log_record(file, reading.ledger, reading.fault))
            continue
        ledger = reading.valid()
        others = earlier.setdefault(ledger.state.id, [])
        with ignoring_closed_pipe(), as_usage():  # a --roll that the log does not have
            if options.display.is_json:
                output.write_json(valid_log_record(file, ledger, others, options.roll))
            else:
                _print_words(file, ledger, others, options.roll)
        others.append((file, ledger))
    return status


def _print_words(
    file: str, ledger: Chronicle, others: list[tuple[str, Chronicle]], roll: int | None
) -> None:
    found = ledger.derivation(roll) if roll else None
    title = (
        _("{file}: valid and finished.", file=file)
        if ledger.finished
        else _("{file}: valid, but unfinished.", file=file)
    )
    output.write([title])
    if found:
        output.write(verdict.how_rolled(found, ledger.state))
    elif all(other.state.head != ledger.state.head for _file, other in others):
        output.write(verdict.proved(ledger))
    for name, other in others:
        states = other.state, ledger.state
        output.write(verdict.agreement((name, file), states, other.compare(ledger)))

"""What `verify`, `analyze` and `export` say about a log, as JSON objects."""

from p2pludo.analysis import stalls
from p2pludo.analysis.luck import Analysis, Highlight
from p2pludo.bots.evaluation import CERTAIN
from p2pludo.problem import Problem
from p2pludo.protocol.log.chronicle import Chronicle
from p2pludo.ui.json.events import JsonObject, origin_of, record_of, seat_record, settings_record
from p2pludo.ui.reports import stall_report, verdict

EXPORT_VERSION = 1


def invalid_log_record(file: str, ledger: Chronicle | None, fault: Problem) -> JsonObject:
    return {"file": file, **_summary(ledger, fault)}


def valid_log_record(
    file: str, ledger: Chronicle, others: list[tuple[str, Chronicle]], roll: int | None
) -> JsonObject:
    """For `verify`. `others` are the valid logs of the same game that were named before it."""
    state = ledger.state
    record = {"file": file, **_summary(ledger), "notes": verdict.notes(ledger)}
    record |= _stall_keys(ledger)
    record["continues"] = origin_of(state.charter)
    record["practice"], record["take_backs"] = state.charter.is_practice, state.take_backs
    record["restarts"] = [
        {
            "step": restart.position,
            "draw": restart.draw,
            "number": restart.roll,
            "without": state.names(restart.without),
            "dealt": restart.was_dealt,
        }
        for restart in ledger.restarts()
    ]
    record["compared"] = [
        {
            "file": name,
            "common_steps": found.common,
            "forked": found.forked,
            "signed_both": state.names(found.on_both_sides),
            "cheats": state.names(found.cheats),
        }
        for name, other in others
        for found in [other.compare(ledger)]
    ]
    if roll:
        made = ledger.derivation(roll)
        record["roll"] = {
            "number": roll,
            "step": made.position,
            "drawn_in": made.drawn_in,
            "player": made.rolled.player,
            "die": made.rolled.die,
            "faces": made.faces,
            "values": {state.name(key): value.hex() for key, value in made.values.items()},
            "draw": made.draw,
            "seed": made.seed and made.seed.hex(),
        }
    return record


def analysis_record(analysis: Analysis, ledger: Chronicle) -> JsonObject:
    """The record for `analyze`. Chances, luck and costs are fractions of a win."""
    state = ledger.state

    def highlight(found: Highlight) -> JsonObject:
        return {
            "step": found.roll.step,
            "player": found.roll.player,
            "die": found.roll.die,
            "move": found.roll.move,
            "better": found.better,
            "cost": found.cost / CERTAIN,
            "affected": state.seating.seat(found.affected).name,
            "before": found.before / CERTAIN,
            "after": found.after / CERTAIN,
        }

    return {
        "game": state.id.hex(),
        "finished": ledger.finished,
        "take_backs": state.take_backs,
        "steps": analysis.steps,
        "players": [
            {
                "name": state.seating.seat(account.side).name,
                "names": [seat.name for seat in state.seats_of(account.side)],
                "luck": account.luck / CERTAIN,
                "luck_from_others": account.luck_from_others / CERTAIN,
                "cost": account.cost / CERTAIN,
                "choices": account.choices,
                "best_choices": account.best_choices,
                "at_stake": account.at_stake / CERTAIN,
                "dice": {
                    "counts": account.dice.counts,
                    "expected": account.dice.expected,
                    "as_uneven": account.dice.as_uneven,
                    "longest_wait": account.dice.longest_wait,
                },
                "chances": [chance / CERTAIN for chance in account.chances],
            }
            for account in analysis.accounts
        ],
        "turning_points": list(map(highlight, analysis.turning_points)),
        "worst_moves": list(map(highlight, analysis.worst_moves)),
    }


def export_record(ledger: Chronicle) -> JsonObject:
    charter = ledger.positions[0].state.charter
    steps = [
        {
            "step": position.state.position,
            "head": position.state.head.hex(),
            "events": [record_of(event, None) for event in position.events],
        }
        for position in ledger.positions[1:]
    ]
    return {
        "export": "p2pludo",
        "version": EXPORT_VERSION,
        **_summary(ledger),
        "settings": settings_record(charter.settings),
        "seats": list(map(seat_record, charter.seats)),
        "steps": steps,
    }


def _summary(ledger: Chronicle | None, fault: Problem | None = None) -> JsonObject:
    """The keys that `verify` and `export` share. In an invalid log, counts stop at the fault."""
    state = ledger.state if ledger else None
    return {
        "valid": fault is None,
        "finished": bool(ledger and ledger.finished),
        "game": state and state.id.hex(),
        "head": state and (state.deciding_head or state.head).hex(),
        "rolls": ledger.rolls() if ledger else 0,
        "signatures": ledger.signatures() if ledger else 0,
        "ranking": state.ranking if state else [],
        "partners": state.partners if state else [],
        "unwitnessed": bool(state and state.unwitnessed),
        "cheats": state.names(state.cheats) if state else [],
        "error": fault and str(fault),
    }


def _stall_keys(ledger: Chronicle) -> JsonObject:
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
        "unsealed": list(map(state.name, ledger.unsealed())),
    }

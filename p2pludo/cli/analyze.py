"""`p2pludo analyze`: was it luck?"""

import json
from argparse import Namespace
from typing import Any

from p2pludo.analysis.luck import Analysis, Highlight
from p2pludo.bots.evaluation import CERTAIN
from p2pludo.cli.log_work import analysed, checked
from p2pludo.cli.progress import progress_bar
from p2pludo.protocol.log.state import State
from p2pludo.ui.reports import luck
from p2pludo.ui.screens import output
from p2pludo.ui.text.characters import draws_in_ascii
from p2pludo.ui.text.language import _


def run(args: Namespace) -> int:
    with progress_bar() as bar:
        ledger = checked(args.file, bar).ledger
        analysis = analysed(ledger, bar)
    state = ledger.state
    if args.json:
        print(
            json.dumps(
                {"game": state.id.hex(), "finished": ledger.finished, **_record(analysis, state)}
            )
        )
    else:
        preface = "" if ledger.finished else _("The game is unfinished. So far:")
        output.write(luck.report(analysis, state, draws_in_ascii(), preface))
    return 0


def _record(analysis: Analysis, state: State) -> dict[str, Any]:
    """Chances, luck and costs are fractions of a win."""

    def highlight(found: Highlight) -> dict[str, Any]:
        return {
            "step": found.roll.step,
            "player": state.seat_of(found.roll.game.turn).name,
            "die": found.roll.die,
            "move": found.roll.move,
            "better": found.better,
            "cost": found.cost / CERTAIN,
            "affected": state.seating.seat(found.affected).name,
            "before": found.before / CERTAIN,
            "after": found.after / CERTAIN,
        }

    return {
        "steps": analysis.steps,
        "players": [
            {
                "name": state.seating.seat(account.side).name,
                "names": [seat.name for seat in state.seats_of(account.side)],
                "luck": account.luck / CERTAIN,
                "luck_from_others": account.luck_from_others / CERTAIN,
                "cost": account.cost / CERTAIN,
                "choices": account.choices,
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

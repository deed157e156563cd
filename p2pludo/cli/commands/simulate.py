"""`p2pludo simulate`: play bots against each other, to see what a level or a house rule does."""

from contextlib import nullcontext

from p2pludo.analysis.win_rates import Length, WinRate, length_of, win_rate
from p2pludo.bots import read_level
from p2pludo.cli import terminal
from p2pludo.cli.errors import as_usage
from p2pludo.cli.options import SimulateOptions
from p2pludo.cli.progress import complain_above_bar, progress_bar
from p2pludo.rules import Game
from p2pludo.scripting import workers
from p2pludo.scripting.matches import KNOWN_LEVELS, tournament
from p2pludo.ui.drawing.spans import padded
from p2pludo.ui.json.results import tournament_record
from p2pludo.ui.screens import output
from p2pludo.ui.text import rulebook
from p2pludo.ui.text.language import _


def run(options: SimulateOptions) -> int:
    rules, games, jobs = options.rules, options.games, options.jobs or workers.cores()
    with as_usage():
        bots = [read_level(b, KNOWN_LEVELS) if isinstance(b, str) else b for b in options.bots]
        Game.new(rules, len(bots))  # refuses a table that the rules do not allow
    # With worker processes, SIGTERM acts as Ctrl-C. Dying at once would make Python warn of leaks.
    is_shared = workers.is_shared(games, jobs)
    with terminal.interrupted_by_signals() if is_shared else nullcontext(), progress_bar() as show:
        scores = tournament(
            bots, rules, games, options.seed, jobs=jobs, progress=show, warn=complain_above_bar
        )
    rates = [
        win_rate(bot if isinstance(bot, str) else bot.name, wins, games)
        for bot, wins in zip(bots, scores.wins, strict=True)
    ]
    length = length_of(scores.rolls)
    if options.display.is_json:
        output.write_json(tournament_record(games, options.seed, rules, rates, length))
    else:
        output.write(_as_text(options, rates, length))
    return 0


def _as_text(options: SimulateOptions, rates: list[WinRate], length: Length) -> list[str]:
    heading = _(
        "Games: {games}. Seed: {seed}. Rules: {rules}.",
        games=options.games,
        seed=options.seed,
        rules=rulebook.title(options.rules),
    )
    rows = [(_("Bot"), _("Wins"), _("Win rate"), _("{level} interval", level="95%"))]
    rows += [
        (level, str(wins), f"{rate:.1%}", f"{low:.1%} - {high:.1%}")
        for level, wins, rate, (low, high) in rates
    ]
    width = max(8, *(len(rate.level) for rate in rates))
    table = [f"{padded(bot, width)}{wins:>8}{rate:>12}{span:>18}" for bot, wins, rate, span in rows]
    footing = _(
        "A game takes {mean} rolls on average; 8 in 10 take {short} to {long}.",
        mean=round(length.mean),
        short=length.short,
        long=length.long,
    )
    return [heading, "", *table, "", footing]

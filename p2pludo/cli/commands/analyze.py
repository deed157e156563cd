"""`p2pludo analyze`: how much of a game was luck, and how much was skill."""

from p2pludo.cli import progress
from p2pludo.cli.options import AnalyzeOptions
from p2pludo.store.games.game_list import find_log
from p2pludo.ui.json.logs import analysis_record
from p2pludo.ui.reports import luck
from p2pludo.ui.screens import output
from p2pludo.ui.text.characters import draws_in_ascii


def run(options: AnalyzeOptions) -> int:
    ledger = progress.read(find_log(options.file)).valid()
    analysis = progress.analysed(ledger)
    if options.display.is_json:
        output.write_json(analysis_record(analysis, ledger))
    else:
        output.write(luck.report(analysis, ledger, draws_in_ascii()))
    return 0

"""`p2pludo analyze`: how much of a game was luck, and how much was skill."""

from p2pludo.cli import progress
from p2pludo.cli.options import AnalyzeOptions
from p2pludo.store.games.game_list import find_log
from p2pludo.ui.json.logs import analysis_record
from p2pludo.ui.reports import luck
from p2pludo.ui.screens import output
from p2pludo.ui.text.characters import draws_in_ascii
from p2pludo.ui.text.language import _


def run(options: AnalyzeOptions) -> int:
    ledger = progress.read(find_log(options.file)).valid()
    analysis = progress.analysed(ledger)
    if options.display.is_json:
        output.write_json(analysis_record(analysis, ledger))
    else:
        preface = "" if ledger.finished else _("The game is unfinished. So far:")
        output.write(luck.report(analysis, ledger.state, draws_in_ascii(), preface))
    return 0

"""The slow things that several commands do with a log, each as a stage of the progress bar."""

from pathlib import Path

from p2pludo.analysis.luck import Analysis, analyze
from p2pludo.cli.progress import Bar
from p2pludo.progress import Progress
from p2pludo.protocol.log import audit
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.scripting.logs import Log, read_log
from p2pludo.ui.text.language import _


def checked(file: str | Path, bar: Bar) -> Log:
    return read_log(file, progress=checking(bar))


def checking(bar: Bar) -> Progress:
    return bar.stage(_("Checking the log"))


def analysed(ledger: Ledger, bar: Bar) -> Analysis:
    return analyze(audit.course(ledger), ledger.state.game, bar.stage(_("Weighing the moves")))

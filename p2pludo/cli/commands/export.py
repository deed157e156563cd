"""`p2pludo export`: a log as text, a web page, JSON or a film. No export can be verified."""

import json
import sys
from pathlib import Path

from p2pludo.cli import progress
from p2pludo.cli.options import ExportOptions
from p2pludo.cli.terminal import is_terminal
from p2pludo.protocol.log.chronicle import Chronicle
from p2pludo.store import exports
from p2pludo.store.games.game_list import find_log
from p2pludo.store.games.logfile import EXPORT_TITLE
from p2pludo.ui.json.logs import export_record
from p2pludo.ui.reports import story, verdict
from p2pludo.ui.screens import output
from p2pludo.ui.text.characters import printable_lines
from p2pludo.ui.text.language import _
from p2pludo.ui.text.wording import numbered_steps
from p2pludo.ui.web.page import page


def run(options: ExportOptions) -> int:
    named, kind = options.output, options.format
    path = None if named is None or named == "-" else Path(named)
    if path:
        exports.check(path)
    ledger = progress.read(find_log(options.file)).valid()
    text = _FORMATS[kind](ledger)
    is_page, is_watched = kind == "html", is_terminal(sys.stdout)
    if path:
        exports.write(path, text)
    elif is_page and is_watched and named is None:  # a terminal would only show the HTML
        path = exports.write_page(ledger.state.id, text)
    else:
        print(text, end="", flush=True)
    if path and is_watched:
        output.write([story.page_is_in(path) if is_page else _("Saved as {path}", path=path)])
    return 0


def _text(ledger: Chronicle) -> str:
    return printable_lines(
        [EXPORT_TITLE, *verdict.proved(ledger), "", *numbered_steps(ledger.positions)]
    )


def _summary(ledger: Chronicle) -> str:
    return printable_lines(story.summary(ledger, progress.analysed(ledger)))


def _html(ledger: Chronicle) -> str:
    return page(ledger, progress.analysed(ledger))


def _json(ledger: Chronicle) -> str:
    return json.dumps(export_record(ledger)) + "\n"


def _asciicast(ledger: Chronicle) -> str:
    from p2pludo.ui.screens import film  # only this format needs prompt-toolkit

    with progress.progress_bar(_("Drawing the game")) as show:
        return film.asciicast(ledger, show)


_FORMATS = {
    "text": _text,
    "summary": _summary,
    "html": _html,
    "json": _json,
    "asciicast": _asciicast,
}

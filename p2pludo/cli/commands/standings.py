"""`p2pludo standings`: rank the people in one's saved games, or in the logs that are named."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from p2pludo.analysis import standings
from p2pludo.analysis.standings import Omission, Result
from p2pludo.cli import progress
from p2pludo.cli.errors import complain
from p2pludo.cli.options import StandingsOptions
from p2pludo.store import disk
from p2pludo.store.disk import BadPath
from p2pludo.store.games import game_list, logfile, saved_game
from p2pludo.store.games.bookmarks import Bookmark
from p2pludo.ui.json.results import standing_record
from p2pludo.ui.reports import league
from p2pludo.ui.screens import output
from p2pludo.ui.text.language import _, explain

_Labelled = list[tuple[str, Bookmark]]  # games, each with a label for people: a path or a short id
_LeftOut = defaultdict[Omission, list[str]]  # the labels of the games that do not count, by reason


def run(options: StandingsOptions) -> int:
    left_out: _LeftOut = defaultdict(list)
    found = _in_logs(options.files, left_out) if options.files else _saved()
    games = list(_each_once(found, left_out))
    rows = standings.table(games)
    notes = [*league.key_warnings(rows), *league.omissions(left_out)]
    if options.display.is_json:
        for row in rows:
            output.write_json(standing_record(row))
        for note in notes:
            output.write_aside(note)
    else:
        output.write([*league.table(rows, len(games)), *[""] * bool(notes), *notes])
    return 0


def _saved() -> _Labelled:
    games, problems, _continued = game_list.read()
    for problem in problems:
        complain(problem)
    return [(game.game[:8], game_list.with_seats(game)) for game in games]


def _in_logs(named: Sequence[str], left_out: _LeftOut) -> _Labelled:
    paths = sorted({path for text in named for path in _logs_at(text)})
    found = []
    with progress.progress_bar(_("Checking the logs")) as show:
        for number, path in enumerate(paths):
            ledger, fault = logfile.read(path, lean=True)
            if ledger and not fault:
                found.append((str(path), saved_game.summary_of(ledger)))
            elif fault:
                left_out[Omission.INVALID].append(f"{path}: {explain(fault)}")
            show(number / len(paths))
    return found


def _logs_at(text: str) -> list[Path]:
    """The log that `text` names, or all logs in and below that folder, except hidden files."""
    path = game_list.find_log(text)
    if not disk.is_folder(path):
        return [path]
    logs = [
        log
        for log in path.rglob("*")
        if log.suffix.lower() == logfile.SUFFIX and log.name[0] != "."
        if disk.is_file(log) or not log.exists()  # a dead symlink is kept, so that it is reported
    ]
    if not logs:
        raise BadPath("There are no logs in {path}; they end in .ludo.", path=path)
    return logs


def _each_once(found: _Labelled, left_out: _LeftOut) -> Iterator[Result]:
    """One result for each game that counts. The other games are added to `left_out`.

    A game that went on as a new one after an upgrade is not added, as the new one stands for it.
    """
    by_game: defaultdict[str, _Labelled] = defaultdict(list)
    for label, game in found:
        by_game[game.game].append((label, game))
    continued = {game.continues for _label, game in found}
    for game_id, labelled in by_game.items():
        copies = [game for _label, game in labelled]
        if (why := standings.omission(copies)) is None:
            yield standings.countable(copies)[0]
        elif game_id not in continued:
            left_out[why].append(labelled[0][0])

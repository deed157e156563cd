"""`p2pludo replay`: a log that has been verified, on any of the three screens."""

from collections.abc import Iterator

from p2pludo.cli import progress, screens
from p2pludo.cli.errors import as_usage
from p2pludo.cli.options import PlayOptions, ReplayOptions, TableOptions
from p2pludo.protocol.events import Event, Started
from p2pludo.store.games.game_list import find_log
from p2pludo.ui.json.events import record_of
from p2pludo.ui.reports import overview
from p2pludo.ui.screens import output
from p2pludo.ui.screens.full.replay import Replay
from p2pludo.ui.screens.playback import Playback
from p2pludo.ui.text import rulebook, spoken
from p2pludo.ui.text.field_numbers import FieldNumbers
from p2pludo.ui.text.language import _
from p2pludo.ui.text.listener import READER, counting_colour
from p2pludo.ui.text.wording import numbered_steps


def run(options: ReplayOptions) -> int:
    log, shown = find_log(options.file), screens.with_settings(options.display)
    playback = Playback(progress.read(log).valid())
    with as_usage():
        playback.go_to(options.step or 0)
    if screens.is_full(shown):
        pace, is_playing = screens.pace_of(shown), options.step is None
        if _watch(playback, pace, is_playing):
            from p2pludo.cli.commands import play  # a replay alone needs no peer

            state = playback.view.state
            play.run(PlayOptions(shown, TableOptions(state.game.rules)), state)
    elif shown.is_json:
        for event in _events(playback):
            output.write_json(record_of(event, log))
    else:
        output.write(_text(playback, bool(shown.screen_reader)))
    return 0


def _watch(playback: Playback, pace: float, is_playing: bool) -> bool:
    """Show the replay. Returns whether the person wants to play on from where it stands."""
    replays: list[Replay] = []

    async def show() -> None:
        replays.append(Replay(playback, pace, is_playing))
        await replays[0].run()

    screens.run_in_terminal(show)
    return any(replay.plays_on for replay in replays)


def _events(playback: Playback) -> Iterator[Event]:
    """The game's `Started`, its events from the playback's step on, and `Over` if it ended."""
    ledger, state = playback.ledger, playback.view.state
    yield Started(state.id, state.charter)
    for each in ledger.positions[playback.step :]:
        yield from each.events
    if ledger.ending:
        yield ledger.ending


def _text(playback: Playback, in_words: bool) -> Iterator[str]:
    """The position at the playback's step, each step from there with its number, and the end."""
    ledger, position = playback.ledger, spoken.position if in_words else overview.position
    numbers = FieldNumbers(counting_colour(playback.view) if in_words else None)
    listener = READER._replace(moves=numbers)
    yield _("Rules: {title}", title=rulebook.title(playback.view.settings.rules))
    yield from ("", *position(playback.view), "")
    yield from numbered_steps(ledger.positions[playback.step :], listener)
    playback.go_to(playback.last)
    yield from ("", *position(playback.view), "")
    yield from overview.result(ledger, None) if ledger.finished else [_("The game is unfinished.")]

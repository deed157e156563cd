"""A log on the game's own screen, with the keys of a video player."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

import trio
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from p2pludo.analysis.hints import advise
from p2pludo.problem import Problem
from p2pludo.protocol.events import Choice
from p2pludo.rules import Move
from p2pludo.ui.screens.full.app import TerminalApp
from p2pludo.ui.screens.full.scene import MoveAnimation, Scene, Sheet
from p2pludo.ui.screens.playback import SPEEDS, Playback
from p2pludo.ui.text import hints
from p2pludo.ui.text.landmarks import Landmarks
from p2pludo.ui.text.language import _, explain

_MOST_DIGITS = 9


class Replay:
    def __init__(self, playback: Playback, pace: float, playing: bool) -> None:
        self.plays_on = False  # the person has left in order to play from the step that is shown
        self._playback = playback
        self._shows_moves = False
        self._pace = pace
        self._playing = playing
        self._speed = SPEEDS.index(1)
        self._animation: MoveAnimation | None = None
        self._error: str | None = None
        self._wait = trio.CancelScope()
        self._buffer = Buffer(multiline=False, accept_handler=self._accept)
        self._terminal = TerminalApp(self._scene, self._buffer, self._keys())

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._play)
            await self._terminal.run()
            nursery.cancel_scope.cancel()

    @property
    def _pause(self) -> float:
        """Seconds between steps. As in a game, a roll and its move each take half of the pace."""
        return self._pace / 2 / SPEEDS[self._speed]

    async def _play(self) -> None:
        while True:
            self._playing &= self._playback.step < self._playback.last
            self._terminal.refresh()
            with trio.CancelScope() as self._wait:
                await (trio.sleep(self._pause) if self._playing else trio.sleep_forever())
                self._step_on()

    def _step_on(self) -> None:
        self._playback.by_step(1)
        moved = self._playback.move
        self._animation = MoveAnimation.begin(moved.move, self._pause) if moved else None

    def _scene(self) -> Scene:
        playback = self._playback
        where = _("Position {n} of {last}", n=playback.step, last=playback.last)
        how = _("playing") if self._playing else _("paused")
        speed = _("speed {factor}x", factor=SPEEDS[self._speed])
        jump = _("A number and Enter jumps.")
        view, sheet, best = playback.view, None, None
        if self._shows_moves and (game := view.state.game).moves:
            view = replace(view, choice=Choice(view.state.number, view.state.seat.name, game))
            sheet, best = _moves_sheet(playback, playback.step)
        return Scene(
            view,
            playback.ledger,
            sheet=sheet,
            preview=best,
            hop=self._animation.hop if self._animation else None,
            error=self._error,
            caption=f"{where}, {how}, {speed}. {jump}",
            offers=(
                _("Space: pause") if self._playing else _("Space: play"),
                _("h: moves"),
                _("m M: mistake"),
                _("p: play on"),
                _("◄ ►: one"),
                _("▲ ▼: turn"),
                _("c C: capture"),
                _("+ -: speed"),
                _("q: quit"),
            ),
        )

    def _do(self, action: Callable[[], None]) -> None:
        self._error = None
        try:
            action()
        except Problem as problem:
            self._error = explain(problem)
        self._wait.cancel()

    def _seek(self, move: Callable[[int], None], argument: int) -> None:
        self._playing, self._animation = False, None
        move(argument)

    def _toggle(self) -> None:
        self._playing, self._shows_moves = not self._playing, False
        if self._playing and self._playback.step == self._playback.last:
            self._playback.go_to(0)

    def _toggle_moves(self) -> None:
        """Show or hide this roll's moves. If one has been made, go back a step to show them."""
        playback = self._playback
        is_shown = self._shows_moves and playback.view.state.game.moves
        self._playing, self._animation, self._shows_moves = False, None, not is_shown
        if not (is_shown or playback.view.state.game.moves):
            if not playback.move:
                raise Problem("There is no move to choose here. Go to a roll that allows one.")
            playback.by_step(-1)

    def _hide_moves(self) -> None:
        self._shows_moves = False

    def _to_mistake(self, direction: int) -> None:
        self._seek(self._playback.by_mistake, direction)
        self._shows_moves = True

    def _play_on(self, event: KeyPressEvent) -> None:
        if self._playback.view.state.game.over:
            self._error = _("The game is over here. Go back to an earlier position.")
        else:
            self.plays_on, self._playing = True, False
            event.app.exit()

    def _hasten(self, direction: int) -> None:
        self._speed = max(0, min(self._speed + direction, len(SPEEDS) - 1))

    def _accept(self, buffer: Buffer) -> bool:
        if buffer.text.isdecimal():
            jump = partial(self._seek, self._playback.go_to, int(buffer.text[:_MOST_DIGITS]))
            self._terminal.later(partial(self._do, jump))
        return False  # the text is not kept

    def _keys(self) -> KeyBindings:
        keys, playback = KeyBindings(), self._playback
        actions: dict[str, Callable[[], None]] = {
            " ": self._toggle,
            "+": partial(self._hasten, 1),
            "=": partial(self._hasten, 1),
            "-": partial(self._hasten, -1),
            "right": partial(self._seek, playback.by_step, 1),
            "left": partial(self._seek, playback.by_step, -1),
            "down": partial(self._seek, playback.by_turn, 1),
            "up": partial(self._seek, playback.by_turn, -1),
            "c": partial(self._seek, playback.by_capture, 1),
            "C": partial(self._seek, playback.by_capture, -1),
            "h": self._toggle_moves,
            "escape": self._hide_moves,
            "m": partial(self._to_mistake, 1),
            "M": partial(self._to_mistake, -1),
            "home": partial(self._seek, playback.go_to, 0),
            "end": partial(self._seek, playback.go_to, playback.last),
        }
        for key, action in actions.items():
            self._bind(keys, key, action)
        keys.add("p")(self._play_on)

        @keys.add("q")
        def leave(event: KeyPressEvent) -> None:
            event.app.exit()

        @keys.add("<any>")
        def type_digit(event: KeyPressEvent) -> None:
            if event.data.isdecimal() and len(self._buffer.text) < _MOST_DIGITS:
                self._buffer.insert_text(event.data)

        return keys

    def _bind(self, keys: KeyBindings, key: str, action: Callable[[], None]) -> None:
        keys.add(key)(lambda event: self._terminal.later(partial(self._do, action)))


@lru_cache(maxsize=1)  # each redraw would weigh the moves again
def _moves_sheet(playback: Playback, step: int) -> tuple[Sheet, Move]:
    """The moves that were possible at a step, and the best of them, which the board shows."""
    state = playback.ledger.positions[step].state
    heading = _(
        "{name} rolled a {die}. The chance at place {n} after each move, best first:",
        name=state.seat.name,
        die=state.game.die,
        n=len(state.game.ranking) + 1,
    )
    lines = heading, *hints.ranking(state.game, Landmarks(), playback.played)
    return Sheet(lines, beside_board=True), advise(state.game)[0].move

"""A cursor for replaying a log, which moves by step, turn, capture or mistake."""

from functools import cached_property

from p2pludo.analysis import luck
from p2pludo.problem import Problem
from p2pludo.protocol.events import Moved, Passed, Undone
from p2pludo.protocol.log.chronicle import Chronicle
from p2pludo.protocol.views import TableView
from p2pludo.rules import Move

SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16)


class Playback:
    """The step that a replay shows. The ledger holds every position, so any jump is cheap."""

    def __init__(self, ledger: Chronicle) -> None:
        self.ledger = ledger
        self.step = 0
        self.last = ledger.state.position

    @property
    def view(self) -> TableView:
        finished = self.ledger.finished and self.step == self.last
        return TableView(self.ledger.positions[self.step].state, finished=finished)

    @property
    def move(self) -> Moved | None:
        """The move that this step made, if any."""
        return self._move_of(self.step)

    def go_to(self, step: int) -> None:
        if not 0 <= step <= self.last:
            raise Problem(
                "This log has the positions 0 to {last}, not {n}.", last=self.last, n=step
            )
        self.step = step

    def by_step(self, direction: int) -> None:
        self.step = next(iter(self._ahead(direction)), self.step)

    def by_turn(self, direction: int) -> None:
        """Go to the next start of a turn in this direction, or else to that end of the log."""
        turns = (step for step in self._ahead(direction) if self.begins_turn(step))
        self.step = next(turns, self.last if direction > 0 else 0)

    def by_capture(self, direction: int) -> None:
        for step in self._ahead(direction):
            if self.captures(step):
                self.step = step
                return
        raise Problem("There is no further capture in that direction.")

    def by_mistake(self, direction: int) -> None:
        step = next((step for step in self._ahead(direction) if step in self.mistakes), None)
        if step is None:
            raise Problem("No person makes a further mistake in that direction.")
        self.step = step

    @cached_property
    def mistakes(self) -> dict[int, luck.Highlight]:
        """The mistakes to stop at, by step: those that `analyze` lists, and all clear ones."""
        found = luck.mistakes(luck.weigh(self.ledger.course()))
        clear = (each for each in found if each.cost >= luck.CLEAR)
        return {each.roll.step: each for each in (*found[: luck.HIGHLIGHTS], *clear)}

    @property
    def played(self) -> Move | None:
        """The move that was made from the position at this step, if one was."""
        later = (event for each in self.ledger.positions[self.step + 1 :] for event in each.events)
        outcome = next((each for each in later if isinstance(each, Moved | Passed | Undone)), None)
        return outcome.move if isinstance(outcome, Moved) else None

    def captures(self, step: int) -> bool:
        return bool((move := self._move_of(step)) and move.captured)

    def begins_turn(self, step: int) -> bool:
        before, after = (self.ledger.positions[n].state for n in (max(step - 1, 0), step))
        return (before.seat, before.game.turn) != (after.seat, after.game.turn)

    def _ahead(self, direction: int) -> range:
        return range(self.step + direction, self.last + 1 if direction > 0 else -1, direction)

    def _move_of(self, step: int) -> Moved | None:
        return next((e for e in self.ledger.positions[step].events if isinstance(e, Moved)), None)

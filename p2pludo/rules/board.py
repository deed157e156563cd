"""The two boards, and how a piece's progress maps to a field of the shared track.

Progress is counted per colour: -1 in the yard, 0 on the colour's start field, up to `lap - 1` on
the track, and `lap` to `lap + 3` on its goal fields a to d.
"""

from typing import NamedTuple

from p2pludo.rules.problem import Problem

COLOURS = ("red", "blue", "green", "yellow", "purple", "cyan")
PIECES = 4
YARD = -1
MIN_SEATS = 2
MAX_SEATS = 6


class Board(NamedTuple):
    colours: int
    lap: int
    spacing: int  # fields from one start to the next

    @staticmethod
    def seating(players: int) -> "Board":
        """The board for a table of this size."""
        if not MIN_SEATS <= players <= MAX_SEATS:
            raise Problem("A table has 2 to 6 seats, not {count}.", count=players)
        return BOARDS[4 if players <= 4 else 6]

    @property
    def last(self) -> int:
        """The progress of goal field d."""
        return self.lap + PIECES - 1

    def on_track(self, progress: int) -> bool:
        return 0 <= progress < self.lap

    def field(self, colour: int, progress: int) -> int:
        """The track field, counted from red's start, of a piece that is on the track."""
        return (colour * self.spacing + progress) % self.lap


BOARDS = {4: Board(4, 40, 10), 6: Board(6, 48, 8)}


def usual_colours(players: int) -> tuple[int, ...]:
    """Where players sit unless they pick: two face each other, more fill up from red."""
    return (0, 2) if players == 2 else tuple(range(players))

"""The boards, and how a piece's progress maps to a field of the shared track.

Progress is counted per colour: -1 in the yard, 0 on the colour's start field, up to `goal - 1` on
the track, and from `goal` to `last` on the fields that are its own.
"""

import dataclasses
from dataclasses import dataclass, replace

from p2pludo.problem import Problem
from p2pludo.rules.options import PRESETS, Rules

COLOURS = ("red", "blue", "green", "yellow", "purple", "cyan")
PIECES = 4  # of a colour, at most
YARD = -1
MIN_SEATS = 2
MAX_SEATS = 6

_GOAL_FIELDS, _LANE_FIELDS = 4, 5
_STAR = 8  # fields past each start of the English board


@dataclass(frozen=True, slots=True)
class Board:
    """A board's geometry. A classic board ends in a goal with a field for each piece.

    The English one ends in a lane and a `centre`. Its lanes branch off one field before the lap is
    complete, so each colour has one field of the track that it never stands on.
    """

    colours: int
    lap: int  # the fields of the track
    spacing: int  # fields from one start to the next
    centre: bool = False  # all pieces must reach the last field, which holds any number
    shelters: tuple[int, ...] = ()  # the fields safe from capture, as distances past each start
    goal: int = dataclasses.field(init=False)  # the progress of a colour's first field of its own
    home: int = dataclasses.field(init=False)  # from here on, a piece has arrived
    last: int = dataclasses.field(init=False)
    # Per colour: each other colour, and how much further that one has come on the same field.
    leads: tuple[tuple[tuple[int, int], ...], ...] = dataclasses.field(
        init=False, repr=False, compare=False
    )

    def __post_init__(self) -> None:
        goal = self.lap - 1 if self.centre else self.lap
        home = goal + _LANE_FIELDS if self.centre else goal
        object.__setattr__(self, "goal", goal)
        object.__setattr__(self, "home", home)
        object.__setattr__(self, "last", home if self.centre else goal + _GOAL_FIELDS - 1)
        object.__setattr__(self, "leads", tuple(map(self._leads_of, range(self.colours))))

    @staticmethod
    def seating(players: int, rules: Rules = PRESETS["official"]) -> "Board":
        """The board for a table of this size."""
        if not MIN_SEATS <= players <= MAX_SEATS:
            raise Problem("A table has 2 to 6 seats, not {count}.", count=players)
        return board_of(rules, 4 if players <= 4 else 6)

    def on_track(self, progress: int) -> bool:
        return 0 <= progress < self.goal

    def is_shelter(self, progress: int) -> bool:
        return progress % self.spacing in self.shelters and 0 <= progress < self.goal

    def field(self, colour: int, progress: int) -> int:
        """The track field, counted from red's start, of a piece that is on the track."""
        return (colour * self.spacing + progress) % self.lap

    def progress(self, colour: int, field: int) -> int | None:
        """A colour's progress on a track field. None if the colour turns off before that field."""
        progress = (field - colour * self.spacing) % self.lap
        return progress if progress < self.goal else None

    def letter(self, progress: int) -> str:
        """The letter of one of a colour's own fields after the track, counted from a."""
        return chr(ord("a") + progress - self.goal)

    def at_far_end(self, count: int) -> tuple[int, ...]:
        """Where so many pieces stand once none of them can go further."""
        if self.centre:
            return (self.last,) * count
        return tuple(range(self.last + 1 - count, self.last + 1))

    def _leads_of(self, colour: int) -> tuple[tuple[int, int], ...]:
        others = (other for other in range(self.colours) if other != colour)
        return tuple((other, (colour - other) * self.spacing % self.lap) for other in others)


BOARDS = {4: Board(4, 40, 10), 6: Board(6, 48, 8)}
"""The classic boards, by their number of colours."""

_BY_OPTIONS = {
    (name, board.colours, stars): board
    for name, plain, shelters in [
        ("classic", BOARDS[4], (0,)),
        ("classic", BOARDS[6], (0,)),
        ("ludo", Board(4, 52, 13, centre=True), (0, _STAR)),
    ]
    for stars, board in [(False, plain), (True, replace(plain, shelters=shelters))]
}

LONGEST_WAY = 1 + max(board.last for board in _BY_OPTIONS.values())
"""The most fields that a piece passes on any board."""


def board_of(rules: Rules, colours: int) -> Board:
    """The board that these rules name, in the size that has so many colours."""
    try:
        return _BY_OPTIONS[rules.board, colours, rules.stars]
    except KeyError:
        raise Problem(
            "There is no {board} board with {count} colours.", board=rules.board, count=colours
        ) from None


def usual_colours(players: int) -> tuple[int, ...]:
    """Where players sit unless they pick: two face each other, more fill up from red."""
    return (0, 2) if players == 2 else tuple(range(players))

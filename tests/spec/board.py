"""The options and the boards of docs/rules.md."""

from collections import namedtuple

# Each option with its official value. Version 1 has the first group alone, in this order.
FIRST_OPTIONS = {
    "start_out": True,
    "must_enter": True,
    "clear_start": True,
    "capture": "optional",
    "capture_bonus": False,
    "safe_starts": False,
    "three_tries": False,
    "goal_jump": True,
    "play_on": True,
    "two_colours": False,
    "dice": "uniform",
}
LATER_OPTIONS = {
    "board": "classic",
    "pieces": 4,
    "stacks": "off",
    "stars": False,
    "three_sixes": False,
    "goal_bonus": False,
    "backward_capture": False,
    "teams": False,
}
OFFICIAL = FIRST_OPTIONS | LATER_OPTIONS
Rules = namedtuple("Rules", OFFICIAL, defaults=OFFICIAL.values())

YARD = -1
START = 0
STAR = 8  # how far past each start of the ludo board


class Board:
    """Where a piece can stand. A place is its progress, and a field is one of the shared track."""

    def __init__(self, rules, seat_count):
        self.rules = rules
        self.colours = 4 if seat_count <= 4 else 6
        self.has_centre = rules.board == "ludo"
        if self.has_centre:
            self.lap, self.track, self.arrival, self.last = 52, 51, 56, 56
        else:
            self.lap = self.track = self.arrival = 40 if self.colours == 4 else 48
            self.last = self.lap + 3
        self.spacing = self.lap // self.colours

    def side_of(self, colour):
        """The lower colour of two partners, who sit opposite."""
        has_partners = self.rules.teams or self.rules.two_colours
        return colour % (self.colours // 2) if has_partners else colour

    def field(self, colour, progress):
        """The field of the shared track, or None in the yard and on the colour's own fields."""
        if START <= progress < self.track:
            return (colour * self.spacing + progress) % self.lap
        return None

    def is_start(self, field):
        return field % self.spacing == 0

    def is_shelter(self, field):
        is_star = self.has_centre and field % self.spacing == STAR
        return self.rules.stars and (self.is_start(field) or is_star)

    def has_arrived(self, progress):
        return progress >= self.arrival

    def holds_several(self, progress):
        """Whether pieces may share this field of their goal, lane or centre."""
        return self.has_centre and (progress == self.last or self.rules.stacks != "off")

    def furthest(self, count):
        """Where that many pieces stand when they are as far as they can go, the hindmost first."""
        if self.has_centre:
            return [self.last] * count
        return list(range(self.last + 1 - count, self.last + 1))

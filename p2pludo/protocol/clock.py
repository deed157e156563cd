"""Time as a peer has witnessed it."""

TICK = 1.0
"""A node looks at the time at least this often."""

_LONGEST_STEP = 2.0


class Clock:
    """A peer that slept, or was frozen, heard nothing meanwhile and must blame nobody for that.

    So `now` skips any long gap between two readings. `play` also stands still during a pause.
    """

    def __init__(self, reading: float) -> None:
        self.now = 0.0
        self.play = 0.0
        self.paused = False
        self.alarm = 0.0  # the `now` at which the node wants its next tick
        self._reading = reading

    def advance(self, reading: float) -> None:
        step = min(reading - self._reading, _LONGEST_STEP)
        self._reading = reading
        self.now += step
        if not self.paused:
            self.play += step

    def reached(self, moment: float) -> bool:
        """Whether `now` has reached a moment. If not, there will be a tick when it does."""
        if self.now >= moment - 1e-6:
            return True
        self.alarm = min(self.alarm, moment)
        return False

"""A node's own time, and the alarm for its next tick."""

from p2pludo.protocol.timeouts import LONGEST_CLOCK_STEP

_ROUNDING = 1e-6  # sums of floats may fall just short of the moment for which a tick was set


class Clock:
    """Counts only the time during which this peer was awake.

    A peer that slept or was frozen heard nothing meanwhile, and must not blame the others for that.
    So `now` counts at most `LONGEST_CLOCK_STEP` of a gap between two readings. `play` counts like
    `now`, but also stands still during a pause; the players' deadlines are measured on it.
    """

    def __init__(self, reading: float) -> None:
        self.now = 0.0
        self.play = 0.0
        self.paused = False
        self.alarm = 0.0  # the `now` at which the node wants its next tick
        self._reading = reading

    def advance(self, reading: float) -> None:
        step = min(reading - self._reading, LONGEST_CLOCK_STEP)
        self._reading = reading
        self.now += step
        if not self.paused:
            self.play += step

    def has_reached(self, time: float) -> bool:
        return self.now >= time - _ROUNDING

    def wake_at(self, time: float) -> None:
        """Ask for a tick when `now` reaches `time`. A time that is past is ignored."""
        if not self.has_reached(time):
            self.alarm = min(self.alarm, time)

    def wake_now(self) -> None:
        self.alarm = self.now

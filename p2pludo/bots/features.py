"""What a colour's own pieces say about its prospects, as named amounts to be weighed."""

from collections.abc import Iterator

from p2pludo.rules import YARD, Board, Rules
from p2pludo.rules.notation import GOAL

STRETCHES = 8
"""The track has a weight at each eighth of the lap. A piece in between counts towards both."""


def features(rules: Rules, board: Board, own: tuple[int, ...]) -> Iterator[tuple[str, int]]:
    track = [progress for progress in own if board.on_track(progress)]
    goal = [progress for progress in own if progress >= board.lap]
    free = [progress for progress in range(board.lap, board.last + 1) if progress not in goal]
    gaps = sum(field > goal[0] for field in free) if goal else 0
    waiting = own.count(YARD)

    yield f"{len(goal)} in the goal", 1
    for progress in goal:
        yield f"goal {GOAL[progress - board.lap]}", 1
    yield "gaps without jumping", 0 if rules.goal_jump else gaps
    yield "ways into the goal", sum(field - piece <= 6 for piece in track for field in free)

    length = board.lap // STRETCHES
    for progress in track:
        stretch, into = divmod(progress, length)
        yield f"track {stretch}/{STRETCHES}", length - into
        yield f"track {stretch + 1}/{STRETCHES}", into
    yield "progress times pieces in goal", sum(track) * len(goal)
    yield "progress of the last piece", sum(track) if len(free) == 1 else 0
    yield "progress of the leader", max(track, default=0)
    yield "pairs on the track", len(track) * (len(track) - 1) // 2

    stranded = waiting > 0 and not track
    yield "blocking the start", waiting > 0 and 0 in track
    yield "stranded", stranded
    yield "stranded with three tries", stranded and rules.three_tries and not gaps
    yield "waiting with three tries", waiting * rules.three_tries
    yield "waiting without must_enter", waiting * (not rules.must_enter)
    yield "waiting with balanced dice", waiting * (rules.dice == "balanced")
    yield "balanced dice", rules.dice == "balanced"

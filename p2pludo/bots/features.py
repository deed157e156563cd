"""What a colour's own pieces say about its prospects, as named amounts to be weighed."""

from collections.abc import Iterator

from p2pludo.bots.danger import alone
from p2pludo.rules import YARD, Board, Rules
from p2pludo.rules.board import PIECES

STRETCHES = 8
"""The track has a weight at each eighth of its length. A piece in between counts towards both."""


def features(rules: Rules, board: Board, own: tuple[int, ...]) -> Iterator[tuple[str, int]]:
    track = [progress for progress in own if board.on_track(progress)]
    goal = [progress for progress in own if progress >= board.goal]
    free = [p for p in range(board.goal, board.last + 1) if board.centre or p not in goal]
    gaps = sum(field > goal[0] for field in free) if goal else 0
    # Pieces that the rules leave out count as arrived.
    arrived = PIECES - sum(progress < board.home for progress in own)
    waiting = own.count(YARD)

    yield f"{arrived} in the goal", 1
    for progress in goal:
        yield f"goal {board.letter(progress)}", 1
    yield "gaps without jumping", 0 if rules.goal_jump else gaps
    yield "ways into the goal", sum(field - piece <= 6 for piece in track for field in free)

    length = -(-board.goal // STRETCHES)
    for progress in track:
        stretch, into = divmod(progress, length)
        yield f"track {stretch}/{STRETCHES}", length - into
        yield f"track {stretch + 1}/{STRETCHES}", into
    yield "progress times pieces in goal", sum(track) * (PIECES - len(track) - waiting)
    yield "progress of the last piece", sum(track) if len(track) + waiting == 1 else 0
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


def further_features(rules: Rules, board: Board, own: tuple[int, ...]) -> Iterator[tuple[str, int]]:
    """The features that count only under rules that are not `is_basic`, such as with stacks."""
    track = [progress for progress in own if board.on_track(progress)]
    sheltered = list(filter(board.is_shelter, track))
    exposed = [
        progress for progress in alone(own) if progress in track and progress not in sheltered
    ]
    stacked = [progress for progress in track if progress not in (*sheltered, *exposed)]
    in_lane = sum(board.goal <= progress < board.home for progress in own)

    yield "sheltered", len(sheltered)
    yield "progress in shelters", sum(sheltered)
    yield "stacked", len(stacked)
    yield "progress in stacks", sum(stacked)
    yield "in barriers", len(stacked) * (rules.stacks == "barrier")
    yield "progress of the only piece out", sum(track) if len(track) == 1 else 0
    yield "progress of the hindmost", min(track, default=0)
    yield "progress at stake", sum(exposed) - min(exposed, default=0)
    yield f"{len(track) + own.count(YARD)} short of the goal", 1
    yield "pairs in the lane", in_lane * (in_lane - 1) // 2
    yield "waiting only for the lane", in_lane if in_lane and own[0] >= board.goal else 0
    yield "in the lane with a bonus", in_lane * rules.goal_bonus

"""Positions from which a simulated game begins. Each is a function of the usual opening."""

import random

from p2pludo.rules import YARD, Game


def usual(opening):
    return opening


def near_the_goal(opening):
    """Each colour has two pieces left, both beside its own goal, where they meet nobody."""
    lap = opening.board.lap
    near = (lap - 7, lap - 3, lap + 2, lap + 3)
    return Game.at(opening.rules, [own and near for own in opening.pieces], opening.turn)


def colliding(seed):
    """Each colour has two pieces left, placed so that they can capture and be captured.

    One waits just before its goal. The other is a few fields behind the waiting piece of the colour
    before it, or else is still in the yard. Sometimes one colour has only the waiting piece, so
    that it comes home, and may end the game, while the faults last.
    """

    def start(opening):
        rng = random.Random(f"start {seed}")
        _, lap, spacing = opening.board
        colours, pieces = opening.colours, list(opening.pieces)
        waiting = {colour: lap - rng.randint(1, 3) for colour in colours}
        for prey, colour in zip((colours[-1], *colours), colours, strict=False):
            behind = (waiting[prey] + (prey - colour) * spacing - rng.randint(1, 5)) % lap
            hunter = YARD if rng.random() < 0.1 else behind
            pieces[colour] = (hunter, waiting[colour], lap + 2, lap + 3)
        if rng.random() < 0.4:
            leader = rng.choice(colours)
            pieces[leader] = (waiting[leader], lap + 1, lap + 2, lap + 3)
        return Game.at(opening.rules, pieces, opening.turn)

    return start

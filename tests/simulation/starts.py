"""Positions from which a simulated game begins. Each is a function of the usual opening."""

import random

from p2pludo.rules import YARD, Game


def usual(opening):
    return opening


def near_the_goal(opening):
    """Each colour has two pieces left, both beside its own goal, where they meet nobody."""
    goal = opening.board.goal
    near = _with_the_rest_home(opening, goal - 7, goal - 3)
    return Game.at(opening.rules, [own and near for own in opening.pieces], opening.turn)


def half_way(opening):
    """Each colour has two pieces left, which have half a lap and a little more to go."""
    goal = opening.board.goal
    left = _with_the_rest_home(opening, goal - 27, goal - 21)
    return Game.at(opening.rules, [own and left for own in opening.pieces], opening.turn)


def colliding(seed):
    """Each colour has two pieces left, placed so that they can capture and be captured.

    One waits just before its goal. The other is a few fields behind the waiting piece of the colour
    before it, or else is still in the yard. Sometimes one colour has only the waiting piece, so
    that it comes home, and may end the game, while the faults last.
    """

    def start(opening):
        rng = random.Random(f"start {seed}")
        board = opening.board
        colours, pieces = opening.colours, list(opening.pieces)
        waiting = {colour: board.goal - rng.randint(1, 3) for colour in colours}
        for prey, colour in zip((colours[-1], *colours), colours, strict=False):
            behind = board.progress(colour, board.field(prey, waiting[prey] - rng.randint(1, 5)))
            hunter = YARD if rng.random() < 0.1 else behind
            pieces[colour] = _with_the_rest_home(opening, hunter, waiting[colour])
        if rng.random() < 0.4:
            leader = rng.choice(colours)
            pieces[leader] = _with_the_rest_home(opening, waiting[leader])
        return Game.at(opening.rules, pieces, opening.turn)

    return start


def _with_the_rest_home(opening, *out):
    return *out, *opening.board.at_far_end(opening.rules.pieces - len(out))


def placed(*colours):
    """The pieces of each seated colour in turn, as a start."""

    def start(opening):
        given = iter(colours)
        return Game.at(opening.rules, [own and next(given) for own in opening.pieces], opening.turn)

    return start

"""Seeded positions in which many pieces meet."""

from tests.spec.any_rules import any_seat_count
from tests.spec.board import YARD, Rules
from tests.spec.ludo import Game
from tests.spec.position import Move


def crowded_game(rng, options):
    """Pieces stand near one field, at either end of their way, or on another of their colour."""
    seats = list(range(any_seat_count(rng, options)))
    game = Game(Rules(**options), seats)
    position, board = game.position, game.board
    crowd = rng.randrange(board.lap)
    for own in position.pieces.values():
        own[:] = [YARD] * len(own)
    for colour, own in position.pieces.items():
        for _ in range(len(own)):
            near = (crowd + rng.randrange(8) - colour * board.spacing) % board.lap
            ends = [rng.randrange(7), board.last - rng.randrange(9)]
            move = Move(colour, YARD, rng.choice([near, near, *ends, max(own)]))
            if move.target != YARD and position.may_stop(move) and not position.victim(move):
                position.put(*move)
        if position.is_home(colour):
            position.put(colour, min(own), YARD)
    game.roll_off = None
    game.begin_turn(rng.choice(game.colours))
    return game

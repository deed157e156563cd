"""Hints: the moves from best to worst, each with its chance and the plainest thing to say of it."""

from enum import StrEnum
from typing import NamedTuple

from p2pludo.bots.danger import is_ambushed, is_hunting, is_threatened
from p2pludo.bots.evaluation import tempered
from p2pludo.bots.lookahead import ranked
from p2pludo.rules import YARD, Game, Move


class Why(StrEnum):
    """What a move does. The first that applies is given."""

    FINISHES = "finishes"  # It brings your last piece home.
    CAPTURES = "captures"  # It sends another player's piece back to the yard.
    FORFEITS = "forfeits"  # You could capture. If you don't, you lose a piece.
    ENTERS = "enters"  # It brings a new piece out of the yard.
    REACHES_GOAL = "reaches-goal"  # It gets into the goal, where nobody can catch it.
    MAKES_ROOM = "makes-room"  # It moves up in the goal, to make room for the others.
    ESCAPES = "escapes"  # It runs away from a piece that could catch it.
    ONTO_START = "onto-start"  # It stops on someone's start, where a six would catch it.
    INTO_DANGER = "into-danger"  # It stops just ahead of a piece that could catch it.
    CLEARS_START = "clears-start"  # It frees your start for the next piece.
    CHASES = "chases"  # It gets close behind another piece, so you may catch it next time.
    LEADS = "leads"  # It takes your front piece closer to the goal.
    CATCHES_UP = "catches-up"  # It helps a piece at the back to catch up.


class Advice(NamedTuple):
    move: Move
    chance: int  # in millionths, at the best place that is still free
    why: Why


def advise(game: Game) -> tuple[Advice, ...]:
    """Each of the game's moves, the best first. That one is what `hard` plays."""
    side = game.side(game.turn)
    return tuple(
        Advice(move, tempered(game, chances)[side], _explain(game, move, best=rank == 0))
        for rank, (move, chances) in enumerate(ranked(game).items())
    )


def _explain(game: Game, move: Move, *, best: bool) -> Why:
    """The best move is never given a risk as its reason: that is not why it is best."""
    source, target = move
    lap, own = game.board.lap, game.pieces[game.turn] or ()
    threatened = is_threatened(game, target)
    applies = {
        Why.FINISHES: game.play(move).is_home(game.turn),
        Why.CAPTURES: game.victim(move) is not None,
        Why.FORFEITS: game.at_risk is not None,
        Why.ENTERS: source == YARD,
        Why.REACHES_GOAL: source < lap <= target,
        Why.MAKES_ROOM: source >= lap,
        Why.ESCAPES: is_threatened(game, source) and not threatened,
        Why.ONTO_START: not best and is_ambushed(game, target),
        Why.INTO_DANGER: not best and threatened,
        Why.CLEARS_START: source == 0 and YARD in own,
        Why.CHASES: is_hunting(game, target),
        Why.LEADS: not any(source < other < lap for other in own),
    }
    return next((why for why, holds in applies.items() if holds), Why.CATCHES_UP)

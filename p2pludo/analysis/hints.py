"""Hints: the moves from best to worst, each with its chance of winning and a simple reason."""

from enum import StrEnum
from typing import NamedTuple

from p2pludo.bots.danger import is_ambushed, is_covered, is_hunting, is_threatened, shifted, threats
from p2pludo.bots.evaluation import tempered
from p2pludo.bots.levels import ranked
from p2pludo.rules import YARD, Game, Move


class Why(StrEnum):
    """The reason for a move: the first of these that applies. `ui.text.hints` has the sentences."""

    FINISHES = "finishes"
    STRIKES_BACK = "strikes-back"
    CAPTURES = "captures"
    FORFEITS = "forfeits"
    ENTERS = "enters"
    ROLLS_AGAIN = "rolls-again"
    REACHES_GOAL = "reaches-goal"
    MAKES_ROOM = "makes-room"
    NEARS_CENTRE = "nears-centre"
    SHELTERS = "shelters"
    BARS = "bars"
    STACKS = "stacks"
    ESCAPES = "escapes"
    ONTO_START = "onto-start"
    LEAVES_COVER = "leaves-cover"
    BEHIND_DANGER = "behind-danger"
    INTO_DANGER = "into-danger"
    CLEARS_START = "clears-start"
    FREES_PARTNER = "frees-partner"
    CHASES = "chases"
    LEADS = "leads"
    CATCHES_UP = "catches-up"


class Advice(NamedTuple):
    move: Move
    chance: int  # of taking the best place that is still free, in millionths
    why: Why


def advise(game: Game) -> tuple[Advice, ...]:
    """The legal moves, the best first. The best is the move that the `hard` bot plays."""
    side = game.side(game.turn)
    return tuple(
        Advice(move, tempered(game, chances)[side], _explain(game, move, best=rank == 0))
        for rank, (move, chances) in enumerate(ranked(game).items())
    )


def _explain(game: Game, move: Move, *, best: bool) -> Why:
    """The first reason that applies to a move. A risk is never the reason for the best move."""
    source, target = move
    board, own, after = game.board, game.pieces[game.turn] or (), shifted(game, move)
    goal, dangers = board.goal, list(threats(after, target))
    is_risky, joins = bool(dangers) and not best, board.on_track(target) and target in own
    applies = {
        Why.FINISHES: game.play(move).is_home(game.turn),
        Why.STRIKES_BACK: target < source,
        Why.CAPTURES: game.victim(move) is not None,
        Why.FORFEITS: game.at_risk is not None,
        Why.ENTERS: source == YARD,
        Why.ROLLS_AGAIN: game.rules.goal_bonus and game.die != 6 and source < board.home <= target,
        Why.REACHES_GOAL: source < goal <= target,
        Why.MAKES_ROOM: source >= goal and not board.centre,
        Why.NEARS_CENTRE: source >= goal,
        Why.SHELTERS: board.is_shelter(target),
        Why.BARS: joins and game.rules.stacks == "barrier",
        Why.STACKS: joins,
        Why.ESCAPES: is_threatened(game, source) and not dangers,
        Why.ONTO_START: is_risky and is_ambushed(after, target),
        Why.LEAVES_COVER: is_risky and is_covered(game, source),
        Why.BEHIND_DANGER: is_risky and all(danger.target < danger.source for danger in dangers),
        Why.INTO_DANGER: is_risky,
        Why.CLEARS_START: source == 0 and YARD in own,
        Why.FREES_PARTNER: _blocks_partner(game, source),
        Why.CHASES: is_hunting(game, target),
        Why.LEADS: not any(source < other < goal for other in own),
    }
    return next((why for why, holds in applies.items() if holds), Why.CATCHES_UP)


def _blocks_partner(game: Game, progress: int) -> bool:
    """Whether one roll could take a piece of the partner to this field, were it free."""
    board = game.board
    if not board.on_track(progress) or board.is_shelter(progress):
        return False
    for colour in game.colours:
        there = board.progress(colour, board.field(game.turn, progress))
        if colour != game.turn and game.side(colour) == game.side(game.turn) and there is not None:
            in_reach = range(max(there - 6, 0), there) if there else (YARD,)
            return any(piece in in_reach for piece in game.pieces[colour] or ())
    return False

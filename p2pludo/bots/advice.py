"""Hints: the moves from best to worst, each with its chance and the plainest thing to say of it."""

from enum import StrEnum
from typing import NamedTuple

from p2pludo.bots.danger import is_ambushed, is_covered, is_hunting, is_threatened, shifted, threats
from p2pludo.bots.evaluation import tempered
from p2pludo.bots.lookahead import ranked
from p2pludo.rules import YARD, Game, Move


class Why(StrEnum):
    """What a move does. The first that applies is given."""

    FINISHES = "finishes"  # It brings your last piece home.
    STRIKES_BACK = "strikes-back"  # It goes backward, and captures.
    CAPTURES = "captures"  # It sends another player's piece back to the yard.
    FORFEITS = "forfeits"  # You could capture. If you don't, you lose a piece.
    ENTERS = "enters"  # It brings a new piece out of the yard.
    ROLLS_AGAIN = "rolls-again"  # It arrives, which earns another roll.
    REACHES_GOAL = "reaches-goal"  # It gets into the goal, where nobody can catch it.
    MAKES_ROOM = "makes-room"  # It moves up in the goal, to make room for the others.
    NEARS_CENTRE = "nears-centre"  # It moves up its lane.
    SHELTERS = "shelters"  # It stops on a shelter, where nobody can catch it.
    BARS = "bars"  # It makes a barrier, which no rival can pass.
    STACKS = "stacks"  # It joins another of your pieces, and two cannot be caught.
    ESCAPES = "escapes"  # It runs away from a piece that could catch it.
    ONTO_START = "onto-start"  # It stops on someone's start, where a six would catch it.
    LEAVES_COVER = "leaves-cover"  # It leaves a shelter or a stack, and can then be caught.
    BEHIND_DANGER = "behind-danger"  # It stops just behind a piece that could catch it backward.
    INTO_DANGER = "into-danger"  # It stops just ahead of a piece that could catch it.
    CLEARS_START = "clears-start"  # It frees your start for the next piece.
    FREES_PARTNER = "frees-partner"  # It leaves a field that your partner could use next.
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

"""`hint`: the moves in order of their winning chances, each with a reason."""

from p2pludo.analysis.hints import Why, advise
from p2pludo.bots.evaluation import CERTAIN
from p2pludo.problem import Problem
from p2pludo.protocol.views import TableView, View
from p2pludo.rules import Game, Move
from p2pludo.ui.text.language import _
from p2pludo.ui.text.listener import READER, MoveWords


def lines(view: View, moves: MoveWords = READER.moves) -> list[str]:
    if not view.settings.hints:
        raise Problem("Hints are switched off for this game.")
    if not isinstance(view, TableView) or not view.choice or not view.choice.game.moves:
        raise Problem("There is no move for you to choose right now.")
    game = view.choice.game
    heading = _("Your chance at place {n} after each move, best first:", n=len(game.ranking) + 1)
    return [heading, *ranking(game, moves)]


def ranking(game: Game, moves: MoveWords, played: Move | None = None) -> list[str]:
    """A line for each legal move, the best first. A replay has the `played` move marked."""
    return [
        f"  {game.moves.index(move) + 1}) {chance / CERTAIN:>5.1%}  "
        + (_("PLAYED") + " ") * (move == played)
        + f"{moves.route(game, move)}: {reason(why)}"
        for move, chance, why in advise(game)
    ]


def reason_for(game: Game, move: Move) -> str:
    return next(reason(advice.why) for advice in advise(game) if advice.move == move)


def reason(why: Why) -> str:
    return {
        Why.FINISHES: _("it brings your last piece home"),
        Why.STRIKES_BACK: _("it goes backward, and sends another piece to its yard"),
        Why.CAPTURES: _("it sends another piece back to its yard"),
        Why.FORFEITS: _("you could capture, and lose a piece if you do not"),
        Why.ENTERS: _("it brings a new piece out"),
        Why.ROLLS_AGAIN: _("it arrives, and you roll again"),
        Why.REACHES_GOAL: _("in the goal nobody can catch it"),
        Why.MAKES_ROOM: _("it makes room in the goal for the others"),
        Why.NEARS_CENTRE: _("it goes on towards the centre"),
        Why.SHELTERS: _("in a shelter nobody can catch it"),
        Why.BARS: _("it makes a barrier, which no rival can pass"),
        Why.STACKS: _("two on one field cannot be caught"),
        Why.ESCAPES: _("it runs away from a piece that could catch it"),
        Why.ONTO_START: _("on someone's start, a six would catch it"),
        Why.LEAVES_COVER: _("it leaves a safe place, and could be caught"),
        Why.BEHIND_DANGER: _("it stops just behind a piece that could catch it backward"),
        Why.INTO_DANGER: _("it stops just ahead of a piece that could catch it"),
        Why.CLEARS_START: _("it frees your start for the next piece"),
        Why.FREES_PARTNER: _("it frees a field that your partner could use"),
        Why.CHASES: _("it gets close behind a piece that you may catch next"),
        Why.LEADS: _("it takes your front piece closer to the goal"),
        Why.CATCHES_UP: _("it helps a piece at the back to catch up"),
    }[why]

"""The game itself: pure, deterministic, and the same on every peer."""

from p2pludo.problem import Problem
from p2pludo.rules.bag import Bag
from p2pludo.rules.board import COLOURS, YARD, Board
from p2pludo.rules.game import Game
from p2pludo.rules.moves import Move, Reason
from p2pludo.rules.options import Rules

__all__ = ["COLOURS", "YARD", "Bag", "Board", "Game", "Move", "Problem", "Reason", "Rules"]

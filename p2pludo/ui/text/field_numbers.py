"""Describes moves by field numbers: for a written record, and for those who see no board."""

from typing import NamedTuple

from p2pludo.protocol.events import Moved, Penalised
from p2pludo.rules import YARD, Board, Game, Move
from p2pludo.ui.text.language import _
from p2pludo.ui.text.terms import colour_name


def field(board: Board, progress: int) -> str:
    if board.centre and progress >= board.goal:
        lane = _("lane {letter}", letter=board.letter(progress))
        return _("centre") if progress == board.last else lane
    if progress >= board.goal:
        return _("goal {letter}", letter=board.letter(progress))
    return {YARD: _("yard"), 0: _("start")}.get(progress) or _("field {n}", n=progress)


class FieldNumbers(NamedTuple):
    counting: int | None = None  # from whose start; by default each colour counts from its own

    def place(self, board: Board, colour: int, progress: int) -> str:
        if self.counting is None or colour == self.counting or not board.on_track(progress):
            return field(board, progress)
        return _("field {n}", n=board.field(colour - self.counting, progress))

    def route(self, game: Game, move: Move) -> str:
        source, target = (self.place(game.board, game.turn, progress) for progress in move)
        if move.target < move.source:
            return _("{source} back to {target}", source=source, target=target)
        return _("{source} to {target}", source=source, target=target)

    def option(self, game: Game, move: Move) -> str:
        """A move that can be chosen, with what it would bring about."""
        board, route = game.board, self.route(game, move)
        if victim := game.victim(move):
            return _("{route}, captures {colour}", route=route, colour=colour_name(victim[0]))
        if game.at_risk is not None:
            return _(
                "{route}, but you lose the piece on {field} for not capturing",
                route=route,
                field=self.place(board, game.turn, game.at_risk),
            )
        if board.is_shelter(move.target) and move.source != YARD:
            return _("{route}, a shelter", route=route)
        if board.on_track(move.target) and move.target in (game.pieces[game.turn] or ()):
            if game.rules.stacks == "barrier" and not board.is_shelter(move.target):
                return _("{route}, makes a barrier", route=route)
            return _("{route}, joins your piece", route=route)
        return route

    def moved(self, event: Moved) -> str:
        values = {"name": event.player, "route": self.route(event.game, event.move)}
        if event.captured is None:
            return _("{name} moves from {route}.", **values)
        return _(
            "{name} moves from {route} and captures {victim}!", **values, victim=event.captured
        )

    def penalised(self, event: Penalised) -> str:
        return _(
            "{name} missed a capture, so the piece on {field} goes back to the yard.",
            name=event.player,
            field=self.place(event.game.board, event.game.turn, event.progress),
        )

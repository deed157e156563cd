"""Describes moves by what can be seen on the board, whose fields show no numbers."""

from dataclasses import dataclass

from p2pludo.bots.danger import is_threatened, shifted
from p2pludo.protocol.events import Moved, Penalised
from p2pludo.rules import YARD, Game, Move
from p2pludo.ui.text.language import _, ngettext
from p2pludo.ui.text.terms import colour_name

_NEAR = 6  # fields, as far as one roll reaches


@dataclass(frozen=True, slots=True)
class Landmarks:
    """Describes only where a move ends. The move's number on the board shows which piece it is."""

    def route(self, game: Game, move: Move) -> str:
        board, target = game.board, move.target
        if victim := game.victim(move):
            colour = colour_name(victim[0])
            if target < move.source:
                return _("back, and captures {colour}", colour=colour)
            return _("captures {colour}", colour=colour)
        if move.source == YARD:
            return _("out of the yard")
        if board.on_track(target):
            return _on_the_track(game, target)
        if not board.centre:
            return _("into goal {letter}", letter=board.letter(target))
        if target == board.last:
            return _("into the centre")
        return _("onto lane {letter}", letter=board.letter(target))

    def option(self, game: Game, move: Move) -> str:
        route = self.route(game, move)
        if game.at_risk is None or game.victim(move):
            return route
        capture = next(m for m in game.moves if m.source == game.at_risk and game.victim(m))
        return _(
            "{route}, but you lose the piece of move {n} for not capturing",
            route=route,
            n=game.moves.index(capture) + 1,
        )

    def moved(self, event: Moved) -> str:
        """A short sentence for a move that has been made. The board shows where it went."""
        game = event.game
        values = {"name": event.player, "die": game.die}
        if event.captured:
            return _("{name} captures {victim} with a {die}!", **values, victim=event.captured)
        if event.move.source == YARD:
            return _("{name} comes out with a {die}.", **values)
        if event.arrives:
            return _("{name} gets a piece home with a {die}!", **values)
        source, target = event.move
        if is_threatened(shifted(game, event.move), target) and not is_threatened(game, source):
            return _("{name} moves {die}, into danger.", **values)
        return _("{name} moves {die}.", **values)

    def penalised(self, event: Penalised) -> str:
        return _("{name} missed a capture, so that piece goes back to the yard.", name=event.player)


def piece(game: Game, move: Move) -> str:
    """Words for the piece that makes a move, such as "the front piece", with no field numbers."""
    if move.source == YARD:
        return _("a piece from the yard")
    if move.source >= game.board.home:
        return _("a piece in the goal")
    out = sorted({at for at in game.pieces[game.turn] or () if YARD < at < game.board.home})
    if len(out) == 1:
        return _("the piece that is under way")
    if move.source == out[0]:
        return _("the last piece")
    ahead = len(out) - 1 - out.index(move.source)
    return (_("the front piece"), _("the second piece"), _("the third piece"))[ahead]


def _on_the_track(game: Game, target: int) -> str:
    """A field of the track, described by the nearest piece, star, start or goal."""
    board = game.board
    here = board.field(game.turn, target)
    if target in (game.pieces[game.turn] or ()):
        is_barrier = game.rules.stacks == "barrier" and not board.is_shelter(target)
        return _("makes a barrier") if is_barrier else _("joins another piece")
    start, past = divmod(here, board.spacing)
    if not past:
        return _by_start(game, start, 0)
    if board.is_shelter(target):
        return _("onto a star")
    if rival := _nearest_rival(game, here):
        lead, colour = rival
        if lead > 0:
            return _("{n} ahead of {colour}", n=lead, colour=colour_name(colour))
        return _("{n} behind {colour}", n=-lead, colour=colour_name(colour))
    if (left := board.goal - target) <= _NEAR:
        if board.centre:
            return ngettext("just before the lane", "{n} before the lane", left)
        return ngettext("just before the goal", "{n} before the goal", left)
    if past <= board.spacing // 2 or board.goal - target <= board.spacing:
        return _by_start(game, start, past)
    return _by_start(game, (start + 1) % board.colours, past - board.spacing)


def _by_start(game: Game, colour: int, past: int) -> str:
    """A field by its distance from a start. An unused start gets no colour's name."""
    n, name = abs(past), colour_name(colour)
    if colour not in game.colours:
        if past < 0:
            return _("{n} before an unused start", n=n)
        return _("{n} past an unused start", n=n) if past else _("onto an unused start")
    if past < 0:
        return _("{n} before {colour}'s start", n=n, colour=name)
    if past:
        return _("{n} past {colour}'s start", n=n, colour=name)
    return _("onto {colour}'s start", colour=name)


def _nearest_rival(game: Game, here: int) -> tuple[int, int] | None:
    """How far `here` is ahead of the nearest rival piece within a roll, and that piece's colour.

    Of two pieces that are equally near, the one behind `here` is taken.
    """
    board, half = game.board, game.board.lap // 2
    leads = [
        ((here - board.field(colour, progress) + half) % board.lap - half, colour)
        for colour in game.colours
        for progress in game.pieces[colour] or ()
        if game.side(colour) != game.side(game.turn) and board.on_track(progress)
    ]
    near = (rival for rival in leads if abs(rival[0]) <= _NEAR)
    return min(near, key=lambda rival: (abs(rival[0]), rival[0] < 0), default=None)

"""A position, and the calls that lead to the next one."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from p2pludo.problem import Problem
from p2pludo.rules.board import YARD, Board, board_of, usual_colours
from p2pludo.rules.choices import forbidden, legal, offered
from p2pludo.rules.moves import Move, Piece, Pieces, Reason, moved, prey_on
from p2pludo.rules.obstacles import ColourView, holds_stack
from p2pludo.rules.options import Rules
from p2pludo.rules.sides import has_partners, objection, seat_of, side_of

TRIES = 3
SIXES = 2  # how many sixes in a row a turn may play under `three_sixes`

_new = tuple.__new__  # with all the fields at hand, this is twice as quick as calling `Game`


class Game(NamedTuple):
    """An immutable position. Either a roll is due, or `moves` holds the choices for `die`.

    A *side* is the colours that are ranked as one, and a *seat* those of one player (see `sides`).
    """

    rules: Rules
    pieces: Pieces
    turn: int
    die: int = 0  # 0 while a roll is due
    moves: tuple[Move, ...] = ()
    attempt: int = 0  # which of the three tries is due, or 0 in an ordinary turn
    ranking: tuple[int, ...] = ()
    retired: tuple[int, ...] = ()  # the sides that left the board, the earliest first
    over: bool = False
    sixes: int = 0  # under `three_sixes`, how many came in a row before this roll

    @staticmethod
    def new(rules: Rules, players: int = 4, colours: Sequence[int] | None = None) -> "Game":
        """The opening position, with the first colour to roll."""
        if problem := objection(rules, players):
            raise problem
        board = Board.seating(players, rules)
        if has_partners(rules):
            colours = range(board.colours)
        elif colours is None:
            colours = usual_colours(players)
        elif len(set(colours) & set(range(board.colours))) != players or len(colours) != players:
            raise Problem("Each player needs a different colour of the board.")
        opening = (YARD,) * (rules.pieces - 1) + (0 if rules.start_out else YARD,)
        pieces = [opening if colour in colours else None for colour in range(board.colours)]
        return Game.at(rules, pieces, min(colours))

    @staticmethod
    def at(
        rules: Rules,
        pieces: Iterable[Iterable[int] | None],
        turn: int,
        *,
        retired: tuple[int, ...] = (),
    ) -> "Game":
        """A position at the start of `turn`'s turn. Sides already home rank in colour order."""
        placed = tuple(own if own is None else tuple(sorted(own)) for own in pieces)
        game = Game(rules, placed, turn, retired=retired)
        _check_position(game)
        home = tuple(side for side in game.sides if game._all_home(side))
        game = game._replace(ranking=home)._settled()
        return game if game.over and turn in range(len(placed)) else game.begun_by(turn)

    @property
    def board(self) -> Board:
        return board_of(self.rules, len(self.pieces))

    @property
    def colours(self) -> tuple[int, ...]:
        """The colours that have pieces."""
        return tuple(colour for colour, own in enumerate(self.pieces) if own)

    @property
    def sides(self) -> tuple[int, ...]:
        """The sides that have pieces."""
        return tuple(sorted({self.side(colour) for colour in self.colours}))

    @property
    def racing(self) -> tuple[int, ...]:
        """The sides that still play for a place."""
        return () if self.over else tuple(s for s in self.sides if s not in self.ranking)

    @property
    def seats(self) -> tuple[int, ...]:
        """The seats that have pieces."""
        return tuple(sorted({self.seat(colour) for colour in self.colours}))

    @property
    def seats_racing(self) -> tuple[int, ...]:
        """The seats that still have a piece to bring home."""
        left = () if self.over else (c for c in self.colours if not self.is_home(c))
        return tuple(sorted(set(map(self.seat, left))))

    @property
    def at_risk(self) -> int | None:
        """Under `capture=penalty`, the piece that is lost unless this roll captures."""
        if self.rules.capture != "penalty":
            return None
        forward = (move for move in self.moves if YARD != move.source < move.target)
        return max((move.source for move in forward if self.victim(move)), default=None)

    def side(self, colour: int) -> int:
        return side_of(self.rules, len(self.pieces), colour)

    def seat(self, colour: int) -> int:
        return seat_of(self.rules, colour)

    def view_of(self, colour: int) -> ColourView:
        return ColourView(self.rules, self.board, self.pieces, colour)

    def is_home(self, colour: int) -> bool:
        own = self.pieces[colour]
        return own is not None and own[0] >= self.board.home

    def is_third_six(self, die: int) -> bool:
        """Whether `three_sixes` ends the turn at this die."""
        return die == 6 and self.sixes == SIXES

    def victim(self, move: Move) -> Piece | None:
        """The colour and progress of the piece that `move` would capture."""
        return prey_on(self.board, self.pieces, self.turn, move[1])

    def forbidden(self, die: int) -> dict[Move, Reason]:
        """The moves that `die` would make but the rules do not allow, each with the reason."""
        view = self.view_of(self.turn)
        if self.is_third_six(die):
            return dict.fromkeys(offered(view, die), Reason.THIRD_SIX)
        return forbidden(view, die)

    def roll(self, die: int) -> "Game":
        """The position after a roll. If it has no `moves`, the roll lapsed and the next is due."""
        rules, pieces, turn, pending, _, attempt, ranking, retired, over, sixes = self
        if over:
            raise Problem("The game is over.")
        if pending:
            raise Problem("A move is due, not a roll.")
        if type(die) is not int or not 1 <= die <= 6:
            raise Problem("A die shows 1 to 6, not {die!r}.", die=die)
        board = board_of(rules, len(pieces))
        if sixes and self.is_third_six(die):
            return self._turn_from(turn + 1, pieces, board)
        if moves := legal(rules, board, pieces, turn, die):
            return _new(Game, (rules, pieces, turn, die, moves, 0, ranking, retired, False, sixes))
        if die == 6:
            return self._rolling_again(pieces, die)
        if 0 < attempt < TRIES:
            return Game(rules, pieces, turn, 0, (), attempt + 1, ranking, retired)
        return self._turn_from(turn + 1, pieces, board)

    def play(self, move: Move) -> "Game":
        """The position after one of `moves`."""
        rules, pieces, turn, die = self.rules, self.pieces, self.turn, self.die
        if move not in self.moves:
            raise Problem("{move!r} is not a legal move here.", move=move)
        source, target = move
        board = board_of(rules, len(pieces))
        if victim := prey_on(board, pieces, turn, target):
            pieces = moved(pieces, *victim, YARD)
        elif rules.capture == "penalty":
            pieces = self._penalised()
        pieces = moved(pieces, turn, source, target)

        arrives = source < board.home <= target
        if arrives and min(pieces[turn] or ()) >= board.home:
            after = self._replace(pieces=pieces)
            if after._all_home(side := self.side(turn)):
                after = after._replace(ranking=(*self.ranking, side))._settled()
            return after if after.over else after._turn_from(turn + 1, pieces, board)
        if die == 6 or (victim and rules.capture_bonus) or (arrives and rules.goal_bonus):
            return self._rolling_again(pieces, die)
        return self._turn_from(turn + 1, pieces, board)

    def pass_turn(self) -> "Game":
        """Give up the whole turn, with any extra roll. A missed capture has its usual penalty."""
        if self.over:
            raise Problem("The game is over.")
        return self._turn_from(self.turn + 1, self._penalised(), self.board)

    def begun_by(self, colour: int) -> "Game":
        """The same pieces, at the start of `colour`'s turn."""
        if colour not in self.colours or self.is_home(colour):
            raise Problem("Colour {colour!r} is not in the race.", colour=colour)
        return self._turn_from(colour, self.pieces, self.board)

    def retire(self, side: int) -> "Game":
        """Take a side off the board: it resigned, or was removed."""
        if side not in self.racing:
            raise Problem("Colour {colour!r} is not in the race.", colour=side)
        pieces = tuple(None if self.side(c) == side else own for c, own in enumerate(self.pieces))
        game = self._replace(pieces=pieces, retired=(*self.retired, side))._settled()
        if game.over:
            return game
        if self.side(self.turn) == side:
            return game._turn_from(self.turn + 1, pieces, game.board)
        # With pieces gone, the die that is showing may allow other moves than before.
        return game._replace(die=0, moves=()).roll(self.die) if self.die else game

    def _all_home(self, side: int) -> bool:
        return all(self.is_home(colour) for colour in self.colours if self.side(colour) == side)

    def _penalised(self) -> Pieces:
        lost = self.at_risk
        return self.pieces if lost is None else moved(self.pieces, self.turn, lost, YARD)

    def _settled(self) -> "Game":
        """This game, ended and fully ranked if the race is decided."""
        if self.rules.play_on and len(self.racing) <= 1:
            ranking = (*self.ranking, *self.racing, *reversed(self.retired))
        elif not self.rules.play_on and (self.ranking or len(self.racing) == 1):
            ranking = (self.ranking or self.racing)[:1]
        else:
            return self
        return self._replace(die=0, moves=(), attempt=0, ranking=ranking, over=True, sixes=0)

    def _rolling_again(self, pieces: Pieces, die: int) -> "Game":
        rules, turn, ranking, retired = self.rules, self.turn, self.ranking, self.retired
        sixes = self.sixes + 1 if die == 6 and rules.three_sixes else 0
        return _new(Game, (rules, pieces, turn, 0, (), 0, ranking, retired, False, sixes))

    def _turn_from(self, colour: int, pieces: Pieces, board: Board) -> "Game":
        """The turn of `colour`, or else of the next that has a piece to bring home."""
        colour %= board.colours
        while (own := pieces[colour]) is None or own[0] >= board.home:
            colour = (colour + 1) % board.colours
        rules, ranking, retired, attempt = self.rules, self.ranking, self.retired, 0
        if rules.three_tries:
            out = own[own.count(YARD) :]
            attempt = int(out == board.at_far_end(len(out)))
        return _new(Game, (rules, pieces, colour, 0, (), attempt, ranking, retired, False, 0))


def _check_position(game: Game) -> None:
    rules, board = game.rules, game.board
    sides = (*game.sides, *game.retired)
    if not 2 <= len(sides) == len({game.side(side) for side in sides if side < board.colours}):
        raise Problem("A position needs at least two different players.")
    if has_partners(rules) and len(game.colours) != 2 * len(game.sides):
        raise Problem("Each colour needs its partner, the colour opposite.")
    if rules.two_colours and board.colours != 4:
        raise Problem("two_colours needs all the colours of the four-colour board.")
    for colour, own in enumerate(game.pieces):
        if own is None:
            continue
        if len(own) != rules.pieces or not all(
            type(progress) is int and YARD <= progress <= board.last for progress in own
        ):
            raise Problem(
                "A colour has {n} pieces, each at -1 to {last}.", n=rules.pieces, last=board.last
            )
        for progress in set(own) - {YARD}:
            is_doubled = own.count(progress) > 1 and not holds_stack(rules, board, progress)
            if is_doubled or prey_on(board, game.pieces, colour, progress):
                raise Problem("Two pieces cannot share a field.")

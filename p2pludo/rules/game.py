"""A position, and the calls that lead to the next one."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from p2pludo.rules.board import BOARDS, PIECES, YARD, Board, usual_colours
from p2pludo.rules.moves import Move, Pieces, Reason, find_moves, occupant
from p2pludo.rules.options import Rules
from p2pludo.rules.problem import Problem

TRIES = 3


class Game(NamedTuple):
    """An immutable position. Either a roll is due, or `moves` holds the choices for `die`.

    A *side* is what takes a place in the ranking: a colour, or under `two_colours` the pair of
    colours 0 and 2 (side 0) or 1 and 3 (side 1).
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

    @staticmethod
    def new(rules: Rules, players: int = 4, colours: Sequence[int] | None = None) -> "Game":
        """The opening position, with the first colour to roll."""
        board = Board.seating(players)
        if rules.two_colours:
            if players != 2:
                raise Problem("two_colours is for exactly 2 players, not {count}.", count=players)
            colours = range(board.colours)
        elif colours is None:
            colours = usual_colours(players)
        elif len(set(colours) & set(range(board.colours))) != players or len(colours) != players:
            raise Problem("Each player needs a different colour of the board.")
        opening = (YARD, YARD, YARD, 0 if rules.start_out else YARD)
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
        return BOARDS[len(self.pieces)]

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
    def at_risk(self) -> int | None:
        """Under `capture=penalty`, the piece that is lost unless this roll captures."""
        if self.rules.capture != "penalty":
            return None
        hunters = (move.source for move in self.moves if move.source != YARD and self.victim(move))
        return max(hunters, default=None)

    def side(self, colour: int) -> int:
        return colour % 2 if self.rules.two_colours else colour

    def is_home(self, colour: int) -> bool:
        own = self.pieces[colour]
        return own is not None and own[0] >= self.board.lap

    def victim(self, move: Move) -> tuple[int, int] | None:
        """The colour and progress of the piece that `move` would capture."""
        return occupant(self.pieces, self.turn, move.target)

    def held_back(self, die: int) -> dict[int, Reason]:
        """For the progress of each piece that may not move by `die`, the reason."""
        return find_moves(self.rules, self.pieces, self.turn, die)[1]

    def roll(self, die: int) -> "Game":
        """The position after a roll. If it has no `moves`, the roll lapsed and the next is due."""
        rules, pieces, turn, pending, _, attempt, ranking, retired, over = self
        if over:
            raise Problem("The game is over.")
        if pending:
            raise Problem("A move is due, not a roll.")
        if type(die) is not int or not 1 <= die <= 6:
            raise Problem("A die shows 1 to 6, not {die!r}.", die=die)
        if moves := find_moves(rules, pieces, turn, die)[0]:
            return Game(rules, pieces, turn, die, moves, 0, ranking, retired)
        if die == 6 or 0 < attempt < TRIES:
            return Game(
                rules, pieces, turn, 0, (), 0 if die == 6 else attempt + 1, ranking, retired
            )
        return self._next_turn(pieces)

    def play(self, move: Move) -> "Game":
        """The position after one of `moves`."""
        rules, pieces, turn, die, moves, _, ranking, retired, _ = self
        if move not in moves:
            raise Problem("{move!r} is not a legal move here.", move=move)
        source, target = move
        victim = occupant(pieces, turn, target)
        pieces = _moved(pieces if victim else self._penalised(), turn, source, target)
        if victim:
            pieces = _moved(pieces, *victim, YARD)

        after = Game(rules, pieces, turn, 0, (), 0, ranking, retired)
        if after.is_home(turn):
            if after._all_home(side := self.side(turn)):
                after = after._replace(ranking=(*ranking, side))._settled()
            return after if after.over else after._next_turn(pieces)
        if die == 6 or (victim and rules.capture_bonus):
            return after
        return after._next_turn(pieces)

    def pass_turn(self) -> "Game":
        """Give up the whole turn, with any extra roll. A missed capture has its usual penalty."""
        if self.over:
            raise Problem("The game is over.")
        return self._next_turn(self._penalised())

    def begun_by(self, colour: int) -> "Game":
        """The same pieces, at the start of `colour`'s turn."""
        if colour not in self.colours or self.is_home(colour):
            raise Problem("Colour {colour!r} is not in the race.", colour=colour)
        return self._turn_of(colour, self.pieces)

    def retire(self, side: int) -> "Game":
        """Take a side off the board: it resigned, or was removed."""
        if side not in self.racing:
            raise Problem("Colour {colour!r} is not in the race.", colour=side)
        pieces = tuple(None if self.side(c) == side else own for c, own in enumerate(self.pieces))
        game = self._replace(pieces=pieces, retired=(*self.retired, side))._settled()
        if game.over:
            return game
        if self.side(self.turn) == side:
            return game._next_turn(pieces)
        # With pieces gone, the die that is showing may allow other moves than before.
        return game._replace(die=0, moves=()).roll(self.die) if self.die else game

    def _all_home(self, side: int) -> bool:
        return all(self.is_home(colour) for colour in self.colours if self.side(colour) == side)

    def _penalised(self) -> Pieces:
        lost = self.at_risk
        return self.pieces if lost is None else _moved(self.pieces, self.turn, lost, YARD)

    def _settled(self) -> "Game":
        """This game, ended and fully ranked if the race is decided."""
        if self.rules.play_on and len(self.racing) <= 1:
            ranking = (*self.ranking, *self.racing, *reversed(self.retired))
        elif not self.rules.play_on and (self.ranking or len(self.racing) == 1):
            ranking = (self.ranking or self.racing)[:1]
        else:
            return self
        return self._replace(die=0, moves=(), attempt=0, ranking=ranking, over=True)

    def _next_turn(self, pieces: Pieces) -> "Game":
        count, lap, _ = BOARDS[len(pieces)]
        colour = (self.turn + 1) % count
        while (own := pieces[colour]) is None or own[0] >= lap:
            colour = (colour + 1) % count
        return self._turn_of(colour, pieces)

    def _turn_of(self, colour: int, pieces: Pieces) -> "Game":
        attempt = 0
        if self.rules.three_tries:
            out = [progress for progress in pieces[colour] or () if progress != YARD]
            attempt = int(not out or out[0] == self.board.last + 1 - len(out))
        return Game(self.rules, pieces, colour, 0, (), attempt, self.ranking, self.retired)


def _moved(pieces: Pieces, colour: int, source: int, target: int) -> Pieces:
    own = list(pieces[colour] or ())
    own[own.index(source)] = target
    own.sort()
    return (*pieces[:colour], tuple(own), *pieces[colour + 1 :])


def _check_position(game: Game) -> None:
    if len(game.pieces) not in BOARDS:
        raise Problem("A board has 4 or 6 colours, not {count}.", count=len(game.pieces))
    sides = (*game.sides, *game.retired)
    if not 2 <= len(sides) == len({game.side(side) for side in sides if side < len(game.pieces)}):
        raise Problem("A position needs at least two different players.")
    if game.rules.two_colours and (len(game.pieces), len(game.colours)) != (4, 2 * len(game.sides)):
        raise Problem("two_colours needs all the colours of the four-colour board.")
    last = game.board.last
    for colour, own in enumerate(game.pieces):
        if own is None:
            continue
        if len(own) != PIECES or not all(type(p) is int and YARD <= p <= last for p in own):
            raise Problem("A colour has four pieces, each at -1 to {last}.", last=last)
        if any(p != YARD and (own.count(p) > 1 or occupant(game.pieces, colour, p)) for p in own):
            raise Problem("Two pieces cannot share a field.")

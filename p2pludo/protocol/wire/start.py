"""The position at which a game starts, if that is not the opening."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from p2pludo.protocol.wire.codec import Size
from p2pludo.protocol.wire.crypto import Hash
from p2pludo.rules import Bag, Game, Rules, notation
from p2pludo.rules.board import MAX_SEATS

_Numbers = Annotated[tuple[int, ...], Size(0, MAX_SEATS)]
_Faces = Annotated[tuple[int, ...], Size(1, 12)]


@dataclass(frozen=True, slots=True)
class Placement:
    """A `Game` without its rules."""

    pieces: Annotated[tuple[_Numbers, ...], Size(0, MAX_SEATS)]  # progress plus one, by colour
    turn: int
    die: int
    attempt: int
    sixes: int
    ranking: _Numbers
    retired: _Numbers

    @staticmethod
    def of(game: Game) -> "Placement":
        pieces = tuple(tuple(progress + 1 for progress in own or ()) for own in game.pieces)
        turn = game.turn, game.die, game.attempt, game.sixes
        return Placement(pieces, *turn, game.ranking, game.retired)

    def game(self, rules: Rules) -> Game:
        """Raises `ValueError` unless these rules allow the position."""
        pieces = [[progress - 1 for progress in own] or None for own in self.pieces]
        game = Game.at(rules, pieces, self.turn, retired=self.retired)
        return notation.within_turn(game, self.die, self.attempt, self.sixes, self.ranking)


@dataclass(frozen=True, slots=True)
class Origin:
    game: Hash
    head: Hash


@dataclass(frozen=True, slots=True)
class Start:
    placement: Placement
    bags: Annotated[tuple[_Faces, ...], Size(0, MAX_SEATS)]  # by colour
    roll_off: bool  # who begins is still to be decided
    purpose: Literal["practice", "continuation", "unwitnessed"]  # "unwitnessed" also continues
    origin: Origin | None

    @property
    def continues(self) -> Hash | None:
        """The id of the older game that this one continues, if any."""
        return self.origin.game if self.origin and self.purpose != "practice" else None

    def fits(self, opening: Game) -> bool:
        """Whether this start is well formed, and possible with the rules and seats of `opening`."""
        try:
            game, full = self.placement.game(opening.rules), Bag.full(opening.rules)
        except ValueError:
            return False
        staying = tuple(c for c in opening.colours if opening.side(c) not in game.retired)
        return (
            Placement.of(game) == self.placement
            and (len(game.pieces), game.colours) == (len(opening.pieces), staying)
            and set(game.retired) <= set(opening.sides)
            and _could_be_ranked(game)
            and len(self.bags) == len(game.pieces)
            and all(_could_be_left(faces, full) for faces in self.bags)
            and not (self.roll_off and game.die)
            and (self.purpose == "practice" or self.origin is not None)
        )


def _could_be_ranked(game: Game) -> bool:
    """Whether some side is not home, and the ranking is one that the rules could have made.

    The sides that are home may be in any order. All places after theirs follow from the position.
    """
    by_rule = Game.at(game.rules, game.pieces, game.turn, retired=game.retired)
    not_home = {game.side(colour) for colour in game.colours if not game.is_home(colour)}
    home = len(game.sides) - len(not_home)
    return bool(not_home) and game.ranking[home:] == by_rule.ranking[home:]


def _could_be_left(faces: Sequence[int], full: Bag) -> bool:
    """Whether drawing from a full bag could leave these faces in it."""
    if not full.balanced:
        return faces == full.faces
    return list(faces) == sorted(faces) and Counter(faces) <= Counter(full.faces)

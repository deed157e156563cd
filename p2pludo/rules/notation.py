"""A position on one line, for tests and bug reports.

    official,capture=must y,y,4,20/y,y,y,37/-/- red die=3

The words are the rules, each colour's pieces, and the colour to play. A piece is `y` in the yard,
its progress on the track, or a letter from `a` on its own fields; `-` is an empty seat. Then
follow, where they apply, `die=`, `try=`, `sixes=`, `ranking=` and `retired=`.
"""

from p2pludo.problem import Problem
from p2pludo.rules.board import COLOURS, YARD, Board, board_of
from p2pludo.rules.game import SIXES, TRIES, Game
from p2pludo.rules.options import PRESETS, Rules


def write(game: Game) -> str:
    preset = game.rules.nearest_preset()
    changes = game.rules.differences(PRESETS[preset])
    words = [
        ",".join([preset, *(f"{option}={value}" for option, value in changes.items())]),
        "/".join(
            ",".join(_write_piece(game.board, piece) for piece in own) if own else "-"
            for own in game.pieces
        ),
        COLOURS[game.turn],
    ]
    extras = {
        "die": game.die,
        "try": game.attempt,
        "sixes": game.sixes,
        "ranking": ",".join(COLOURS[side] for side in game.ranking),
        "retired": ",".join(COLOURS[side] for side in game.retired),
    }
    return " ".join(words + [f"{name}={value}" for name, value in extras.items() if value])


def read(line: str) -> Game:
    """The position that `write` turns into this line. Raises `Problem` for any other line."""
    try:
        return _read(line.lower().split())
    except Problem:
        raise
    except (ValueError, KeyError, IndexError):
        raise Problem("{line!r} is not a position.", line=line) from None


def _read(words: list[str]) -> Game:
    rule_word, piece_word, turn_word, *rest = words
    preset, *changes = rule_word.split(",")
    rules = Rules.preset(preset, **dict(change.split("=") for change in changes))
    groups = piece_word.split("/")
    board = board_of(rules, len(groups))
    extras = dict(word.split("=") for word in rest)
    die, attempt, sixes = (int(extras.pop(name, 0)) for name in ("die", "try", "sixes"))
    ranking, retired = (_read_colours(extras.pop(name, "")) for name in ("ranking", "retired"))
    pieces = [
        None if group == "-" else [_read_piece(board, piece) for piece in group.split(",")]
        for group in groups
    ]
    turn = COLOURS.index(turn_word)
    if extras:
        raise ValueError
    if not any(pieces[turn : turn + 1]) and not retired:  # who retires can end a game
        raise Problem("The colour that is to move has no pieces in that position.")
    if any(own and len(own) != rules.pieces for own in pieces):
        raise Problem("Under those rules each colour has {n} pieces.", n=rules.pieces)
    game = Game.at(rules, pieces, turn, retired=retired)
    return within_turn(game, die, attempt, sixes, ranking)


def within_turn(game: Game, die: int, attempt: int, sixes: int, ranking: tuple[int, ...]) -> Game:
    """Add to `Game.at` what the pieces do not show. Raises `ValueError` for what cannot be."""
    if ranking and sorted(ranking) != sorted(game.ranking):
        raise ValueError
    if attempt and not (game.attempt and 0 < attempt <= TRIES):
        raise ValueError
    if sixes and not (game.rules.three_sixes and 0 < sixes <= SIXES and not game.over):
        raise ValueError
    game = game._replace(ranking=ranking or game.ranking, attempt=attempt, sixes=sixes)
    if die and not (game := game.roll(die)).moves:
        raise Problem("A {die} allows no move in that position.", die=die)
    return game


def _write_piece(board: Board, progress: int) -> str:
    if progress >= board.goal:
        return board.letter(progress)
    return "y" if progress == YARD else str(progress)


def _read_piece(board: Board, word: str) -> int:
    named = {board.letter(progress): progress for progress in range(board.goal, board.last + 1)}
    named["y"] = YARD
    return named[word] if word in named else int(word)


def _read_colours(word: str) -> tuple[int, ...]:
    return tuple(COLOURS.index(name) for name in word.split(",") if name)

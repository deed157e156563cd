"""The section Starting from a position of protocol.md."""

from collections import Counter
from itertools import combinations

from tests.spec.board import YARD
from tests.spec.encoding import HASH, array, distinct, either, require
from tests.spec.ludo import FACES

POSITION = (array(array(int)), int, int, int, int, array(int), array(int))
PURPOSE = either("practice", "continuation", "unwitnessed")
START = (POSITION, array(array(int, 0, 12)), bool, PURPOSE, either(None, (HASH, HASH)))


def is_unwitnessed(start):
    return start[3] == "unwitnessed"


def set_up(game, start):
    """Check a start, and put a new game into its position."""
    (pieces, turn, die, attempt, sixes, ranking, retired), bags, roll_off, purpose, origin = start
    require(purpose == "practice" or origin, "a continuation of no game")
    require(not (roll_off and die), "a die before the roll-off")
    place_pieces(game, pieces, retired)
    give_places(game, ranking, retired)
    give_turn(game, turn, attempt, sixes)
    show_die(game, die, attempt)
    fill_bags(game, bags)
    if roll_off:
        game.roll_off = dict.fromkeys(game.racing)
        game.resume()


def place_pieces(game, pieces, retired):
    board = game.board
    require(distinct(retired) and set(retired) <= set(game.sides), "bad retired sides")
    require(len(pieces) == board.colours, "not a list of pieces for each colour")
    game.position.pieces = {}
    for colour, own in enumerate(pieces):
        is_on_board = colour in game.colours and board.side_of(colour) not in retired
        require(len(own) == (game.rules.pieces if is_on_board else 0), "a wrong number of pieces")
        require(own == sorted(own), "the pieces do not rise")
        require(all(place - 1 <= board.last for place in own), "a piece is off the board")
        if own:
            game.position.pieces[colour] = [place - 1 for place in own]
    out = [(c, place) for c, own in game.position.pieces.items() for place in own if place != YARD]
    require(not any(collide(board, *pair) for pair in combinations(out, 2)), "a shared field")


def collide(board, one, other):
    """Whether two pieces, each a colour and a progress, are on a field that holds only one."""
    field = board.field(*one)
    if field is None:
        return one == other and not board.holds_several(one[1])
    may_share = board.is_shelter(field) or (one == other and board.rules.stacks != "off")
    return field == board.field(*other) and not may_share


def give_places(game, ranking, retired):
    """Let the sides come home and leave again, which must give this very ranking."""
    staying = [side for side in game.sides if side not in retired]
    home = [side for side in staying if all(map(game.position.is_home, game.side_with(side)))]
    require(home != staying, "no side on the board has a piece to bring home")
    require(set(home) <= set(ranking), "a side is home without a place")
    for places, sides in (game.gone, retired), (game.home, [s for s in ranking if s in home]):
        for side in sides:
            require(side in game.sides, "a side races on after the end")
            game.retire(side, places)
    require(game.ranking == ranking, "not the ranking that the rules give")


def give_turn(game, turn, attempt, sixes):
    require(game.over or game.has_turns(turn), "the turn of a colour that cannot move")
    require(turn < game.board.colours, "the turn of a colour that is not on the board")
    has_tries = game.rules.three_tries and not game.over and game.position.needs_a_six(turn)
    require(attempt <= (3 if has_tries else 0), "a try that is not due")
    require(sixes <= (2 if game.rules.three_sixes and not game.over else 0), "too many sixes")
    game.roll_off, game.turn, game.sixes = None, turn, sixes
    game.tries = 4 - attempt if attempt else 1


def show_die(game, die, attempt):
    if die:
        require(die in FACES and not attempt and not game.over, "a die that cannot be showing")
        game.roll(die)
        require(game.die, "a die that allows no move")


def fill_bags(game, bags):
    require(len(bags) == game.board.colours, "not a bag for each colour")
    for colour, bag in enumerate(bags):
        if game.rules.dice == "uniform":
            require(bag == list(FACES), "a bad bag")
        else:
            require(bag and bag == sorted(bag) and Counter(bag) <= Counter(FACES * 2), "a bad bag")
            game.bags[colour] = list(bag)

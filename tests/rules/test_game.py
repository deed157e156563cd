import pytest

from p2pludo import Game, Move, Rules
from p2pludo.rules.notation import read, write


def after(line, *actions):
    """Play dice (numbers) and moves (pairs) from a position; give the rest of its notation."""
    game = read(line)
    for action in actions:
        game = game.roll(action) if isinstance(action, int) else game.play(Move(*action))
    return write(game).split(" ", 1)[1]


def test_the_openings():
    assert write(Game.new(Rules(), players=2)) == "official y,y,y,0/-/y,y,y,0/- red"
    assert Game.new(Rules.preset("casual"), players=5).pieces == ((-1,) * 4,) * 5 + (None,)
    assert Game.new(Rules(two_colours=True), players=2).colours == (0, 1, 2, 3)


def test_the_turn_passes_when_the_only_piece_overshoots():
    assert after("official 39,b,c,d/y,y,y,0/-/- red", 3) == "39,b,c,d/y,y,y,0/-/- blue"


def test_an_unusable_six_earns_another_roll():
    assert after("official 39,b,c,d/y,y,y,0/-/- red", 6) == "39,b,c,d/y,y,y,0/-/- red"


def test_three_sixes_simply_go_on():
    sixes = [6, (0, 6), 6, (-1, 0), 6, (6, 12)]
    assert after("official y,y,y,0/y,y,y,y/-/- red", *sixes) == "y,y,0,12/y,y,y,y/-/- red"


def test_the_last_piece_home_earns_no_roll_and_that_colour_rolls_no_more():
    line = "official 34,b,c,d/y,y,y,y/y,y,y,y/- red"
    assert after(line, 6, (34, 40)).endswith(" blue ranking=red")
    assert after(line, 6, (34, 40), 1, 1).endswith(" blue ranking=red")


def test_three_tries():
    line = "official,three_tries=on y,y,c,d/y,y,y,0/-/- red try=1"
    assert after(line, 1).endswith("red try=2")
    assert after(line, 1, 2).endswith("red try=3")
    assert after(line, 1, 2, 3).endswith("blue")
    assert after(line, 1, 6, (-1, 0), 2, (0, 2)).endswith("blue")


def test_no_three_tries_while_a_goal_piece_could_move_up():
    game = Game.at(Rules(three_tries=True), [(-1, -1, 41, 43), (-1, -1, -1, 0), None, None], 0)
    assert game.roll(5).turn == 1


def test_a_six_that_cannot_be_used_ends_the_tries():
    line = "casual,three_tries=on,safe_starts=on y,y,y,y/y,y,y,30/-/- red try=1"
    assert after(line, 6, 1).endswith("blue")


def test_the_penalty_takes_the_furthest_piece_that_could_have_captured():
    line = "official,capture=penalty y,4,14,20/y,y,7,37/-/- red die=3"
    assert read(line).at_risk == 14
    assert after(line, (20, 23)) == "y,y,4,23/y,y,7,37/-/- blue"
    assert after(line, (4, 7)) == "y,7,14,20/y,y,y,7/-/- blue"
    assert read(line).pass_turn().pieces[0] == (-1, -1, 4, 20)


def test_a_capture_missed_from_the_yard_costs_nothing():
    line = "casual,capture=penalty y,y,y,5/y,y,y,30/-/- red die=6"
    assert after(line, (5, 11)) == "y,y,y,11/y,y,y,30/-/- red"


def test_a_capturing_six_earns_one_roll():
    line = "casual,capture_bonus=on y,y,y,5/y,y,y,1/-/- red"
    assert after(line, 6, (5, 11), 1, (11, 12)).endswith("blue")
    assert after(line.replace(",5/", ",8/"), 3, (8, 11)).endswith("red")


def test_two_colours_are_partners_and_win_together():
    assert not read("official,two_colours=on y,y,y,18/y,y,y,y/y,y,y,1/y,y,y,y red").roll(3).moves
    line = "official,two_colours=on 39,b,c,d/y,y,y,y/39,b,c,d/y,y,y,y red"
    assert after(line, 1, (39, 40)).endswith(" blue")
    assert after(line, 1, (39, 40), 1, 1, (39, 40)).endswith("ranking=red,blue")


def test_without_play_on_only_the_first_gets_a_place():
    game = read("casual y,y,y,y/39,b,c,d/y,y,y,y/- blue die=1").play(Move(39, 40))
    assert (game.over, game.ranking) == (True, (1,))


def test_those_who_retire_rank_last_the_earliest_lowest():
    game = Game.new(Rules(), players=4).retire(0).retire(2)
    assert (game.turn, game.pieces[0], game.over) == (1, None, False)
    assert game.retire(1).ranking == (3, 1, 2, 0)
    assert Game.new(Rules.preset("casual"), players=2).retire(0).ranking == (2,)


def test_a_choice_follows_the_pieces_that_are_left():
    game = read("official,capture=must y,y,4,20/y,y,y,37/y,y,y,y/- red die=3")
    assert game.retire(1).moves == ((4, 7), (20, 23))


@pytest.mark.parametrize(
    "call",
    [
        lambda game: game.roll(0),
        lambda game: game.roll(7),
        lambda game: game.roll(1).roll(1),
        lambda game: game.play(Move(0, 1)),
        lambda game: game.roll(1).play(Move(0, 2)),
        lambda game: game.retire(0).roll(1),
        lambda game: Game.new(game.rules, players=7),
        lambda game: Game.new(game.rules, players=2, colours=[0, 4]),
        lambda game: Game.new(Rules(two_colours=True), players=3),
        lambda game: Game.at(game.rules, game.pieces, turn=1),
        lambda game: Game.at(game.rules, [(-1, -1, 3, 3), (-1,) * 4, None, None], 0),
        lambda game: Game.at(game.rules, [(-1, -1, -1, 10), (-1, -1, -1, 0), None, None], 0),
        lambda game: Game.at(game.rules, [(-1, -1, -1, 44), (-1,) * 4, None, None], 0),
    ],
)
def test_an_illegal_call_raises(call):
    with pytest.raises(ValueError):
        call(Game.new(Rules(), players=2))

import pytest

from p2pludo import Game, Move, Rules
from p2pludo.rules import Reason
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


def test_a_third_six_is_not_played_and_ends_the_turn():
    line = "ludo y,y,y,0/y,y,y,y/-/- red"
    assert after(line, 6, (0, 6), 6, (6, 12)) == "y,y,y,12/y,y,y,y/-/- red sixes=2"
    assert after(line, 6, (0, 6), 6, (6, 12), 6) == "y,y,y,12/y,y,y,y/-/- blue"
    assert after(line, 6, (0, 6), 6, (6, 12), 5, (12, 17), 6, (-1, 0)).endswith("blue sixes=1")


def test_a_third_six_with_no_legal_move_ends_the_turn_too():
    line = "ludo e,f,f,f/y,y,y,y/-/- red"
    assert after(line, 6, 6).endswith("red sixes=2")
    assert after(line, 6, 6, 6).endswith("blue")
    assert set(read(f"{line} sixes=2").forbidden(6).values()) == {Reason.THIRD_SIX}


def test_another_number_between_sixes_begins_the_count_anew():
    line = "mobile y,y,y,0/y,y,y,1/-/- red"
    assert after(line, 6, (0, 6), 6, (6, 12), 2, (12, 14), 6).endswith("red die=6")


def test_a_piece_that_arrives_earns_one_roll_unless_it_is_the_last():
    assert after("mobile y,y,y,d/y,y,y,y/-/- red", 2, (54, 56)).endswith("red")
    assert after("mobile y,y,y,50/y,y,y,y/-/- red", 2, (50, 52)).endswith("blue")
    assert after("mobile y,y,5,50/y,y,y,y/-/- red", 6, (50, 56), 1, (5, 6)).endswith("blue")
    assert after("mobile,play_on=on d,f,f,f/y,y,y,y/y,y,y,y/- red", 2, (54, 56)).endswith(
        "blue ranking=red"
    )
    classic = "casual,goal_bonus=on y,y,39,a/y,y,y,y/-/- red"
    assert after(classic, 2, (39, 41)).endswith("red")
    assert after(classic, 2, (40, 42)).endswith("blue")


def test_a_colour_is_not_home_in_its_lane():
    assert not read("ludo a,b,c,d/y,y,y,y/-/- red").is_home(0)
    assert read("quick a,b/y,y/-/- blue").ranking == (0,)


def test_three_tries_need_every_piece_that_is_out_at_the_far_end():
    def has_tries(rules, *own):
        return Game.at(rules, [own, (-1,) * len(own), None, None], 0).attempt == 1

    ludo, quick = Rules.preset("ludo", three_tries=True), Rules.preset("quick")
    assert has_tries(ludo, -1, -1, 56, 56) and not has_tries(ludo, -1, -1, 55, 56)
    assert has_tries(quick, -1, 43) and not has_tries(quick, -1, 41)


def test_leaving_out_a_backward_capture_costs_nothing_and_making_one_saves_a_piece():
    rules = "casual,capture=penalty,backward_capture=on"
    assert read(f"{rules} y,y,y,9/y,y,y,36/-/- red die=3").at_risk is None
    both = f"{rules} y,y,9,20/y,y,13,36/-/- red die=3"
    assert after(both, (9, 6)) == "y,y,6,20/y,y,y,13/-/- blue"
    assert after(both, (9, 12)) == "y,y,y,12/y,y,13,36/-/- blue"


def test_partners_pass_each_others_barriers_and_share_only_shelters():
    line = "ludo,teams=on y,y,y,29/y,y,y,y/y,y,5,5/y,y,y,y red"
    assert read(line).roll(3).moves == ((29, 32),) and not read(line).roll(2).moves
    assert read("mobile,teams=on y,y,y,31/y,y,y,y/y,y,y,8/y,y,y,y red die=3").moves == ((31, 34),)


def test_a_team_takes_its_place_when_both_are_home():
    line = "official,pieces=2,teams=on y,0/47,d/y,0/y,0/47,d/y,0 blue"
    game = read(line).roll(1).play(Move(47, 48))
    assert (game.ranking, game.racing, game.seats_racing) == ((), (0, 1, 2), (0, 2, 3, 4, 5))
    game = game.begun_by(4).roll(1).play(Move(47, 48))
    assert (game.ranking, game.over) == ((1,), False)
    assert game.retire(2).ranking == (1, 0, 2)


@pytest.mark.parametrize(
    ("options", "players", "limit"),
    [
        ({"board": "ludo"}, 5, "The ludo board is for 2 to 4 players, not 5"),
        ({"teams": True}, 3, "teams is for 4 or 6 players, not 3"),
        ({"teams": True}, 2, "teams is for 4 or 6 players, not 2"),
        ({"teams": True, "board": "ludo"}, 6, "The ludo board is for 2 to 4"),
        ({"teams": True, "two_colours": True}, 4, "teams and two_colours exclude each other"),
    ],
)
def test_a_table_that_cannot_be_played_names_the_limit(options, players, limit):
    with pytest.raises(ValueError, match=limit):
        Game.new(Rules(**options), players)


@pytest.mark.parametrize(
    "line",
    [
        "official,stacks=safe y,y,a,a/y,y,y,y/-/- red",
        "official,stacks=safe y,y,y,15/y,y,y,5/-/- red",
        "official,stars=on y,y,5,5/y,y,y,y/-/- red",
        "official y,y,y,e/y,y,y,y/-/- red",
        "quick y,y,y,y/y,y,y,y/-/- red",
        "ludo y,y,y,y/y,y,y,y/-/-/-/- red",
        "ludo y,y,y,y/y,y,y,y/-/- red sixes=3",
        "casual y,y,y,y/y,y,y,y/-/- red sixes=1",
        "official,teams=on y,y,y,y/y,y,y,y/y,y,y,y/- red",
    ],
)
def test_a_position_that_the_options_do_not_allow_is_refused(line):
    with pytest.raises(ValueError):
        read(line)

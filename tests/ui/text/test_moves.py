"""How moves are told: by what is on the board, or in one count of the fields."""

import random
import re

import pytest

from p2pludo.protocol import events
from p2pludo.protocol.views import TableView
from p2pludo.rules import Game, Rules, notation
from p2pludo.rules.options import PRESETS
from p2pludo.ui.text import landmarks, language, spoken, wording
from p2pludo.ui.text.field_numbers import FieldNumbers
from p2pludo.ui.text.landmarks import Landmarks
from p2pludo.ui.text.listener import Listener
from tests.tables import Signers


@pytest.mark.parametrize(
    ("position", "told"),
    [
        ("casual y,y,y,11/y,y,y,2/-/- red die=4", ["3 ahead of blue"]),
        ("casual y,y,y,12/y,y,1,7/-/- red die=3", ["2 behind blue"]),
        ("casual y,y,y,12/y,y,3,7/-/- red die=3", ["2 ahead of blue"]),
        ("casual y,y,y,1/y,y,y,29/-/- red die=1", ["3 ahead of blue"]),
        (
            "casual y,y,14,17/-/y,y,y,y/- red die=6",
            ["out of the yard", "onto green's start", "3 past green's start"],
        ),
        (
            "casual y,y,y,y/y,y,5,28/-/- blue die=3",
            ["2 before an unused start", "1 past red's start"],
        ),
        (
            "casual y,34,37,38/y,y,y,y/-/- red die=2",
            ["4 before the goal", "just before the goal", "into goal a"],
        ),
        (
            "mobile,backward_capture=on 5,17,20,c/y,y,y,1/-/- red die=3",
            [
                "onto a star",
                "back, and captures blue",
                "joins another piece",
                "3 before an unused start",
                "into the centre",
            ],
        ),
        (
            "ludo y,4,6,50/y,y,y,y/-/- red die=2",
            ["makes a barrier", "5 before blue's start", "onto lane b"],
        ),
        (
            "casual,capture=penalty y,y,1,9/y,y,y,2/-/- red die=3",
            [
                "4 past red's start, but you lose the piece of move 2 for not capturing",
                "captures blue",
            ],
        ),
    ],
)
def test_a_move_is_told_by_the_nearest_thing_that_matters(position, told):
    game = notation.read(position)
    assert [Landmarks().option(game, move) for move in game.moves] == told


def test_without_numbers_on_the_board_the_piece_is_named():
    game = notation.read("casual y,2,22,a/y,y,y,y/-/- red die=1")
    told = [landmarks.piece(game, move) for move in game.moves]
    assert told == ["the last piece", "the front piece", "a piece in the goal"]


@pytest.mark.parametrize(
    ("position", "told"),
    [
        ("casual y,y,y,4/y,y,y,2/-/- red die=2", "Mia moves 2."),
        ("casual y,y,y,9/y,y,y,2/-/- red die=5", "Mia moves 5, into danger."),
        ("casual y,y,y,13/y,y,y,2/-/- red die=2", "Mia moves 2."),
        ("casual y,y,y,38/y,y,y,2/-/- red die=2", "Mia gets a piece home with a 2!"),
    ],
)
def test_a_move_that_was_made_is_told_by_what_matters(position, told):
    game = notation.read(position)
    assert Landmarks().moved(events.Moved("Mia", game.moves[0], None, game)) == told


@pytest.mark.parametrize("preset", PRESETS)
def test_no_move_of_a_game_is_told_by_a_field_number(preset):
    rng, game = random.Random(0), Game.new(Rules.preset(preset, capture="penalty"), 4)
    while not game.over:
        if (game := game.roll(rng.randint(1, 6))).moves:
            move = rng.choice(game.moves)
            told = (
                Landmarks().option(game, move),
                Landmarks().moved(events.Moved("A", move, None, game)),
            )
            assert not re.search("field|-\\d|\\b0 ", " ".join(told))
            game = game.play(move)


def test_a_screen_reader_hears_one_number_for_one_field():
    before = notation.read("casual y,y,y,y/y,y,y,y/y,y,y,y/y,y,y,5 yellow die=4")
    state = Signers(4).state._replace(game=before.play(before.moves[0]))
    for seat, field in (0, "field 39"), (3, "field 9"):
        view = TableView(state, state.charter.seats[seat].key)
        moved = events.Moved("Di", before.moves[0], None, before)
        assert wording.sentence(moved, Listener.at(view, sees_board=False)).endswith(field + ".")
        assert spoken.position(view)[-1].endswith(field + ".")


def test_before_a_choice_it_hears_who_is_within_reach():
    game = notation.read("casual y,8,16,30/y,y,y,1/y,y,y,3/- red die=4")
    assert spoken.dangers(game, FieldNumbers(0)) == [
        "Your piece on field 16 is within reach of blue."
    ]
    assert [spoken.option(game, move, FieldNumbers(0)) for move in game.moves] == [
        "field 8 to field 12, within reach of blue",
        "field 16 to field 20, within reach of green, can then reach green",
        "field 30 to field 34",
    ]


NEWS = [
    events.Waiting(("B",)),
    events.Waiting(("B",), deserted=True),
    events.Paused(("B",)),
    events.KickWanted("A", "B"),
    events.Waiting(("B",), stale=True),
    events.Away("B", stand_in=True),
    events.RematchOffered("A"),
    events.Rewound(2),
    events.Cheated("B", conflict=True),
]


@pytest.mark.parametrize("tongue", ["en", "de"])
def test_a_player_reads_no_jargon_and_a_spectator_no_advice_for_players(tongue):
    language.use(tongue)
    for event in NEWS:
        told = wording.sentence(event, Listener(Landmarks()))
        assert not re.search("(?i)deal|draw|journal|step|epoch|schritt", told)
        told = wording.sentence(event, Listener(Landmarks(), has_say=False))
        assert not re.search(
            "kick|takeover|continue|ype rematch|übernehmen|tippt|entfernen B", told
        )


def test_nobody_is_invited_to_vote_for_their_own_removal():
    vote = events.KickWanted("A", "B")
    assert "kick" not in wording.sentence(vote, Listener(Landmarks(), name="B"))
    assert "kick B" in wording.sentence(vote, Listener(Landmarks(), name="C"))

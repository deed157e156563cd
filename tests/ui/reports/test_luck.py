import re

import pytest

from p2pludo.analysis.luck import Account, Analysis, analyze, mistakes, weigh
from p2pludo.bots.evaluation import CERTAIN
from p2pludo.protocol.log.state import State
from p2pludo.rules import Rules, notation
from p2pludo.rules.course import PlayedRoll
from p2pludo.scripting.matches import Match
from p2pludo.ui.drawing.spans import width
from p2pludo.ui.reports import luck
from p2pludo.ui.text import language
from tests.tables import Signers, drop_out, take_back
from tests.ui.games import played

POINT = CERTAIN // 100


def account(side, own=0, others=0, cost=0, at_stake=100, choices=20):
    return Account(
        side, (), own * POINT, others * POINT, cost * POINT, choices, None, at_stake * POINT
    )


@pytest.mark.parametrize(
    ("ann", "bob", "sentence"),
    [
        ({"own": 30, "cost": 20}, {}, "Ann had the most luck, but Bob played best."),
        ({"own": 9, "cost": 20}, {"others": 30}, "Bob had the most luck, and played best too."),
        (
            {"own": 4},
            {"cost": 4},
            "The dice favoured nobody, and nobody played better than the others.",
        ),
        (
            {"cost": 30, "at_stake": 200},
            {"cost": 10, "at_stake": 20},
            "The dice favoured nobody, but Ann played best.",
        ),
        (
            {"cost": 30},
            {"choices": 4},
            "The dice favoured nobody, and there were too few choices to say who played better.",
        ),
    ],
)
def test_the_answer_names_the_lucky_and_the_better_player(ann, bob, sentence):
    analysis = Analysis((), (account(0, **ann), account(2, **bob)), (), ())
    assert luck.answer(analysis, Signers(2).state) == sentence


def test_luck_and_play_are_no_contrast_when_one_player_has_both():
    accounts = account(0, own=30), account(1, own=30, cost=20), account(2, cost=20)
    said = luck.answer(Analysis((), accounts, (), ()), Signers(3).state)
    assert said.endswith("had the most luck, and Ann played best.")


def test_whoever_was_away_for_most_of_the_game_has_not_played_best():
    match = Match(Rules.preset("official"), ("easy", "hard", "easy"), seed=1)
    course, state = match.course(0), Signers(3).state
    end, bob = course[-1].outcome(), state.seating.seats[1].colour
    praise = "Bob played best|^Bob had the most luck, and played best"
    assert re.search(praise, luck.answer(analyze(course, end), state))
    without_bob = [roll for roll in course if roll.side != bob or roll.step < len(course) * 0.4]
    analysis = analyze(without_bob, end)
    assert analysis.accounts[1].choices >= 5
    assert not re.search(praise, luck.answer(analysis, state))


def test_what_a_bot_played_in_someones_seat_is_not_their_play(monkeypatch):
    monkeypatch.setattr(State, "replaced", ("Bob",))
    analysis = Analysis((), (account(0, cost=30), account(2)), (), ())
    assert luck.answer(analysis, Signers(2).state) == "The dice favoured nobody."


@pytest.mark.parametrize("spoken", ["en", "de"])
def test_the_report_opens_with_the_answer_and_fits_a_screen_with_six_players(spoken):
    language.use(spoken)
    ledger = played(5, pieces=2)
    analysis = analyze(ledger.course(), ledger.state.game)
    lines = luck.report(analysis, ledger, ascii_only=False)
    assert " ".join(lines).startswith(luck.answer(analysis, ledger.state))
    assert len(lines) < 24 and max(map(width, lines)) <= 80


def test_a_mistake_is_told_with_the_better_piece_its_reason_and_its_worth():
    game = notation.read("casual y,y,1,9/y,y,y,2/-/- red")
    roll = PlayedRoll(7, game, 3, move=game.roll(3).moves[0], player="Mia")
    (found,) = mistakes(weigh([roll, roll._replace(by_bot=True)]))
    assert luck.mistake(found) == (
        "Mia should have played the 3 with the front piece: it sends another piece back to its "
        f"yard. That wins about {round(found.cost / 10_000)} games more in 100."
    )


def test_only_people_make_mistakes_and_a_stand_in_is_no_person():
    signers = Signers(3, Rules.preset("quick"), seed=1, bot="easy")
    drop_out(signers, 2)
    ledger = signers.play(choose=lambda game: game.moves[0]).ledger
    blamed = {found.roll.player for found in mistakes(weigh(ledger.course()))}
    assert blamed and blamed <= {"Ann", "Bob"}


def test_what_was_taken_back_counts_for_nothing():
    signers = Signers(2, Rules.preset("quick")).play(lambda state: state.last_choice)
    before = signers.ledger.course()
    after = take_back(signers.play(lambda s: s.chooser)).ledger.course()
    assert after == [*before[:-1], before[-1]._replace(step=signers.state.position, move=None)]

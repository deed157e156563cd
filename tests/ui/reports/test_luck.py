import re

import pytest

from p2pludo.analysis.luck import Account, Analysis, analyze
from p2pludo.bots.evaluation import CERTAIN
from p2pludo.protocol.log.state import State
from p2pludo.rules import Rules
from p2pludo.scripting.matches import Match
from p2pludo.ui.drawing.spans import width
from p2pludo.ui.reports import luck
from p2pludo.ui.text import language
from tests.tables import Signers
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
    assert "too few choices" in luck.answer(analysis, Signers(2).state)


@pytest.mark.parametrize("spoken", ["en", "de"])
def test_the_report_opens_with_the_answer_and_fits_a_screen_with_six_players(spoken):
    language.use(spoken)
    ledger = played(5, pieces=2)
    analysis = analyze(ledger.course(), ledger.state.game)
    lines = luck.report(analysis, ledger.state, ascii_only=False)
    assert " ".join(lines).startswith(luck.answer(analysis, ledger.state))
    assert len(lines) < 24 and max(map(width, lines)) <= 80

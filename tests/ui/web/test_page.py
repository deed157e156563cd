import random
import re
from dataclasses import asdict
from pathlib import Path

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from p2pludo import read_log
from p2pludo.analysis.luck import analyze
from p2pludo.analysis.places import tallies
from p2pludo.protocol.events import Moved, Rolled
from p2pludo.rules import Rules
from p2pludo.rules.sides import table_sizes
from p2pludo.ui.screens.playback import Playback
from p2pludo.ui.text import language
from p2pludo.ui.web.page import page
from tests.browsers import LOOK, barriers, find, is_in_view, pieces_of, texts, until
from tests.rules.any_rules import any_rules
from tests.tables import Signers
from tests.ui.games import played

pytestmark = pytest.mark.slow

SAMPLES = Path(__file__).parents[2] / "samples"
MARKUP = "</script><img src=x>"

STEP_THROUGH = """
return Array.from({ length: arguments[0] }, () => {
  const seen = look();
  document.querySelector("#forward").click();
  return seen;
});
"""


def check_each_position(browse, ledger):
    seen = browse(ledger).execute_script(LOOK + STEP_THROUGH, len(ledger.positions))
    for step, (entry, shown) in enumerate(zip(ledger.positions, seen, strict=True)):
        assert (shown["pieces"], shown["hidden"]) == (pieces_of(entry.state.game), 0), step
        assert shown["caption"], step
        for event in entry.events:
            if isinstance(event, Rolled | Moved):
                assert event.player in shown["caption"], step
                assert shown["pips"] == (event if isinstance(event, Rolled) else event.game).die


def position(browser):
    return int(re.search(r"\d+", find(browser, "#position").text)[0])


def press(browser, *keys):
    ActionChains(browser).send_keys(*keys).perform()
    return position(browser)


def test_each_position_is_that_of_the_log(browse):
    check_each_position(browse, played())


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*.ludo")), ids=lambda path: path.stem)
def test_each_position_of_each_sample(browse, sample):
    check_each_position(browse, read_log(sample).ledger)


@pytest.mark.parametrize("seed", range(8))
def test_each_position_under_any_rules(browse, seed):
    rng = random.Random(seed)
    rules = any_rules(rng, play_on=False, pieces=2)
    check_each_position(browse, played(rng.choice(table_sizes(rules)) - 1, **asdict(rules)))


def test_the_keys_are_those_of_replay(browse):
    browser, playback = browse(played()), Playback(played())
    for key, move, direction in [
        (Keys.RIGHT, playback.by_step, 1),
        *[(Keys.DOWN, playback.by_turn, 1)] * 4,
        (Keys.UP, playback.by_turn, -1),
        *[("c", playback.by_capture, 1)] * 2,
        ("C", playback.by_capture, -1),
        (Keys.LEFT, playback.by_step, -1),
    ]:
        move(direction)
        assert press(browser, key) == playback.step
    assert press(browser, "57", Keys.ENTER) == 57
    assert press(browser, Keys.END, Keys.RIGHT, Keys.DOWN, "c") == playback.last
    assert press(browser, Keys.HOME, Keys.LEFT, Keys.UP) == 0


def test_it_plays_pauses_and_stops_at_the_end(browse):
    browser, last = browse(played(), motion="no-preference"), played().state.position
    press(browser, "+++++", " ")
    assert (find(browser, "#speed").get_property("value"), texts(browser, "#play")) == (
        "16",
        ["Pause"],
    )
    WebDriverWait(browser, 60, 0.05).until(lambda browser: position(browser) > 5)
    find(browser, "#play").click()
    assert texts(browser, "#play") == ["Play"]
    press(browser, str(last - 3), Keys.ENTER, " ")
    WebDriverWait(browser, 60, 0.05).until(lambda browser: texts(browser, "#play") == ["Play"])
    assert position(browser) == last


def test_the_slider_the_chart_and_the_turning_points_lead_into_the_game(browse):
    ledger = played()
    browser, analysis = browse(ledger), analyze(ledger.course(), ledger.state.game)
    for selector in ("#slider", ".strip"):
        press(browser, Keys.HOME)
        find(browser, selector).click()  # in its middle
        assert position(browser) == pytest.approx(ledger.state.position / 2, abs=2)
    found = sorted(analysis.turning_points, key=lambda found: found.roll.step)
    found += analysis.worst_moves
    assert "Ann should have played" in find(browser, "#mistakes").text
    for button, turning in zip(
        browser.find_elements("css selector", "li button"), found, strict=True
    ):
        button.click()
        assert position(browser) == int(button.text.splitlines()[-1]) == turning.roll.step
        if turning.roll.move:
            press(browser, Keys.RIGHT)
        assert browser.execute_script(LOOK + "return look()")["pieces"] == pieces_of(
            turning.roll.outcome()
        )
        if button in browser.find_elements("css selector", "#mistakes button"):
            continue
        strip = [account.side for account in analysis.accounts].index(turning.affected)
        assert button.text.splitlines()[1].endswith(" " + texts(browser, ".chance")[strip])


def test_without_scripts_it_still_shows_the_end_the_dice_and_what_it_proves(browse):
    ledger = played()
    browser, rows = browse(ledger, scripts=False), tallies(ledger)
    assert browser.execute_script(LOOK + "return look()")["pieces"] == pieces_of(ledger.state.game)
    assert find(browser, "h1").text.startswith(f"{ledger.state.ranking[0]} wins against")
    assert texts(browser, "#places bdi") == [row.seat.name for row in rows]
    assert texts(browser, "#dice td + td") == [str(count) for row in rows for count in row.dice]
    assert "The proof is the game's signed log" in find(browser, "footer").text
    assert not find(browser, "#player").is_displayed()


def test_a_name_stays_text(browse):
    browser = browse(played(1, MARKUP))
    assert MARKUP in find(browser, "h1").text and MARKUP in browser.title
    press(browser, Keys.RIGHT)
    assert find(browser, "#caption").text.startswith(f"{MARKUP} rolls")
    assert not browser.find_elements("css selector", "img")


def test_it_fits_a_phone_in_german_with_the_widest_names(browse):
    language.use("de")
    browser = browse(played(5, "W" * 20, pieces=2), width=320)
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 320
    assert find(browser, "html").get_attribute("lang") == "de"
    assert texts(browser, "#play") == ["Abspielen"] and "Wendepunkte" in texts(browser, "h2")
    shapes = browser.execute_script("return all('#actor .body').map((body) => body.outerHTML)")
    assert len(set(shapes)) == 6


def test_it_follows_the_dark_setting(browse):
    def brightness(scheme, what):
        colour = find(browse(played(), scheme=scheme), "body").value_of_css_property(what)
        return int(re.search(r"\d+", colour)[0])

    assert brightness("dark", "background-color") < 50 < 200 < brightness("dark", "color")
    assert brightness("light", "color") < 50 < 200 < brightness("light", "background-color")


def test_a_game_that_has_not_begun_has_a_page_too(browse):
    browser = browse(Signers(2).ledger)
    assert find(browser, "h1").text == "An unfinished game of Ann and Bob."
    assert press(browser, " ", Keys.END) == 0


def test_a_four_player_game_is_at_most_300_kb():
    language.use("de")
    ledger = played(3, "Ä" * 20, **asdict(Rules()))
    assert len(page(ledger, analyze(ledger.course(), ledger.state.game))) <= 300_000


def test_a_phone_held_sideways_has_the_board_and_the_controls_in_view(browse):
    browser = browse(played(), width=844, height=390)
    assert all(is_in_view(browser, part) for part in ("#board", "#play", "#slider", "#caption"))


def test_no_caption_is_cut_off_and_none_moves_the_buttons(browse):
    language.use("de")
    browser = browse(played(), width=360)
    measure = """
    return game.captionAt.map((_, at) => {
      show(at);
      const caption = element("caption");
      return [caption.scrollHeight > caption.clientHeight, element("play").offsetTop];
    });
    """
    cut, tops = zip(*browser.execute_script(measure), strict=True)
    assert not any(cut) and len(set(tops)) == 1


def test_a_control_that_has_the_focus_gets_its_keys(browse):
    browser = browse(played())
    find(browser, "#forward").send_keys(" ")
    assert (position(browser), texts(browser, "#play")) == (1, ["Play"])
    find(browser, "#speed").send_keys(Keys.DOWN)
    assert (position(browser), find(browser, "#speed").get_property("value")) == (1, "2")


def test_a_victim_stays_until_the_attacker_is_there_and_the_capture_is_marked(browse):
    ledger = played()
    step = next(step for step, move in ledger.happenings(Moved) if move.captured)
    browser = browse(ledger, motion="no-preference")
    play = """
    show(arguments[0] - 1);
    const before = look().pieces;
    show(arguments[0]);
    const timings = all(".piece").flatMap((piece) => piece.getAnimations());
    timings.forEach((animation) => animation.pause());
    const [hop, flight] = timings.map((each) => each.effect.getTiming())
      .sort((a, b) => a.delay - b.delay);
    return [before, look().pieces, flight.delay >= hop.duration, isShown(element("burst"))];
    """
    before, at_first, is_in_order, is_marked = browser.execute_script(LOOK + play, step)
    assert before == at_first and is_in_order and is_marked
    assert not browser.execute_script(LOOK + "show(position + 1); return isShown(element('burst'))")


def test_the_end_names_the_winner_and_the_board_shows_places_and_letters(browse):
    ledger = played()
    browser, game = browse(ledger), ledger.state.game
    shown = "return all('.medal').filter(isShown).map((m) => [+m.dataset.colour, m.textContent])"
    assert browser.execute_script(LOOK + shown) == []
    press(browser, Keys.END)
    assert find(browser, "#caption").text.startswith(f"{ledger.state.ranking[0]} wins against")
    places = sorted([colour, f"{place}."] for place, colour in enumerate(game.ranking, 1))
    assert browser.execute_script(LOOK + shown) == places
    assert find(browser, "#goal-0-c").text == "c"


def test_a_turning_point_that_is_no_capture_has_a_reason(browse):
    points = texts(browse(played()), "section:not(#mistakes) li button")
    assert {len(text.splitlines()) for text in points if " rolls a " in text} == {4}


@pytest.mark.parametrize("scripts", [True, False])
def test_a_stack_shows_each_piece_and_their_number(browse, scripts):
    ledger = played(**asdict(Rules.preset("mobile", play_on=False)))
    browser = browse(ledger, scripts=scripts)
    if scripts:
        press(browser, Keys.END)
    assert browser.execute_script(LOOK + "return look()")["hidden"] == 0
    assert "\u00d74" in texts(browser, ".count")  # the winner's, in the centre


def test_the_position_is_in_the_address(browse):
    browser = browse(played())
    press(browser, "57", Keys.ENTER)
    until(browser, lambda: browser.current_url.endswith("#57"))
    browser.refresh()
    assert position(browser) == 57
    browser.get(browser.current_url.replace("#57", "#12"))
    until(browser, lambda: position(browser) == 12)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_barrier(browse, scheme):
    assert barriers(browse(played(), scheme=scheme)) == []

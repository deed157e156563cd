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
from p2pludo.rules import YARD, Rules
from p2pludo.rules.sides import table_sizes
from p2pludo.ui.screens.playback import Playback
from p2pludo.ui.text import language
from p2pludo.ui.web.page import page
from tests.rules.any_rules import any_rules
from tests.tables import Signers
from tests.ui.games import played

SAMPLES = Path(__file__).parents[2] / "samples"
MARKUP = "</script><img src=x>"

# What a person sees: the drawn field that each piece is nearest to, and the pips of the die.
LOOK = """
const centre = (element) => new DOMMatrix(getComputedStyle(element).transform);
const isShown = (element) => getComputedStyle(element).display !== "none";
const colourOf = (element) => element.closest("[class^=c]").classList[0];
const fields = [...document.querySelectorAll("[id^=field-], [id^=goal-], g:has(> .nest)")].map(
  (field) => [field.id || `yard-${colourOf(field)}`, field.transform.baseVal[0].matrix]);
function fieldUnder(piece) {
  const { e, f } = centre(piece);
  const found = fields.find(([, at]) => Math.hypot(at.e - e, at.f - f) < 3);
  return `${colourOf(piece)} on ${found && found[0]}`;
}
function look() {
  const pieces = [...document.querySelectorAll(".piece")].filter(isShown);
  return {
    pieces: pieces.map(fieldUnder).sort(),
    hidden: pieces.length - new Set(pieces.map((piece) => `${centre(piece)}`)).size,
    pips: [...document.querySelectorAll("#die circle")].filter(isShown).length,
    caption: document.querySelector("#caption").textContent,
  };
}
"""
STEP_THROUGH = """
return Array.from({ length: arguments[0] }, () => {
  const seen = look();
  document.querySelector("#forward").click();
  return seen;
});
"""


def pieces_of(game):
    def field(colour, progress):
        if progress == YARD:
            return f"yard-c{colour}"
        if game.board.on_track(progress):
            return f"field-{game.board.field(colour, progress)}"
        return f"goal-{colour}-{game.board.letter(progress)}"

    return sorted(f"c{c} on {field(c, at)}" for c in game.colours for at in game.pieces[c])


def check_each_position(browse, ledger):
    seen = browse(ledger).execute_script(LOOK + STEP_THROUGH, len(ledger.positions))
    for step, (entry, shown) in enumerate(zip(ledger.positions, seen, strict=True)):
        assert (shown["pieces"], shown["hidden"]) == (pieces_of(entry.state.game), 0), step
        assert shown["caption"], step
        for event in entry.events:
            if isinstance(event, Rolled | Moved):
                assert event.player in shown["caption"], step
                assert shown["pips"] == (event if isinstance(event, Rolled) else event.game).die


def find(browser, selector):
    return browser.find_element("css selector", selector)


def texts(browser, selector):
    return [element.text for element in browser.find_elements("css selector", selector)]


def position(browser):
    return int(re.search(r"\d+", find(browser, "#position").text)[0])


def press(browser, *keys):
    ActionChains(browser).send_keys(*keys).perform()
    return position(browser)


def test_each_position_is_that_of_the_log(browse):
    check_each_position(browse, played())


@pytest.mark.slow
@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*.ludo")), ids=lambda path: path.stem)
def test_each_position_of_each_sample(browse, sample):
    check_each_position(browse, read_log(sample).ledger)


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_four_player_game_is_at_most_300_kb():
    language.use("de")
    ledger = played(3, "Ä" * 20, **asdict(Rules()))
    assert len(page(ledger, analyze(ledger.course(), ledger.state.game))) <= 300_000

"""The phones' page in real browsers, against real peers."""

import os
import shutil
import signal
import subprocess
import time
from contextlib import ExitStack

import pytest
from selenium import webdriver
from selenium.common import ElementNotInteractableException, StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys

from p2pludo.net.direct.home_network import USUAL_PORT
from p2pludo.rules import notation
from tests.browsers import (
    LOOK,
    barriers,
    emulate,
    find,
    is_in_view,
    pieces_of,
    start_chromium,
    texts,
    until,
)
from tests.net.needs import need_programs
from tests.phones.handsets import EVERY_MOVE, SHORT, make_first_moves
from tests.processes import verify

pytestmark = pytest.mark.slow

MARKUP = "<img src=x>&amp;"
UPRIGHT, SIDEWAYS, TELEVISION = (360, 640), (640, 360), (1920, 1080)
CLASSIC = "official y,y,5,17/y,y,y,0/y,y,y,0/y,y,y,0 red die=5"  # the last piece can capture
STACKED = "mobile 3,3,3,20/y,y,y,0/y,y,y,0/y,y,y,0 red die=2"
STAR = "official y,y,5,17/" + "/".join(["y,y,y,0"] * 5) + " red die=2"


@pytest.fixture
def phone(chromium):
    """Opens a link. After the test, the page must have logged no error of its own."""

    def open_link(url, size=UPRIGHT, **wishes):
        emulate(chromium, size, **wishes)
        chromium.get(url)
        until(chromium, lambda: find(chromium, "#status").text)
        return chromium

    chromium.get_log("browser")
    yield open_link
    chromium.get("about:blank")
    assert [line for line in chromium.get_log("browser") if line["source"] != "network"] == []


@pytest.fixture
def position(laptop, phone):
    """A phone that has Ann's seat, with her choice in this position on its screen."""

    def open_position(written, size=UPRIGHT, *flags, **wishes):
        ann = laptop("play", "--position", written, *flags)
        ann.type("phones Ann")
        browser = phone(ann.expect("phones")["url"], size, **wishes)
        until(browser, lambda: texts(browser, ".move"))
        return ann, browser

    return open_position


def click(browser, selector):
    until(browser, lambda: any(texts(browser, selector)) and not find(browser, selector).click())


def sit(browser, name):
    until(browser, lambda: find(browser, "#name").is_displayed())
    find(browser, "#name").send_keys(name, Keys.ENTER)
    until(browser, lambda: texts(browser, ".ready"))


def tap_through_a_game(browsers):
    """Each taps a movable piece on the board, until all show the result."""
    deadline = time.monotonic() + 300
    while not all(find(browser, "#headline").text for browser in browsers):
        assert time.monotonic() < deadline, [texts(browser, "#status") for browser in browsers]
        for browser in browsers:
            try:
                for halo in browser.find_elements("css selector", ".halo")[-1:]:
                    ActionChains(browser, duration=0).move_to_element(halo).click().perform()
            except (StaleElementReferenceException, ElementNotInteractableException):
                pass  # the tap before has just been answered
        time.sleep(0.02)


def check_the_end(ann, browsers):
    over = ann.expect("over")
    assert verify(over["log"])["finished"]
    for browser in browsers:
        assert find(browser, "#headline").text.startswith(over["ranking"][0])


def test_three_people_play_a_game_and_a_rematch_by_tapping(laptop):
    ann = laptop("play", *SHORT)
    with ExitStack() as held:
        browsers = [held.enter_context(start_chromium()) for _ in range(3)]
        for browser, name, language in zip(browsers, "OKB", ["de", "en", "fr"], strict=True):
            emulate(browser, UPRIGHT, language=language)
            browser.get(ann.url)
            sit(browser, name)
        ann.type("kick Ann")
        until(browsers[-1], lambda: len(texts(browsers[-1], "#seats li")) == 3)
        for button in (".ready", ".rematch"):
            for browser in browsers:
                click(browser, button)
            for browser in browsers:
                until(browser, lambda b=browser: not texts(b, ".ready, .rematch"))
            ann.expect("started")
            tap_through_a_game(browsers)
            check_the_end(ann, browsers)
        assert texts(browsers[0], ".rematch") == ["Noch einmal"]
        assert sum(map(int, texts(browsers[1], "#ranking td:last-child"))) == 2
        assert [browser.get_log("browser") for browser in browsers] == [[]] * 3


@pytest.fixture
def webkit(tmp_path):
    """WebKit's driver has no headless mode, so it gets a screen of its own."""
    need_programs("WebKitWebDriver", "Xvfb")
    with subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as screen:
        try:
            environment = {
                **os.environ,
                "DISPLAY": ":" + screen.stdout.readline().strip(),
                "HOME": str(tmp_path),
                "WEBKIT_DISABLE_COMPOSITING_MODE": "1",  # there is no graphics card
            }
            service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=environment)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as browser:
                yield browser
        finally:
            screen.terminate()


def test_a_game_in_webkit(laptop, webkit):
    ann = laptop("play", *SHORT)
    webkit.get(ann.url)
    sit(webkit, "Oma")
    make_first_moves(ann, "Ann")
    ann.type("ready")
    click(webkit, "#sound")
    click(webkit, ".ready")
    tap_through_a_game([webkit])
    check_the_end(ann, [webkit])


@pytest.mark.parametrize("written", [CLASSIC, STACKED, STAR], ids=["classic", "english", "star"])
def test_each_board_fits_each_screen_and_has_no_barrier(position, written):
    _ann, browser = position(written, UPRIGHT, "--timer", 60, language="de")
    assert browser.execute_script(LOOK + "return look()")["pieces"] == pieces_of(
        notation.read(written)
    )
    click(browser, "#hint")
    for size, scheme in (UPRIGHT, "light"), (SIDEWAYS, "dark"), (TELEVISION, "light"):
        emulate(browser, size, scheme)
        browser.execute_script("scrollTo(0, 0)")
        assert all(is_in_view(browser, part) for part in ("#board", "#die", "#status", "#seconds"))
        assert browser.execute_script("return document.documentElement.scrollWidth") <= size[0]
        buttons = [each for each in browser.find_elements("tag name", "button") if each.text]
        assert min(min(each.size.values()) for each in buttons) >= 44
        assert barriers(browser) == []


def test_a_tap_beside_a_stack_moves_a_piece_of_it(position):
    ann, browser = position(STACKED)
    assert texts(browser, ".count") == ["\u00d73"] and len(texts(browser, ".landing")) == 2
    ActionChains(browser, 0).move_to_element_with_offset(
        find(browser, ".halo"), -8, 20
    ).click().perform()
    assert ann.expect("move")["source"] == 3


def test_a_move_is_made_by_keyboard_and_a_capture_is_seen_and_heard(position):
    ann, browser = position(CLASSIC, UPRIGHT, "--pace", 60, motion="no-preference")
    assert "the last piece: captures blue" in texts(browser, ".move")[0]
    click(browser, "#hint")
    assert "sends another piece back" in find(browser, ".best").text
    click(browser, "#sound")
    listen = "const plain = sound; sound = (tune, at) => plain(tune, at, heard.push(tune))"
    browser.execute_script("window.heard = [];" + listen)
    ActionChains(browser).send_keys("1").perform()
    assert ann.expect("move")["captured"]
    until(browser, lambda: find(browser, "#burst").get_attribute("display") == "inline")
    assert browser.execute_script("return heard") == [*["hop"] * 5, "capture"]
    assert "Ann captures" in find(browser, "#news").get_attribute("textContent")


def test_a_double_tap_makes_one_move(position):
    _ann, browser = position(CLASSIC)
    script = """
    const sent = [];
    connection.send = (message) => sent.push(message);
    all(".move").forEach((button) => button.click());
    return sent.length;
    """
    assert browser.execute_script(script) == 1


def test_names_and_chat_stay_text_and_the_lobby_and_the_result_have_no_barrier(laptop, phone):
    ann = laptop("play", *SHORT)
    browser = phone(ann.url, scheme="dark", motion="no-preference")
    assert barriers(browser) == []
    sit(browser, MARKUP)
    find(browser, "#words").send_keys(MARKUP, Keys.ENTER)
    until(browser, lambda: find(browser, "#remarks").text == f"{MARKUP}: {MARKUP}")
    assert barriers(browser) == []
    emulate(browser, SIDEWAYS, "dark", "no-preference")
    browser.execute_script("scrollTo(0, 0)")
    assert is_in_view(browser, ".ready")
    click(browser, ".ready")
    for line in ("auto", "ready", "ready"):
        ann.type(line)
    until(browser, lambda: texts(browser, "#confetti i"))
    assert MARKUP in texts(browser, "#ranking bdi") and not texts(browser, "img")
    assert MARKUP[:9] in find(browser, "#board").get_attribute("textContent")
    browser.execute_script("document.getAnimations().forEach((each) => each.cancel())")
    assert barriers(browser) == []


def test_a_phone_has_its_seat_after_a_reload_a_silent_loss_and_a_resume(laptop, phone):
    while f":{USUAL_PORT}/" in (ann := laptop("play", *EVERY_MOVE)).url:
        pass  # another test could take that port before the resume
    browser = phone(ann.url)
    sit(browser, "Oma")
    make_first_moves(ann, "Ann")
    ann.type("ready")
    click(browser, ".ready")
    moves = until(browser, lambda: texts(browser, ".move"))
    board = browser.execute_script(LOOK + "return look()")

    def is_back():
        is_online = not find(browser, "#offline").is_displayed()
        return is_online and texts(browser, ".move") == moves

    browser.refresh()
    until(browser, is_back)
    ann.popen.send_signal(signal.SIGSTOP)  # so that no socket is closed
    until(browser, lambda: find(browser, "#offline").is_displayed())
    ann.popen.send_signal(signal.SIGCONT)
    until(browser, is_back)
    ann.kill()
    until(browser, lambda: find(browser, "#offline").is_displayed())
    again = laptop("resume")
    assert again.url == ann.url
    until(browser, is_back)
    assert browser.execute_script(LOOK + "return look()") == board
    click(browser, ".move")
    again.expect("move", player="Oma")

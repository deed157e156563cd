"""Real browsers, and what the tests of both pages ask of them."""

import os
import shutil
from pathlib import Path

from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver.support.wait import WebDriverWait

from p2pludo.rules import YARD
from tests.net.needs import need, need_programs

DEADLINE = 60  # seconds; only a failure comes near it
AXE = Path(__file__).parents[1] / "build/node_modules/axe-core/axe.min.js"
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",  # its own calls home go nowhere
]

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
    caption: document.querySelector("#caption")?.textContent,
  };
}
"""


def start_chromium():
    need_programs("chromium", "chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # for whom it has no sandbox
    for flag in FLAGS + ["--no-sandbox"] * is_root:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


def emulate(chromium, size, scheme="light", motion="reduce", scripts=True, language="en"):
    screen = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
    wishes = {"prefers-color-scheme": scheme, "prefers-reduced-motion": motion}
    features = [{"name": name, "value": value} for name, value in wishes.items()]
    agent = {"userAgent": "a browser", "acceptLanguage": language}
    chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    chromium.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
    chromium.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not scripts})
    chromium.execute_cdp_cmd("Emulation.setUserAgentOverride", agent)


def find(browser, selector):
    return browser.find_element("css selector", selector)


def texts(browser, selector):
    return [element.text for element in browser.find_elements("css selector", selector)]


def until(browser, condition):
    """What `condition` gives, once that is true."""
    waiting = WebDriverWait(browser, DEADLINE, 0.02, [StaleElementReferenceException])
    return waiting.until(lambda browser: condition(), "a page does not get there")


def is_in_view(browser, selector):
    script = """
    const { top, left, bottom, right } = arguments[0].getBoundingClientRect();
    return top >= 0 && left >= 0 && bottom <= innerHeight && right <= innerWidth && bottom > top;
    """
    return browser.execute_script(script, find(browser, selector))


def barriers(browser):
    """What axe-core finds wrong with the page as it is."""
    need(AXE.exists(), "axe-core, which `make axe` fetches")
    browser.execute_script(AXE.read_text("utf-8"))
    found = browser.execute_async_script("axe.run().then(arguments[0])")["violations"]
    return [(each["id"], node["html"][:120]) for each in found for node in each["nodes"]]


def pieces_of(game):
    """A position, as `LOOK` gives it."""

    def field(colour, progress):
        if progress == YARD:
            return f"yard-c{colour}"
        if game.board.on_track(progress):
            return f"field-{game.board.field(colour, progress)}"
        return f"goal-{colour}-{game.board.letter(progress)}"

    return sorted(f"c{c} on {field(c, at)}" for c in game.colours for at in game.pieces[c])

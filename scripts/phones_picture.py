"""Makes docs/pictures/phones.png from real games in Chromium: python -m scripts.phones_picture"""

import tempfile
from contextlib import closing
from pathlib import Path

from selenium.webdriver import Keys

from tests import fence  # noqa: F401
from tests.browsers import emulate, find, start_chromium, texts, until
from tests.phones.handsets import SERVE, Handset
from tests.processes import Process

WIDTH, HEIGHT, GAP = 360, 660, 24
CLASSIC = "official y,5,17,42/y,y,0,14/y,8,27,43/y,y,3,22 red die=5"
ENGLISH = "mobile y,8,8,30/y,3,21,56/y,y,13,40/y,0,26,53 red die=4"


def lobby(browser, home):
    peer = Process("play", *SERVE, "--name", "Ann", home=home)
    url = peer.expect("phones")["url"]
    with closing(Handset(url).sit("Ben")):
        emulate(browser, (WIDTH, HEIGHT))
        browser.get(url)
        until(browser, lambda: find(browser, "#name").is_displayed())
        find(browser, "#name").send_keys("Oma", Keys.ENTER)
        until(browser, lambda: texts(browser, ".ready"))
        return picture(browser, peer)


def choice(browser, home, position, scheme):
    peer = Process("play", *SERVE, "--name", "Oma", "--position", position, home=home)
    peer.type("phones Oma")
    emulate(browser, (WIDTH, HEIGHT), scheme)
    browser.get(peer.expect("phones", player="Oma")["url"])
    until(browser, lambda: texts(browser, ".move"))
    if scheme == "dark":
        find(browser, "#hint").click()
    return picture(browser, peer)


def picture(browser, peer):
    browser.execute_script("document.documentElement.style.overflow = 'hidden'; scrollTo(0, 0)")
    data = browser.get_screenshot_as_base64()
    peer.kill()
    look = f"margin: {GAP // 2 - 4}px; border: 4px solid #333; border-radius: 18px"
    return f'<img src="data:image/png;base64,{data}" style="{look}">'


with tempfile.TemporaryDirectory() as home, start_chromium() as browser:
    pictures = [
        lobby(browser, home),
        choice(browser, home, CLASSIC, "light"),
        choice(browser, home, ENGLISH, "dark"),
    ]
    page = Path(home, "phones.html")
    page.write_text('<body style="margin: 0; display: flex">' + "".join(pictures))
    emulate(browser, (3 * (WIDTH + GAP), HEIGHT + GAP))
    browser.get(page.as_uri())
    browser.save_screenshot(Path(__file__).parents[1] / "docs" / "pictures" / "phones.png")

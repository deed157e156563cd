import json
import os
import shutil

import pytest
from selenium import webdriver

from p2pludo.analysis.luck import analyze
from p2pludo.ui.web.page import page
from tests.net.needs import need_programs

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",  # the browser's own calls home go nowhere
]


@pytest.fixture(scope="session")
def chromium():
    need_programs("chromium", "chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # for whom it has no sandbox
    for flag in FLAGS + ["--no-sandbox"] * is_root:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


@pytest.fixture
def browse(chromium, tmp_path):
    """Opens a game's page. After the test, it must have logged no error and fetched nothing."""
    path = tmp_path / "game.html"

    def browse(ledger, width=1200, scheme="light", scripts=True, motion="reduce"):
        path.write_text(page(ledger, analyze(ledger.course(), ledger.state.game)), "ascii")
        screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        wishes = {"prefers-color-scheme": scheme, "prefers-reduced-motion": motion}
        features = [{"name": name, "value": value} for name, value in wishes.items()]
        chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        chromium.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        chromium.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not scripts})
        chromium.get(path.as_uri())
        return chromium

    chromium.get_log("performance")
    yield browse
    messages = (
        json.loads(entry["message"])["message"] for entry in chromium.get_log("performance")
    )
    requests = {
        message["params"]["request"]["url"]
        for message in messages
        if message["method"] == "Network.requestWillBeSent"
    }
    assert chromium.get_log("browser") == []
    assert requests - {"data:,"} == {path.as_uri()}

import json

import pytest

from p2pludo.analysis.luck import analyze
from p2pludo.ui.web.page import page
from tests.browsers import emulate


@pytest.fixture
def browse(chromium, tmp_path):
    """Opens a game's page. After the test, it must have logged no error and fetched nothing."""
    path = tmp_path / "game.html"

    def browse(ledger, width=1200, height=800, scheme="light", scripts=True, motion="reduce"):
        path.write_text(page(ledger, analyze(ledger.course(), ledger.state.game)), "ascii")
        emulate(chromium, (width, height), scheme, motion, scripts)
        chromium.get(path.as_uri())
        return chromium

    chromium.get("about:blank")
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
    assert requests - {"data:,", "about:blank"} == {path.as_uri()}

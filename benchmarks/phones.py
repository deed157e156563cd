"""Six phones at one peer, on loopback: how soon a tap shows on the others, and what that costs."""

import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from urllib.request import urlopen

from benchmarks.measuring import processes
from benchmarks.report import Figure, at_most, under
from benchmarks.usage import usage
from tests.browsers import emulate, find, start_chromium, until
from tests.phones.handsets import EVERY_MOVE, SERVE, Handset

TAPS = 40

# Notes when the page has first been painted with the pieces elsewhere.
WATCH = """
const plain = Board.prototype.show;
Board.prototype.show = function (...how) {
  requestAnimationFrame(() => (window.painted ??= Date.now()));
  return plain.apply(this, how);
};
"""


def figures() -> Iterator[Figure]:
    with processes() as start, ExitStack() as held:
        peer = start("play", *SERVE, *EVERY_MOVE, "--name", "Ann")
        url = peer.expect("phones")["url"]
        with urlopen(url) as page:
            yield Figure("The page", [len(page.read()) / 1000], "kB", at_most(150))
        phones = [held.enter_context(closing(Handset(url).sit(name))) for name in "BCDEF"]
        peer.type("phones Ann")
        phones.append(held.enter_context(closing(Handset(peer.expect("phones")["url"]))))
        for phone in phones:
            phone.tap("ready")
        watcher = held.enter_context(start_chromium())
        emulate(watcher, (360, 640), motion="no-preference")
        watcher.get(url)
        until(watcher, lambda: find(watcher, "#status").text)
        watcher.execute_script(WATCH)

        delays = []
        while len(delays) < TAPS:
            time.sleep(0.2)
            if mover := next((phone for phone in phones if phone.offers("move")), None):
                watcher.execute_script("window.painted = null")
                tapped = time.time()
                mover.tap("move")
                time.sleep(0.3)
                painted = until(watcher, lambda: watcher.execute_script("return window.painted"))
                delays.append(painted - 1000 * tapped)
        yield Figure("From a tap to its move in another browser", delays, "ms", at_most(100))
        slow = statistics.quantiles(delays, n=20)[-1]
        yield Figure("The same, for 19 taps in 20", [slow], "ms", at_most(100))
        yield Figure("The peer's peak memory", [usage(peer.popen.pid).peak], "MB", under(90))

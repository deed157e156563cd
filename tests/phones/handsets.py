"""A laptop that serves phones, and phones without a browser, which say what the page says."""

import json
import threading
import time

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.processes import DEADLINE

SERVE = ("--phones", "--bind", "127.0.0.1", "--pace", "0")
EVERY_MOVE = ("--no-auto-move",)
SHORT = ("--rule", "pieces=2", "--rule", "play_on=off", "--rule", "board=classic")


class Handset:
    def __init__(self, url, seat="", language="en"):
        self.url, self.frames = url, []
        self._news = threading.Condition()
        self._last_sent = 0
        self.socket = connect(url.replace("http", "ws", 1), proxy=None).__enter__()
        self.send(language=language, seat=seat)
        threading.Thread(target=self._read, daemon=True).start()
        self.see(lambda frame: True)

    @property
    def frame(self):
        return self.frames[-1]

    def send(self, **message):
        self._last_sent = time.monotonic()
        self.socket.send(json.dumps(message))

    def see(self, condition):
        """What `condition` gives for the latest frame, once that is true."""
        with self._news:
            found = self._news.wait_for(lambda: self.frames and condition(self.frame), DEADLINE)
        assert found, self.frames[-1:]
        return found

    def offers(self, kind):
        return [offer for offer in self.frame.get("offers", ()) if offer["kind"] == kind]

    def tap(self, kind):
        """Tap the first such offer once there is one, and wait until it is gone."""
        offer = self.see(lambda frame: self.offers(kind))[0]
        self.send(tap=offer["id"])
        self.see(lambda frame: offer not in self.offers(kind))
        return offer

    def sit(self, name):
        self.send(name=name)
        self.see(lambda frame: frame.get("you") == name and self.offers("ready"))
        return self

    def refusal(self, **message):
        seen = len(self.frames)
        self.send(**message)
        return self.see(lambda _: [f["refusal"] for f in self.frames[seen:] if "refusal" in f])[0]

    def settle(self):
        """Wait until the laptop has dealt with all that this phone, which has a seat, has sent."""
        assert "characters" in self.refusal(say="x" * 201)

    def hears(self, text):
        self.see(lambda frame: any(text in line for _, line in frame["remarks"]))

    def close(self):
        self.socket.close()

    def _read(self):
        try:
            for text in self.socket:
                with self._news:
                    self.frames.append(json.loads(text))
                    self._news.notify_all()
                if time.monotonic() > self._last_sent + 1.5:
                    self.send()
        except ConnectionClosed:
            pass


def play_until(condition, *phones):
    """The phones make their first moves, one at a time, until `condition` holds."""
    deadline = time.monotonic() + DEADLINE
    while not condition():
        assert time.monotonic() < deadline, [phone.frame for phone in phones]
        for phone in phones:
            if phone.offers("move") and not condition():
                phone.tap("move")
        time.sleep(0.03)  # which keeps each phone below the limit on messages


def make_first_moves(peer, *names):
    peer.react = lambda e: e["event"] == "choose" and e["player"] in names and peer.type("1")

"""Which of the people at this keyboard play on phones, and the secrets by which those are known."""

import secrets
from collections import Counter, deque
from collections.abc import Collection

from p2pludo.store import phones
from p2pludo.store.phones import PhoneAccess

_SECRET = 16  # bytes


class PhoneSeats:
    """The secrets are saved with each unfinished game, so that they outlast a `resume`."""

    def __init__(self, key: str | None, access: PhoneAccess | None = None) -> None:
        """`key` is the player's, in hex. It is None for a spectator, for whom nothing is saved."""
        self.access = access or PhoneAccess(link="")  # `open` makes the link
        # The seats' recent secrets, kept so that a phone which has lost its seat can still watch.
        self._issued: deque[str] = deque(maxlen=100)
        self.connected: Counter[str] = Counter()  # the open connections, by their seat's secret
        self._key = key or ""
        self._game: str | None = None

    def admits(self, secret: str) -> bool:
        """Whether a link with this secret leads to the page."""
        known = self.access.link, *self.access.seats.values(), *self._issued
        return any(_is_same(secret, each) for each in known)

    def person_with(self, secret: str) -> str | None:
        return next(
            (name for name, own in self.access.seats.items() if _is_same(secret, own)), None
        )

    def is_awake(self, name: str) -> bool:
        """Whether this person's phone is connected, and so can answer for itself."""
        return name in self.access.seats and self.connected[self.access.seats[name]] > 0

    def issue(self, name: str) -> str:
        """A new secret for a person's seat. The phone that had the seat before now only watches."""
        self.access.seats[name] = secrets.token_urlsafe(_SECRET)
        self._issued.append(self.access.seats[name])
        self.save()
        return self.access.seats[name]

    def keep_only(self, people: Collection[str]) -> None:
        self.access.seats = {n: secret for n, secret in self.access.seats.items() if n in people}

    def open(self) -> None:
        """Take up the secrets that an earlier run has saved with this game, or make a link."""
        if self._game and phones.exist(self._game, self._key):
            self.access = phones.load(self._game, self._key)
        self.access.link = self.access.link or secrets.token_urlsafe(_SECRET)

    def follow(self, game: str | None) -> None:
        """Save the secrets with this game from now on. None says that the game is over."""
        if self._game and self._game != game and phones.exist(self._game, self._key):
            phones.forget(self._game, self._key)
        self._game = game if self._key else None

    def save(self) -> None:
        if self._game:
            self.access.save(self._game, self._key)


def _is_same(given: str, secret: str) -> bool:
    return given.isascii() and secrets.compare_digest(given, secret)

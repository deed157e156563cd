"""One connected phone: whose seat it has, what it is sent, and what its messages mean."""

import json
import math

import trio

from p2pludo import languages
from p2pludo.problem import Problem
from p2pludo.protocol.events import Failed
from p2pludo.session.household import Household
from p2pludo.store.settings import read_name
from p2pludo.ui.input.typed import cleaned
from p2pludo.ui.phones.frames import Frames, Json, may_join
from p2pludo.ui.text import language
from p2pludo.ui.text.characters import harmless

_PICK_GAP = 0.5  # the least seconds between two picks of a colour, as each goes to the whole table


class Phone:
    """A phone sends JSON objects of text:

    {"language": "de", "seat": SECRET}   first, with its seat's secret from earlier, or ""
    {"name": "Oma"}                      to take a seat
    {"tap": ID}                          to take one of its frame's offers
    {"say": "Good luck!"}                to chat
    {}                                   to show that it is awake
    """

    def __init__(self, household: Household, frames: Frames, link_secret: str) -> None:
        self._household = household
        self._seats = household.seats
        self._frames = frames
        self._link_secret = link_secret  # of the link that it opened: the table's, or a seat's
        self._seat_secret = ""  # empty while the phone has no seat
        self._language = language.in_use()
        self._has_greeted = False
        self._picked_at = -math.inf  # when the phone last picked a colour
        self._board_id: object = None  # of the drawing that the phone was last sent
        self._refusal: Problem | None = None  # why a message failed, until a frame has told it

    @property
    def name(self) -> str | None:
        """The person who plays on this phone. None if the phone only watches."""
        person = self._seats.person_with(self._seat_secret)
        return person if person in self._household.look().people else None

    def hear(self, message: object) -> None:
        """Carry a message out. One that the page would never send is ignored."""
        household, name = self._household, self.name
        with household.for_a_phone() as refusals:
            match message:
                case {"language": str(wanted), "seat": str(secret)} if not self._has_greeted:
                    self._has_greeted = True
                    self._language = languages.named_by(wanted) or self._language
                    is_link_to_seat = self._seats.person_with(self._link_secret)
                    self._sit(self._link_secret if is_link_to_seat else secret)
                case {"name": str(typed)} if name is None:
                    self._join(typed)
                case {"tap": str(tapped)}:
                    self._tap(name, tapped)
                case {"say": str(text)} if name and text.strip():
                    household.say(name, cleaned(text).strip())
        self._refusal = next(iter(refusals), self._refusal)

    def frame(self) -> str:
        """The next frame to send, as JSON text. A new drawing or a refusal is in one frame only."""
        with language.speaking(self._language):
            frame: Json = self._frames.frame(self.name)
            if frame.get("boardId") not in (None, self._board_id):
                frame["board"], self._board_id = self._frames.board(), frame["boardId"]
            if self._refusal:
                frame["refusal"], self._refusal = harmless(language.explain(self._refusal)), None
        return json.dumps({**frame, "seat": self._seat_secret if self.name else None})

    def leave(self) -> None:
        self._sit("")

    def _sit(self, secret: str) -> None:
        """Count this phone as connected to the seat with this secret, or to none if none has it."""
        self._seats.connected[self._seat_secret] -= 1
        self._seat_secret = secret if self._seats.person_with(secret) else ""
        self._seats.connected[self._seat_secret] += 1

    def _tap(self, name: str | None, tapped: str) -> None:
        offer = next((each for each in self._frames.offers(name) if each.id == tapped), None)
        if offer is None:
            return
        if offer.kind == "colour":
            if trio.current_time() < self._picked_at + _PICK_GAP:
                return
            self._picked_at = trio.current_time()
        offer.take()

    def _join(self, typed: str) -> None:
        try:
            name = read_name(cleaned(typed))
            self._check_can_join(name)
        except Problem as problem:
            self._household.announce(Failed(problem))
        else:
            self._sit(self._household.bring(name) or "")

    def _check_can_join(self, name: str) -> None:
        now = self._household.look()
        for person in now.people:
            if person.casefold() == name.casefold():
                raise Problem(
                    "{name} has a seat already. If it is yours, type this at the laptop: "
                    "phones {name}",
                    name=person,
                )
        if name.endswith("--bot"):  # `kick` would take that for its flag
            raise Problem("A name cannot end in --bot.")
        if not may_join(None, now):
            raise Problem("No seat can be taken now. You can watch.")

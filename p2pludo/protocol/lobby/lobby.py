"""One peer's place in the lobby: follow the host's plan, ask for seats, and say ready."""

from dataclasses import replace
from typing import Any

from p2pludo import bots
from p2pludo.problem import GameWords, Problem
from p2pludo.protocol import commands
from p2pludo.protocol.effects import Stop
from p2pludo.protocol.events import LobbyView, RematchOffered, Spoke
from p2pludo.protocol.lobby import plans
from p2pludo.protocol.lobby.charter_signing import CharterSigning
from p2pludo.protocol.lobby.hosting import Hosting, standing
from p2pludo.protocol.log.state import State
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.room.gossip import Gossip
from p2pludo.protocol.timeouts import LOBBY_SILENCE
from p2pludo.protocol.wire.charter import Charter, Player, Seats, SignedCharter, find_seat, keys_of
from p2pludo.protocol.wire.claims import (
    Application,
    CharterSignature,
    Chat,
    Person,
    Plan,
    Pulse,
    Roster,
)
from p2pludo.protocol.wire.crypto import Hash, Key
from p2pludo.protocol.wire.errors import Illegal
from p2pludo.protocol.wire.messages import Status
from p2pludo.protocol.wire.statement import Statement
from p2pludo.rules import COLOURS
from p2pludo.rules.board import MAX_SEATS

_MOST_AUTHORS = 16  # peers whose statements are kept; anyone with the code can make up keys

REJECTIONS = {
    "full": Problem("The table is full. Ask the host for a seat, or look on with: p2pludo watch"),
    "name": Problem("That name is taken at this table. Choose another with --name."),
    "removed": Problem("The host removed you from the lobby."),
    "bots": Problem("The host has another version of the bots. Install the same p2pludo."),
}


class Lobby:
    """The room before a game. After a game it is `dormant` until someone here wants a rematch."""

    def __init__(
        self,
        context: Context,
        room: Hash,
        plan: Plan | None = None,
        dormant: bool = False,
        last_game: State | None = None,
    ) -> None:
        self.gossip = Gossip(context, room)
        self.signing = CharterSigning(context, self.gossip)
        self.plan = plan
        self.dormant = dormant
        self.charter: SignedCharter | None = None  # once everyone has signed it
        self._context = context
        self._ticket = context.entropy(32)
        self._people = _people_at(context, plan, last_game)
        self._is_rematch = last_game is not None
        self._has_left = last_game is not None and _has_left(context.me, last_game)
        self._hosting: Hosting | None = None
        if plan and plan.host == context.me:
            last_seats = last_game.charter.seats if last_game else ()
            self._hosting = Hosting(context, self.gossip, plan, last_seats=last_seats)
        self._said_ready = False  # a `ready` takes effect once the person has a seat
        self._shown: LobbyView | None = None

    @property
    def players(self) -> tuple[Key, ...]:
        return keys_of(self.plan.seats) if self.plan else ()

    @property
    def vanished(self) -> tuple[Key, ...]:
        """The guests whom this host dropped and who said no goodbye, at most one per free seat.

        The peer goes on calling them, because they may have been cut off and have another host.
        """
        dropped = self._hosting.dropped if self._hosting and not self.dormant else ()
        pulses = {key: self.gossip.pulse_of(key) for key in sorted({*dropped} - {*self.players})}
        found = [key for key, pulse in pulses.items() if not (pulse and pulse.gone)]
        return tuple(found[: MAX_SEATS - len(self.players)])

    @property
    def is_seated(self) -> bool:
        return self._context.me in self.players

    @property
    def people(self) -> tuple[str, ...]:
        """The people here: those with seats, by their seats' names, and then those without."""
        seated = [seat.name for seat in self._own_seats()]
        return (*seated, *(person.name for person in self._people[len(seated) :]))

    def view(self) -> LobbyView | None:
        plan = self.plan
        if plan is None or not (self.is_seated or self._context.preferences.watching):
            return None
        return LobbyView(
            self._context.me,
            plan.host,
            plan.settings,
            plan.size,
            plan.seats,
            tuple(self._ready(plan)),
            self._hub(),
            kept_colours=frozenset(self._kept_colours(plan)),
            is_rematch=self._is_rematch,
        )

    def gives_way_to(self, charter: Charter) -> bool:
        """Whether to leave for a game whose charter this run of the program has not signed."""
        return self._wants_seat and not self.is_seated

    def status(self) -> Status:
        return self.gossip.status(None)

    def answer(self, link: Key, status: Status) -> None:
        self.gossip.answer(link, status)

    def hear(self, link: Key, statement: Statement[Any]) -> None:
        claim = statement.claim
        is_for_lobby = isinstance(claim, Pulse | Roster | CharterSignature | Chat)
        if not is_for_lobby or not self.gossip.pool.is_news(statement):
            return
        if self.gossip.is_too_fast(statement):
            return
        if not statement.authentic:
            raise Illegal("a signature is false")
        self._limit_authors()
        self.gossip.spread(statement, link)
        if isinstance(claim, Chat):
            self._show_chat(statement.author, claim.text)
        self.update()

    def command(self, command: commands.Command) -> None:
        match command:
            case commands.Quit():
                self.gossip.say_goodbye()
            case _ if self._context.preferences.watching:
                raise Problem("Spectators can only look on, and chat.")
            case commands.Say(text):
                self.gossip.chat(text)
                self._show_chat(self._context.me, text)
            case _ if not self._wants_seat:
                raise Problem("You have left the table, and can only look on.")
            case commands.Ready() | commands.Rematch():
                self._shown = None if self.dormant else self._shown
                self._said_ready, self.dormant = True, False
            case commands.Bring(name):
                self._bring(name)
            case commands.Kick(name) if self._is_one_of_several_here(name):
                self._send_away(name)
            case _ if self.dormant:
                raise Problem("The game is over. Type rematch or quit.")
            case commands.PickColour(colour, name):
                self._pick_colour(colour, name)
            case commands.Set() | commands.AddBot() | commands.Kick():
                if not self._hosting:
                    raise Problem("Only the host can change the table.")
                self._hosting.command(command)
            case _:
                raise Problem("The game has not begun. Type ready when you are.")
        self.update()

    def update(self) -> None:
        if self.charter:
            return
        self._follow()
        if self.plan is None:
            return
        self._pulse(self.plan)
        if self._hosting:
            self._hosting.update(self._applications(self.plan))
            self.plan = self._hosting.plan
        autoplay = self._context.preferences.autoplay and not self.dormant
        if self.is_seated and (self._said_ready or autoplay):
            self._said_ready = False
            self.signing.get_ready(self.plan)
        self._pulse(self.plan)
        self.charter = self.signing.update(self.plan, self._ready(self.plan))
        self._show()

    @property
    def _wants_seat(self) -> bool:
        """Whether this peer applies for seats. Whoever left the game before does not."""
        return not (self.dormant and self._has_left) or self.is_seated

    def _follow(self) -> None:
        """Take the host's latest plan. If the host has vanished, the first guest is the next."""
        me, plan = self._context.me, self.plan
        rosters = [
            roster.claim
            for roster in self.gossip.pool.all(Roster)
            if roster.claim.plan.host == roster.author != me
            and self._would_follow(roster.claim.plan)
        ]
        if rosters:
            roster = max(rosters, key=lambda roster: standing(roster.plan))
            self.plan, self._hosting = roster.plan, None
            for rejection in roster.rejections:
                if rejection.ticket == self._ticket:
                    self._context.emit(Stop(REJECTIONS[rejection.reason]))
        elif plan and not self._is_hosting(plan.host):
            heirs = [key for key in self.players if key != plan.host and self._is_here(key)]
            if heirs[:1] == [me]:
                self._context.trace("The lobby's host is gone, so this peer takes the role.")
                seniors = {plan.host, *self.players[: self.players.index(me)]}
                self.plan = replace(plan, host=me, term=plan.term + 1, revision=plan.revision + 1)
                self._hosting = Hosting(self._context, self.gossip, self.plan, seniors)

    def _would_follow(self, offered: Plan) -> bool:
        """Whether to take a plan from its host.

        Anyone with the code can publish a plan. So a seated player changes hosts only once the old
        host is gone. The new host is the one whom the old host now follows, or else a seated player
        whose plan has a later term.
        """
        plan, host = self.plan, offered.host
        # A lobby does not show a starting position, so the person would agree to one unseen.
        if not self._is_hosting(host) or offered.start:
            return False
        if plan is None or host == plan.host:
            return True
        if self._hosting:
            return self._hosting.gives_way_to(offered)
        if self._host_of(plan.host) == host:
            return True
        if offered.term <= plan.term:
            return False
        return not self.is_seated or (host in self.players and not self._is_hosting(plan.host))

    def _is_hosting(self, key: Key) -> bool:
        """Whether a peer is heard, and has not become another host's guest."""
        if key == self._context.me:
            return self._hosting is not None
        return self._is_here(key) and self._host_of(key) in (key, None)

    def _host_of(self, key: Key) -> Key | None:
        pulse = self.gossip.pulse_of(key)
        return pulse.wish.host if pulse and isinstance(pulse.wish, Application) else None

    def _is_here(self, key: Key) -> bool:
        return key == self._context.me or self.gossip.silence(key) <= LOBBY_SILENCE

    def _applications(self, plan: Plan) -> dict[Key, Application]:
        wishes = {pulse.author: pulse.claim.wish for pulse in self.gossip.pool.all(Pulse)}
        return {
            key: wish
            for key, wish in wishes.items()
            if isinstance(wish, Application) and wish.host == plan.host and self._is_here(key)
        }

    def _ready(self, plan: Plan) -> dict[Key, Player]:
        applications, digest = self._applications(plan), plans.digest(plan)
        offers = {key: applications[key].ready for key in self.players if key in applications}
        return {
            key: offer.player for key, offer in offers.items() if offer and offer.plan == digest
        }

    def _pulse(self, plan: Plan) -> None:
        if self._people and self._wants_seat:
            application = Application(
                self._ticket,
                plan.host,
                bots.VERSION,
                tuple(self._people),
                self._context.preferences.numbered,
                self.signing.readiness(plan),
            )
            self.gossip.pulse(application, self.players)

    def _own_seats(self) -> Seats:
        seats = self.plan.seats if self.plan else ()
        return tuple(seat for seat in seats if seat.key == self._context.me)

    def _bring(self, name: str) -> None:
        plan = self.plan
        if not plan or not self.is_seated:
            raise Problem("You have no seat yet.")
        if plan.start:
            raise Problem("This game goes on with the rules and seats that it had.")
        waiting = self._people[len(self._own_seats()) :]
        names_here = {person.name.casefold() for person in self._people}
        if plans.is_taken(plan, name) or name.casefold() in names_here:
            raise Problem("The name {name} is taken at this table.", name=name)
        staying = [seat for seat in plan.seats if seat.key or not self._is_rematch]
        if len(staying) + len(waiting) >= plan.capacity:
            raise Problem("The table is full.")
        self._people.append(Person(name))

    def _is_one_of_several_here(self, name: str) -> bool:
        """Whether this person is at this keyboard, and someone else at it has a seat."""
        is_named = name.casefold() in map(str.casefold, self.people)
        return is_named and any(s.name.casefold() != name.casefold() for s in self._own_seats())

    def _send_away(self, name: str) -> None:
        context = self._context
        if len(self._people) < len(self._own_seats()):
            raise Problem("The host has yet to answer. Try again in a moment.")
        del self._people[[each.casefold() for each in self.people].index(name.casefold())]
        # The table takes any names beyond the number of seats for people who still want one. The
        # list is cut from the end, because the key is saved under the first name.
        names = context.preferences.names[: len(self._people)]
        context.preferences = replace(context.preferences, names=names)

    def _pick_colour(self, colour: int, name: str | None) -> None:
        if not self.plan or not self.is_seated:
            raise Problem("You have no seat yet.")
        own = self._own_seats()
        seat = find_seat(own, name) if name else own[0]
        free = set(plans.colours(self.plan)) - (self._kept_colours(self.plan) - {seat.colour})
        if colour not in free:
            names = GameWords(", ".join(COLOURS[colour] for colour in sorted(free)))
            raise Problem("That colour is not free. Choose from: {good}.", good=names)
        self._people = [
            replace(person, colour=colour) if index == own.index(seat) else person
            for index, person in enumerate(self._people)
        ]

    def _kept_colours(self, plan: Plan) -> set[int]:
        """The colours that nobody else may pick: all that are held, or under `teams` all picked.

        Teams leave no colour free, so there a player may swap with one who has picked none.
        """
        held = {seat.colour for seat in plan.seats}
        people = (person for wish in self._applications(plan).values() for person in wish.people)
        return held & {person.colour for person in people} if plan.settings.rules.teams else held

    def _hub(self) -> Key | None:
        """The player, if any, through whom alone all the others are linked."""
        links = {key: pulse.links for key in self.players if (pulse := self.gossip.pulse_of(key))}
        for hub in links:
            if len(links) > 2 and all(links[key] == (hub,) for key in links if key != hub):
                return hub
        return None

    def _limit_authors(self) -> None:
        """If the pool has too many authors, forget the longest silent one who has no seat."""
        authors = {statement.author for statement in self.gossip.pool}
        others = authors - {*self.players, self._context.me}
        if len(others) + len(self.players) >= _MOST_AUTHORS:
            self.gossip.forget(max(sorted(others), key=self.gossip.silence))

    def _show_chat(self, author: Key, text: str) -> None:
        if (view := self.view()) and author in self.players:
            self._context.emit(Spoke(view.name(author), text))

    def _show(self) -> None:
        view, before = self.view(), self._shown
        if view is None or view == before or (self.charter and before is None):
            return
        self._shown = view
        if not self.dormant:
            self._context.emit(view)
            return
        for key in view.ready:
            if before is None or key not in before.ready:
                self._context.emit(RematchOffered(view.name(key)))


def _has_left(key: Key, state: State) -> bool:
    return key in state.charter.keys and key not in state.seating.members


def _people_at(context: Context, plan: Plan | None, last_game: State | None) -> list[Person]:
    """The people at this keyboard, under their seats' names if they have or had seats."""
    seats = last_game.charter.seats if last_game else plan.seats if plan else ()
    names = [seat.name for seat in seats if seat.key == context.me]
    return list(map(Person, names or context.preferences.names))

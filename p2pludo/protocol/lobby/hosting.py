"""The host's work in the lobby: seat those who apply, drop those who vanish, publish the plan."""

from collections import deque
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from p2pludo import bots
from p2pludo.problem import Problem
from p2pludo.protocol import commands
from p2pludo.protocol.lobby import plans
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.room.gossip import Gossip
from p2pludo.protocol.timeouts import LOBBY_SILENCE
from p2pludo.protocol.wire.charter import Seat, Seats, find_seat, keys_of
from p2pludo.protocol.wire.claims import MAX_REJECTIONS, Application, Plan, Rejection, Roster
from p2pludo.protocol.wire.crypto import Hash, Key


class Hosting:
    def __init__(
        self,
        context: Context,
        gossip: Gossip,
        plan: Plan,
        seniors: Collection[Key] = (),
        last_seats: Seats = (),
    ) -> None:
        """`seniors` are the players ahead of this peer in the order of succession.

        `last_seats` are those of the game before a rematch. Everyone keeps their colour from there,
        unless they pick another. Its bots make room for people, so the table keeps its size.
        """
        self.plan = plan
        self.dropped: set[Key] = set()  # guests who vanished, and may have another host now
        self._context = context
        self._gossip = gossip
        self._seniors = seniors
        self._since = context.clock.now
        self._tickets: dict[Key, Hash] = {}
        # For each guest's seats, the names as applied for. A seat's own name may have got a number.
        self._applied_as: dict[Key, list[str]] = {}
        self._last_colours = {seat.name: seat.colour for seat in last_seats}
        self._yielded: dict[Key, Seats] = {}  # the bots that have made room for each guest
        self._picks: dict[str, int] = {}  # the colour wanted for each seat, by the seat's name
        self._rejections: deque[Rejection] = deque(maxlen=MAX_REJECTIONS)

    def command(self, command: commands.Set | commands.AddBot | commands.Kick) -> None:
        match command:
            case commands.Set(option, value):
                self._revise(plans.with_setting(self.plan, option, value))
            case commands.AddBot(level):
                self._revise(plans.with_bot(self.plan, level))
            case commands.Kick(name):
                self._remove(name)

    def update(self, applications: Mapping[Key, Application]) -> None:
        """Drop absent guests, answer the `applications` to this host, and publish the plan."""
        self._drop_absent(applications)
        for key, application in applications.items():
            self._consider(key, application)
        if (picks := self._wanted_colours(applications)) != self._picks:
            self._picks = picks
            self._revise(self.plan)
        self._publish()

    def gives_way_to(self, other: Plan) -> bool:
        """Whether to become a guest of a host from whom this one was cut off.

        Each part of a split lobby gets a host, and when the parts meet again all but one give way.
        Anyone can make up a plan, so a host with guests gives way only to one of its seniors.
        """
        if other.host not in self.dropped:
            return False
        if _has_guests(self.plan):
            return other.host in self._seniors and _has_guests(other) and not self._is_in(other)
        if self._is_in(other):  # unless its term is later, that plan is from before the split
            return other.term > self.plan.term
        return standing(other) > standing(self.plan)

    def _is_in(self, plan: Plan) -> bool:
        return self._context.me in keys_of(plan.seats)

    def _seats_of(self, key: Key) -> Seats:
        return tuple(seat for seat in self.plan.seats if seat.key == key)

    def _drop_absent(self, applications: Mapping[Key, Application]) -> None:
        # A new host gives the old host's guests time to notice the change and apply again.
        grace_is_over = self._context.clock.now - self._since > LOBBY_SILENCE
        for key in keys_of(self.plan.seats):
            absent = self._gossip.silence(key) > LOBBY_SILENCE or (
                grace_is_over and key not in applications
            )
            if absent and key != self._context.me:
                self._context.trace("Dropping a guest who is no longer heard in the lobby.")
                self.dropped.add(key)
                self._revise(self._without(key))

    def _wanted_colours(self, applications: Mapping[Key, Application]) -> dict[str, int]:
        """By seat name, the colour picked, or else that of the last game if nobody picked it."""
        picked = {
            seat.name: person.colour
            for key, application in applications.items()
            for seat, person in zip(self._seats_of(key), application.people, strict=False)
            if person.colour is not None
        }
        kept = {name: c for name, c in self._last_colours.items() if c not in picked.values()}
        return kept | picked

    def _publish(self) -> None:
        """Send a new roster, if the plan or the rejections have changed since the last one."""
        last = self._gossip.pool.get(Roster, self._context.me)
        news = self.plan, tuple(self._rejections)
        if last is None or (last.claim.plan, last.claim.rejections) != news:
            self._gossip.spread(self._gossip.sign(Roster(self._gossip.next_serial(), *news)))

    def _consider(self, key: Key, application: Application) -> None:
        ticket, names = application.ticket, [person.name for person in application.people]
        seated = key in keys_of(self.plan.seats)
        if seated and self._tickets.setdefault(key, ticket) == ticket:
            self._follow_people(key, names)
            return
        if any(rejection.ticket == ticket for rejection in self._rejections):
            return
        # A seated guest with a new ticket has restarted, and has forgotten what it signed.
        plan, yielding = self._with_room(self._without(key), len(names))
        if application.bots != bots.VERSION:
            self._rejections.append(Rejection(ticket, "bots"))
        elif len(plan.seats) + len(names) > plan.capacity:
            self._rejections.append(Rejection(ticket, "full"))
        elif not application.numbered and any(plans.is_taken(plan, name) for name in names):
            self._rejections.append(Rejection(ticket, "name"))
        else:
            self._tickets[key], self._yielded[key], self._applied_as[key] = ticket, yielding, names
            self._revise(plans.with_people(plan, key, names), anew=True)

    def _follow_people(self, key: Key, names: list[str]) -> None:
        """Add and remove seats as people come and go at a seated guest's keyboard.

        A person who does not fit just gets no seat, as a rejection would end the guest's program.
        """
        seats = self._seats_of(key)
        before = self._applied_as.setdefault(key, names[: len(seats)])
        if names == before or not set(names) & set(before):
            return
        gone = [seat for seat, name in zip(seats, before, strict=False) if name not in names]
        plan, seated = plans.without_seats(self.plan, gone), [n for n in before if n in names]
        yielded = list(self._yielded.get(key, ()))
        plan = _with_bots_back(plan, [yielded.pop() for _ in gone[: len(yielded)]])
        for name in names:
            roomy, yielding = self._with_room(plan, 1)
            fits = len(roomy.seats) < roomy.capacity and not plans.is_taken(roomy, name)
            if name not in seated and fits:
                plan = plans.with_people(roomy, key, [name])
                seated.append(name)
                yielded += yielding
        self._applied_as[key], self._yielded[key] = seated, tuple(yielded)
        self._revise(plan)

    def _with_room(self, plan: Plan, people: int) -> tuple[Plan, Seats]:
        """At a rematch, take bots out to make room for `people`. Gives the plan and those bots."""
        if not self._last_colours:
            return plan, ()
        size = min(max(len(self._last_colours), len(self.plan.seats)), plan.capacity)
        yielding = plans.last_bots(plan, len(plan.seats) + people - size)
        return plans.without_seats(plan, yielding), yielding

    def _without(self, key: Key) -> Plan:
        """The plan without a guest, and with the bots that had made room for them."""
        return _with_bots_back(plans.without(self.plan, key), self._yielded.pop(key, ()))

    def _remove(self, name: str) -> None:
        seat = find_seat(self.plan.seats, name)
        if seat.key == self._context.me:
            raise Problem("You cannot remove yourself. Type quit to leave.")
        if seat.key is None:
            self._revise(plans.without_seats(self.plan, [seat]))
            return
        if ticket := self._tickets.get(seat.key):
            self._rejections.append(Rejection(ticket, "removed"))
        self._revise(self._without(seat.key))

    def _revise(self, plan: Plan, anew: bool = False) -> None:
        """Take a changed plan as the next revision, which clears everyone's `ready`."""
        plan = plans.recoloured(plan, self._picks)
        if anew or plan != self.plan:
            self.plan = replace(plan, revision=plan.revision + 1)


def standing(plan: Plan) -> tuple[bool, int, Key]:
    """A plan's rank among rivals: first by having guests, then by term, then by its host's key."""
    return _has_guests(plan), plan.term, plan.host


def _with_bots_back(plan: Plan, yielded: Iterable[Seat]) -> Plan:
    for bot in yielded:
        plan = plans.with_bot(plan, bot.bot or "normal")
    return plan


def _has_guests(plan: Plan) -> bool:
    return len(keys_of(plan.seats)) > 1

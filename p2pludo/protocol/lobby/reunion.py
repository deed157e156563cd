"""The lobby in which the players of an unfinished older game agree to continue it.

Nobody hosts here. The players exchange their logs until all have the best one, and each works out
the same plan from it: a new game with the same seats, which starts where that log ends.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Protocol

from p2pludo import bots
from p2pludo.problem import Problem
from p2pludo.protocol import commands
from p2pludo.protocol.effects import Stop
from p2pludo.protocol.events import Failed, LobbyView
from p2pludo.protocol.lobby.lobby import Lobby
from p2pludo.protocol.log.state import State
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.wire import crypto
from p2pludo.protocol.wire.charter import Charter, find_seat, keys_of
from p2pludo.protocol.wire.claims import Plan, Roster
from p2pludo.protocol.wire.crypto import Hash, Key
from p2pludo.protocol.wire.messages import OlderSteps, Status, Tip
from p2pludo.protocol.wire.start import Origin, Placement, Start

_UPGRADE = Problem("Another player has an older p2pludo, and must upgrade for this game to go on.")


class OlderLog(Protocol):
    """The best log of the older game that this peer has seen.

    `best_log.BestLog` implements this. The node is handed one, as it may not import `legacy`.
    """

    @property
    def state(self) -> State: ...

    @property
    def tip(self) -> Tip: ...

    def parts_for(self, theirs: Tip) -> Iterator[bytes]: ...

    def take(self, data: bytes) -> None: ...


class Reunion(Lobby):
    def __init__(self, context: Context, log: OlderLog) -> None:
        super().__init__(context, reunion_id(log.state.id))
        self._log = log
        self._has_told_to_upgrade = False
        self._given_away: set[Key] = set()  # the missing players whom the person here has kicked
        self._gone_on: set[Key] = set()  # who is known to play on unwitnessed, without this peer

    @property
    def vanished(self) -> tuple[Key, ...]:
        """The players whose seats the plan gives to bots. They get them back if they turn up."""
        return tuple(key for key in seated(self._log.state) if key not in self.players)

    def view(self) -> LobbyView | None:
        view = super().view()
        if not (view and self.plan and len(seated(self._log.state)) > 1):
            return None  # at one keyboard the game goes on at once
        missing = tuple(key for key in self.players if not self._is_here(key))
        return replace(view, start=self.plan.start, missing=missing)

    def status(self) -> Status:
        return self.gossip.status(self._log.tip)

    def answer(self, link: Key, status: Status) -> None:
        for part in self._log.parts_for(status.tip) if status.tip else ():
            self._context.send(OlderSteps(part), to=[link])
        super().answer(link, status)

    def adopt(self, link: Key, part: OlderSteps) -> None:
        head = self._log.state.head
        self._log.take(part.encoded)
        if self._log.state.head != head:
            self._context.send(self.status(), to=[link])  # the neighbour answers with more parts
            self.update()

    def gives_way_to(self, charter: Charter) -> bool:
        """Whether the charter continues the older game, with this player or a majority in it.

        If a minority has gone on without this player, the person is told so, once. They are also
        told if a player has not upgraded, which shows in the charter that their peer sends.
        """
        state = self._log.state
        if charter.bots < bots.VERSION and not self._has_told_to_upgrade:
            self._has_told_to_upgrade = True
            self._context.emit(Failed(_UPGRADE))
        if not (charter.start and charter.start.continues == state.id):
            return False
        players = set(charter.keys) & set(seated(state))
        if self._context.me in players or 2 * len(players) > len(seated(state)):
            return True
        if players - self._gone_on:
            self._gone_on |= players
            news = Problem(
                "A bot has your seat in an unwitnessed game of {names}. "
                "To ask for it back, use: p2pludo join",
                names=", ".join(state.names(players)),
            )
            self._context.emit(Failed(news))
        return False

    def command(self, command: commands.Command) -> None:
        match command:
            case commands.Kick(name):
                self._give_away(name)
            case commands.Set() | commands.AddBot() | commands.PickColour():
                raise Problem("This game goes on with the rules and seats that it had.")
            case _:
                super().command(command)

    def _give_away(self, name: str) -> None:
        state = self._log.state
        seat = find_seat(state.seating.seats, name)
        if seat.key is None or self._is_here(seat.key):
            raise Problem("Only the seat of a missing player can go to a bot.")
        self._given_away.add(seat.key)
        roster = Roster(self.gossip.next_serial(), _plan(state, self._given_away))
        self.gossip.spread(self.gossip.sign(roster))
        self.update()

    def _follow(self) -> None:
        """Work out the plan from the log. A missing player whom any roster omits gets a bot."""
        state, me = self._log.state, self._context.me
        players = seated(state)
        if me not in players:
            self._context.emit(Stop(Problem("You no longer have a seat in that game.")))
            return
        rosters = (r for r in self.gossip.pool.all(Roster) if r.author in players)
        given_away = {k for r in rosters for k in players if k not in keys_of(r.claim.plan.seats)}
        without = {key for key in given_away if not self._is_here(key)}
        self.plan = _plan(state, without)
        # Whoever resumes wants the same game, so only a plan with new bots needs a typed `ready`.
        self._said_ready |= not without

    def _is_here(self, key: Key) -> bool:
        """A player whose log differs counts as missing, since it may be of another history."""
        if key == self._context.me:
            return True
        neighbour = self._context.neighbours.get(key)
        tip = neighbour.status.tip if neighbour and neighbour.status else None
        has_this_log = tip is None or tip.head == self._log.state.head
        return has_this_log and self.gossip.pulse_of(key) is not None and super()._is_here(key)


def reunion_id(game: Hash) -> Hash:
    return crypto.digest("continuation", game)


def seated(state: State) -> tuple[Key, ...]:
    """The members who still have a seat, and so play in a game that continues this one."""
    return state.seating.among(keys_of(state.seating.seats))


def _plan(state: State, without: Collection[Key]) -> Plan:
    """The game that goes on from `state`. Bots replace those in `without`, and any who left."""
    everyone = seated(state)
    players = [key for key in everyone if key not in without]
    seats = tuple(
        seat if seat.bot or seat.key in players else replace(seat, key=None, bot="normal")
        for seat in state.seating.seats
    )
    is_witnessed = 2 * len(players) > len(everyone) or state.lacks_only_a_seal
    start = Start(
        Placement.of(state.game),
        tuple(bag.faces for bag in state.bags),
        roll_off=bool(state.roll_off),
        purpose="continuation" if is_witnessed and not state.unwitnessed else "unwitnessed",
        origin=Origin(state.id, state.head),
    )
    host = state.seating.host if state.seating.host in players else players[0]
    return Plan(0, 0, host, state.charter.settings, len(seats), seats, start)

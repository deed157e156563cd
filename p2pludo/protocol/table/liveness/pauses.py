"""Any player may pause the table, until they or the others say to continue.

A majority ends a pause at once. But of two players there is no majority, and a cheat can pause
again as often as it is overruled. So once the game has stood still for `LONGEST_STANDSTILL`, a vote
to continue is against the *holder*, the player who keeps the table paused, and no longer against
one pause. If all the others who are there have cast it, the holder's pauses count for nothing until
`PAUSE_BAR` has passed. If the holder is no longer heard, one vote is enough. Whoever still wants to
wait can pause in their turn.

People pause, quit, and come back the next day, so a pause must outlast every peer. Each peer saves
the pulses that begin and end one, the others' too, and after a restart goes by those until it
hears newer ones.

A *wait* is a pause that ends by itself: when the missing players are back (see `absentees`), or a
take-back is answered (see `change.asking`). It is never saved.
"""

import math
from collections.abc import Iterable

from p2pludo.problem import Problem
from p2pludo.protocol.effects import Save, Sync
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.room.gossip import Gossip
from p2pludo.protocol.table.liveness.stances import WANTS_NOTHING, Stances
from p2pludo.protocol.table.liveness.standstill import Standstill
from p2pludo.protocol.timeouts import CLOCK_MARGIN, LONGEST_STANDSTILL, PAUSE_BAR, PAUSE_ECHO, TICK
from p2pludo.protocol.wire.claims import PauseId, Pulse, Stance
from p2pludo.protocol.wire.crypto import Key
from p2pludo.protocol.wire.messages import Said
from p2pludo.protocol.wire.statement import Statement
from p2pludo.rules.board import MAX_SEATS

_EVERY_PAUSE = 0  # in a vote, in place of a pause's number: against all pauses of a holder


class Pauses:
    def __init__(
        self,
        context: Context,
        ledger: Ledger,
        gossip: Gossip,
        stances: Stances,
        standstill: Standstill,
    ) -> None:
        self.own = 0  # the number of this player's pause; 0 for none
        self._own_wait = 0  # the number of its latest pause that was a wait
        self.honours: PauseId | None = None  # a pause that this peer sees standing
        self.overrulings: tuple[PauseId, ...] = ()  # the pauses that this peer votes to end
        self._me = context.me
        self._context = context
        self._ledger = ledger
        self._gossip = gossip
        self._stances = stances
        self._standstill = standstill
        # The last time at which the clock ran, or was stopped for a pause that this peer could see.
        self._explained_at = context.clock.now
        self._votes: list[PauseId] = []  # the pauses that the person typed `continue` for
        self._voted_at = -math.inf
        self._ended: list[PauseId] = []  # pauses voted down; they stay over if votes go missing
        self._barred_until: dict[Key, float] = {}
        self._recalled: dict[Key, Pulse] = {}  # from the journal
        self._saved: dict[Key, tuple[int, tuple[PauseId, ...]]] = {}  # see `_worth_saving`
        self._saved_at = -math.inf

    @property
    def own_is_a_wait(self) -> bool:
        """Whether this player has paused, and that pause is a wait, which ends by itself."""
        return 0 < self.own == self._own_wait

    @property
    def are_all_waits(self) -> bool:
        """Whether at least one pause stands, and each one that does is a wait."""
        return {self._is_wait(pause.player) for pause in self._standing()} == {True}

    def review(self) -> tuple[Key, ...]:
        """Stop or start the clock, and return who has paused the table.

        The clock also stops for an *echo*: another peer honours a pause that this one has not seen.
        Otherwise a cheat could tell one peer alone of a pause, and have it set away for waiting.
        """
        clock = self._context.clock
        self._count_votes()
        pauses, echoes = self._standing(), self._echoed()
        self.honours = next(iter(pauses), None)
        clock.paused = bool(pauses or echoes)
        if pauses or not echoes:
            self._explained_at = clock.now
        unexplained = clock.now - self._explained_at > PAUSE_ECHO
        return tuple(echoes) if unexplained else tuple(pause.player for pause in pauses)

    def pause(self, is_wait: bool = False) -> None:
        me, now = self._me, self._context.clock.now
        if me not in self._ledger.state.seating.present:
            raise Problem("Only a player who is present can pause.")
        if me in self._barred_until:
            raise Problem(
                "The others ended your last pause. You can pause again in {n} s.",
                n=math.ceil(self._barred_until[me] - now),
            )
        self.own, self._voted_at = self._gossip.next_serial(), -math.inf
        self._own_wait = self.own if is_wait else 0

    def end_own(self) -> None:
        """End this player's pause or wait, if it has one."""
        self.own = 0

    def go_on(self) -> None:
        """Carry out `continue`: end this player's pause, and vote to end all others."""
        if not self._context.clock.paused:
            raise Problem("The table is not paused.")
        self.own = 0
        self._votes = [*self._standing(), *self._echoed().values()]
        if self._holders() - {self._me}:
            self._voted_at = self._context.clock.now

    def _recall_votes(self, overrulings: tuple[PauseId, ...]) -> None:
        """Restore the votes to continue that an earlier run saved."""
        self._votes = [pause for pause in overrulings if pause.number != _EVERY_PAUSE]
        self.overrulings = tuple(self._votes)

    def recall(self, pulse: Statement[Pulse]) -> None:
        """Restore the pause and the votes from a pulse that an earlier run saved."""
        key, stance = pulse.author, pulse.claim.wish
        assert isinstance(stance, Stance)
        number, votes = self._saved[key] = self._worth_saving(key, stance)
        if key == self._me:
            self.own = number
            self._recall_votes(votes)
        else:
            self._recalled[key] = pulse.claim
        # A pause that the person voted against may have ended. If not, the others remember it.
        for other, (paused, _votes) in self._saved.items():
            if not paused or PauseId(other, paused) in self._votes:
                self._recalled.pop(other, None)

    def save(self) -> None:
        """Save each pulse whose pause has changed.

        Other players' pulses are saved at most once a tick, so that a cheat cannot flood the disk.
        """
        now = self._context.clock.now
        is_due = self._gossip.has_said_goodbye or now >= self._saved_at + TICK
        for key in self._ledger.state.seating.members if is_due else (self._me,):
            pulse = self._gossip.pool.get(Pulse, key)
            if (
                pulse
                and pulse.claim is self._latest_pulse(key)
                and isinstance(pulse.claim.wish, Stance)
            ):
                news = self._worth_saving(key, pulse.claim.wish)
                if news != self._saved.get(key, (0, ())):
                    self._saved[key], self._saved_at = news, now
                    self._context.emit(Save(Said(pulse)), Sync())

    def _worth_saving(self, key: Key, stance: Stance) -> tuple[int, tuple[PauseId, ...]]:
        """What must outlast a restart: a pause that is no wait, and this player's own votes."""
        number = 0 if stance.waits else stance.pause
        return number, stance.overrulings if key == self._me else ()

    def _latest_pulse(self, key: Key) -> Pulse | None:
        """A player's newest pulse, whether heard or recalled from the journal.

        While this player is away, recalled pulses are ignored. The others do not stop for a pause
        that an away player honours, so this peer would be paused alone, while they might need it
        for a change.
        """
        heard, recalled = self._gossip.pulse_of(key), self._recalled.get(key)
        if recalled is None or self._me not in self._ledger.state.seating.present:
            return heard
        return heard if heard and heard.serial >= recalled.serial else recalled

    def _latest_stance(self, key: Key) -> Stance:
        pulse = self._latest_pulse(key)
        return pulse.wish if pulse and isinstance(pulse.wish, Stance) else WANTS_NOTHING

    def _is_wait(self, key: Key) -> bool:
        return self.own_is_a_wait if key == self._me else self._latest_stance(key).waits

    def _has_left_asking(self, key: Key) -> bool:
        """Whether a player dropped out while they waited for the answers to a take-back."""
        stance = self._stances.of(key)
        return stance.waits and stance.take_back is not None and not self._stances.is_heard(key)

    def _made_by(self, players: Iterable[Key]) -> list[PauseId]:
        """The pauses that these players have made, whether or not they were voted down."""
        numbers = {
            key: self.own if key == self._me else self._latest_stance(key).pause
            for key in players
            if not self._has_left_asking(key)
        }
        return [PauseId(key, number) for key, number in numbers.items() if number]

    def _count_votes(self) -> None:
        """Bar the holders and end the pauses that are voted down, and update `overrulings`."""
        now, seating = self._context.clock.now, self._ledger.state.seating
        self._barred_until = {key: end for key, end in self._barred_until.items() if now < end}
        holders = self._holders()
        for holder in holders:
            if self._is_voted_down(holder):
                self._barred_until[holder] = now + PAUSE_BAR
        self._end_overruled_pauses()
        opposed = holders if self._opposes_holders() else set()
        against = seating.among({*opposed, *self._barred_until} - {self._me})
        votes = [*(PauseId(key, _EVERY_PAUSE) for key in against), *self._votes, *self._ended]
        self.overrulings = tuple(dict.fromkeys(votes))[:MAX_SEATS]

    def _opposes_holders(self) -> bool:
        """Whether the person has typed `continue` in a standstill that is now long.

        Their vote is then against every pause of the holders. It lapses when the game moves.
        """
        stood_still = self._standstill.seconds
        has_voted = self._context.clock.now - self._voted_at <= stood_still
        return has_voted and stood_still >= LONGEST_STANDSTILL

    def _end_overruled_pauses(self) -> None:
        """Note the pauses that are voted down. This player's own also ends if it is not present."""
        seating = self._ledger.state.seating
        made = set(self._made_by(seating.members))
        self._ended = [p for p in self._ended if p in made] + [
            pause
            for pause in sorted(made - set(self._ended), key=lambda pause: pause.player)
            if pause.player in self._barred_until or self._is_overruled(pause)
        ]
        if PauseId(self._me, self.own) in self._ended or self._me not in seating.present:
            self.own = 0

    def _is_overruled(self, pause: PauseId) -> bool:
        seating, stance = self._ledger.state.seating, self._stances.of
        return seating.is_majority(k for k in seating.members if pause in stance(k).overrulings)

    def _is_voted_down(self, holder: Key) -> bool:
        """Whether the others have voted to end all pauses of `holder`.

        If the holder is this peer or is not heard, this peer's own clock must show a standstill
        too.
        """
        is_long = self._standstill.seconds >= LONGEST_STANDSTILL - CLOCK_MARGIN
        present = self._ledger.state.seating.present
        others = [key for key in self._stances.of_voters() if key != holder and key in present]
        vote = PauseId(holder, _EVERY_PAUSE)
        votes = [vote in self._stances.of(key).overrulings for key in others or [self._me]]
        if holder == self._me:
            return all(votes) and is_long
        return all(votes) or (any(votes) and is_long and not self._stances.is_heard(holder))

    def _holders(self) -> set[Key]:
        """The players who keep the clock stopped.

        A peer that honours a pause which this one cannot see may have made it up. So that peer
        counts as a holder, and so does the player whom it names.
        """
        pauses, echoes = self._standing(), self._echoed()
        unseen = {key: pause for key, pause in echoes.items() if pause not in pauses}
        named = {*unseen, *(pause.player for pause in (*pauses, *unseen.values()))}
        return named & set(self._ledger.state.seating.members)

    def _standing(self) -> list[PauseId]:
        """The pauses of present players that still stand.

        A player need not be heard for that, since people pause in order to step away.
        """
        return list(filter(self._stands, self._made_by(self._ledger.state.seating.present)))

    def _echoed(self) -> dict[Key, PauseId]:
        """The standing pause that each other present player says it honours."""
        present = self._ledger.state.seating.present
        others = (key for key in present if key != self._me and key not in self._barred_until)
        return {
            key: pause
            for key in others
            if (pause := self._stances.of(key).honours)
            and self._stances.is_heard(key)
            and self._stands(pause)
        }

    def _stands(self, pause: PauseId) -> bool:
        return not (
            pause in self._ended or pause.player in self._barred_until or self._is_overruled(pause)
        )

"""Cheats that do only legal things, but late, or again and again, or and then take them back."""

from dataclasses import replace
from typing import NamedTuple

from p2pludo.protocol.log import motion_steps
from p2pludo.protocol.timeouts import STATEMENT_DEADLINE
from p2pludo.protocol.wire import claims
from p2pludo.protocol.wire.messages import Said
from tests.simulation.cheats import corrupt, reworded

STATEMENTS = (
    *(claims.Deal, claims.Confirmation, claims.Reveal, claims.Play, claims.Pass, claims.Seal),
    *(claims.Handover, claims.Proposal, claims.Endorsement),
    *(claims.Resignation, claims.Leave),
)
WISHES = (
    *("gone", "request", "silent", "kicks", "takeover", "alone_with"),
    *("pause", "waits", "honours", "overrulings", "manual_roll", "stopped", "forgot"),
    *("take_back", "agreed", "declined"),
)
_BEAT = 5  # seconds between saying a thing and taking it back


class Delays(NamedTuple):
    kind: type
    seconds: float

    def __str__(self):
        return f"delays-{self.kind.__name__}-{self.seconds:.0f}s"

    def __call__(self, world, peer):
        def hold_back(to, statement):
            world.after(self.seconds, lambda: world.send(peer, to, Said(statement)))
            return []

        corrupt(peer, self.kind, hold_back)


class Repeats(NamedTuple):
    """It makes the statement again wherever the log has got to, but never twice in one place."""

    kind: type

    def __str__(self):
        return f"repeats-{self.kind.__name__}"

    def __call__(self, world, peer):
        last = []

        def note(to, statement):
            last[:] = [statement]
            return [statement]

        def again():
            if last and peer.table and not peer.finished and last[0].head != peer.state.head:
                ahead = isinstance(last[0].claim, claims.Handover | claims.Endorsement)
                where = {"epoch": peer.state.epoch + ahead, "head": peer.state.head}
                last[0] = reworded(peer, last[0], **where)
                _tell_all(peer, last[0])
            world.after(_BEAT, again)

        corrupt(peer, self.kind, note)
        again()


class PlaysOnAfter(NamedTuple):
    """It says that it stops, by a handover, a resignation or a leave, and acts as if it had not."""

    kind: type

    def __str__(self):
        return f"plays-on-after-{self.kind.__name__}"

    def __call__(self, world, peer):
        peer.honest = False
        if peer.table:
            state, signer = peer.state, peer.signer
            handover = claims.Handover(
                state.epoch, state.length, (), signer.commitment(state.epoch + 1, 0)
            )
            seat = next(seat for seat in state.charter.seats if seat.key == peer.key)
            said = {
                claims.Handover: signer.draft(handover, state.epoch + 1),
                claims.Resignation: signer.draft(claims.Resignation(seat.colour, to_bot=False)),
                claims.Leave: signer.draft(claims.Leave(to_bot=False, kicked=False)),
            }[self.kind]
            world.loses = lambda sender, to, message: to is peer and message == Said(said)
            _tell_all(peer, said)


class Wavers(NamedTuple):
    """It says one thing in its pulse, takes it back or renews it, and meanwhile may not play."""

    wish: str
    takes_back: bool
    withholds: bool

    def __str__(self):
        how = "takes-back" if self.takes_back else "renews"
        return f"{how}-{self.wish}{'-and-withholds' * self.withholds}"

    def __call__(self, world, peer):
        def rewrite(to, statement):
            pulse = statement.claim
            if not isinstance(pulse, claims.Pulse):
                return [] if self.withholds else [statement]
            beat = int(world.now // _BEAT)
            if not isinstance(pulse.wish, claims.Stance) or (self.takes_back and beat % 2):
                return [statement]
            return [reworded(peer, statement, self._said(peer, pulse, beat))]

        corrupt(peer, claims.Pulse | claims.Act, rewrite)

    def _said(self, peer, pulse, beat):
        if self.wish == "gone":
            return replace(pulse, gone=True)
        others = tuple(key for key in peer.state.charter.keys if key != peer.key)
        due = motion_steps.last_choice_of(peer.table.ledger.at, peer.state, peer.key)
        motion = peer.signer.draft(claims.TakeBack(beat.to_bytes(32)), head=due and due.head)
        value = {
            "take_back": motion,
            **dict.fromkeys(["agreed", "declined"], (motion.digest,)),
            "request": peer.state.epoch + 1 + beat,
            "silent": others,
            "kicks": (claims.Exit(others[0], to_bot=False),),
            "alone_with": (peer.key,),
            "pause": beat + 1,
            "honours": claims.PauseId(others[0], beat + 1),
            "overrulings": tuple(claims.PauseId(key, 0) for key in others),
        }.get(self.wish, True)
        return replace(pulse, wish=replace(pulse.wish, **{self.wish: value}))


def _tell_all(peer, statement):
    for other in peer.world:
        peer.world.send(peer, other, Said(statement))


ALL = (
    *(Delays(kind, seconds) for kind in STATEMENTS for seconds in (STATEMENT_DEADLINE - 1, 900)),
    *map(Repeats, STATEMENTS),
    *map(PlaysOnAfter, (claims.Handover, claims.Resignation, claims.Leave)),
    *(Wavers(wish, a, b) for wish in WISHES for a in (False, True) for b in (False, True)),
)

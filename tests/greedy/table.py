"""A table with the log's real rules, but no signatures, boxes or links, so that games are quick."""

import itertools
from typing import NamedTuple

from p2pludo import bots
from p2pludo.protocol.log import change_steps, draws, play_steps
from p2pludo.protocol.wire.charter import VERSION, Charter, Commitment, Player, Seat, Settings
from p2pludo.protocol.wire.claims import Deal, Endorsement, Handover, Play, Proposal
from p2pludo.protocol.wire.steps import Run
from p2pludo.rules.board import usual_colours

_BOX_KEY = bytes([9]) + bytes(31)


class Unsigned(NamedTuple):
    game: bytes
    epoch: int
    head: bytes
    author: bytes
    claim: object
    digest: bytes = b""


class Table:
    """Each method gives the state after a step, or raises `Illegal` if the rules refuse it."""

    def __init__(self, rng, rules, people):
        self._rng = rng
        self._values = {}  # by the digests of their commitments
        keys = [bytes([n]) * 32 for n in range(people)]
        seats = tuple(map(Seat, map(str, range(people)), usual_colours(people), keys))
        players = tuple(Player(key, bytes(32), self._commit(key)) for key in keys)
        charter = Charter(VERSION, bots.VERSION, Settings(rules), keys[0], seats, players)
        self.opening = play_steps.first_position(rng.randbytes(32), charter).state

    def deals(self, state, dealers):
        boxes = (bytes(32),) * len(state.draw.groups(state.draw.dealers[0]))
        return [self.say(state, key, Deal(boxes, self._commit(key))) for key in dealers]

    def dealt(self, state):
        if not state.dealt:
            state = play_steps.with_deals(state, self.deals(state, state.draw.owing))
        return state._replace(length=state.length + 1)

    def run(self, state):
        values = tuple(
            self._values[state.draw.commitments[key].digest] for key in state.draw.dealers
        )
        has_bots = any(seat.bot for seat in state.seating.seats)
        run = play_steps.make_run(state, values) if has_bots else Run(state.head, values, ())
        return play_steps.open_draw(play_steps.run(state, run)[-1].state)

    def decide(self, state, move):
        decision = self.say(state, state.chooser, Play.of(move))
        return play_steps.open_draw(play_steps.decide(state, [decision]).state)

    def change(self, state, present, deals=(), forgot=(), **details):
        present = state.seating.among(present)
        epochs = itertools.count(state.epoch + 1)
        epoch = next(e for e in epochs if change_steps.proposer(state, e) in present)
        handovers = tuple(
            self.say(state, key, self.handover(state, key, deals, key in forgot), epoch)
            for key in present
        )
        proposal = Proposal(handovers, state.seating.host, **details)
        step = [self.say(state, change_steps.proposer(state, epoch), proposal, epoch)]
        step += (self.say(state, key, Endorsement(b""), epoch) for key in present)
        return play_steps.open_draw(change_steps.apply(lambda head: state, state, step).state)

    def handover(self, state, key, deals=(), forgot=False):
        return Handover(state.epoch, state.length, tuple(deals), self._commit(key), forgot)

    def say(self, state, key, claim, epoch=None):
        return Unsigned(state.id, epoch or state.epoch, state.head, key, claim)

    def _commit(self, key):
        value = self._rng.randbytes(32)
        self._values[digest := draws._digest(key, value)] = value
        return Commitment(digest, _BOX_KEY)

"""A table with the log's real rules, but no signatures, links or clock, so that games are quick."""

import itertools
from typing import NamedTuple

from p2pludo.protocol.log import change_steps, dice, play_steps
from p2pludo.protocol.wire.charter import Charter, Player, Seat, Settings, keys_of
from p2pludo.protocol.wire.claims import Endorsement, Handover, Pass, Play, Proposal, Share
from p2pludo.rules.board import usual_colours

_OTHER_BOTS = 0  # a version whose moves are not checked, so that bots can choose as people do


class Unsigned(NamedTuple):
    author: bytes
    epoch: int
    head: bytes
    claim: object
    digest: bytes = b""


class Table:
    """A method that the rules refuse raises `Illegal`, and leaves the log as it was."""

    def __init__(self, rng, version, rules, people, bots):
        self._rng = rng
        self._values = {}  # by commitment
        keys = [bytes([n]) * 32 for n in range(people)] + [None] * bots
        rng.shuffle(keys)
        seats = tuple(
            Seat(str(colour), colour, key, None if key else "normal")
            for colour, key in zip(usual_colours(len(keys)), keys, strict=True)
        )
        players = tuple(Player(key, bytes(32), self._commit(key)) for key in keys_of(seats))
        charter = Charter(version, _OTHER_BOTS, Settings(rules), players[0].key, seats, players)
        self.state = play_steps.first_state(rng.randbytes(32), charter)

    def die(self, without=None):
        """What the open roll gives. Only whoever reveals last can know that."""
        state, roll = self.state, self.state.roll
        keys = [key for key in state.charter.keys if key in roll.counted and key != without]
        values = [self._values[roll.commitments[key].digest] for key in keys]
        return roll.held_die or dice.roll(state.id, state.number, values, state.bag)[0]

    def roll(self):
        *others, roller = self.state.owing
        shares = [*map(self._share, others), self._share(roller, seen=(b"",) * len(others))]
        self.state = play_steps.apply(self.state, shares, [])

    def decide(self, move):
        """With no move, it passes."""
        claim = Play.of(move, self.state.charter.version) if move else Pass()
        self.state = play_steps.apply(self.state, [self._say(self.state.actor, claim)], [])

    def drop_out(self, key):
        """All but this player and the roller have revealed. It is set away, and returns at once."""
        everyone = self.state.seating.present
        shares = tuple(self._share(other) for other in self.state.owing[:-1] if other != key)
        self._change([other for other in everyone if other != key], shares)
        self._change(everyone, ())

    def _change(self, present, shares):
        state = self.state
        epochs = itertools.count(state.epoch + 1)
        epoch = next(e for e in epochs if change_steps.proposer(state, e) in present)
        handovers = tuple(self._say(key, self._handover(key, shares), epoch) for key in present)
        proposal = Proposal(handovers, state.seating.host)
        step = [self._say(change_steps.proposer(state, epoch), proposal, epoch)]
        step += (self._say(key, Endorsement(b""), epoch) for key in present)
        self.state = change_steps.apply(lambda head: state, state, step, [])

    def _handover(self, key, shares):
        state = self.state
        owed = tuple(self._values[c.digest] for c in state.arrears.values.get(key, ()))
        values = None if state.charter.version == versions.FIRST else owed
        return Handover(state.epoch, state.length, shares, self._commit(key), values)

    def _share(self, key, seen=()):
        value = self._values[self.state.roll.commitments[key].digest]
        return self._say(key, Share(value, self._commit(key), seen))

    def _commit(self, key):
        value = self._rng.randbytes(32)
        self._values[commitment := dice.commit(key, value)] = value
        return commitment

    def _say(self, key, claim, epoch=None):
        return Unsigned(key, epoch or self.state.epoch, self.state.head, claim)

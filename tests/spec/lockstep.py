"""A game of version 3 that the program plays while the second verifier follows it, step by step.

A finished log shows only that the verifier allows what was played. Comparing all that is allowed at
each head also shows where it allows too much.
"""

import msgpack

from p2pludo.protocol.wire.charter import Seat
from p2pludo.protocol.wire.codec import encode
from p2pludo.protocol.wire.steps import End
from p2pludo.rules import Rules
from tests.spec.log import Log
from tests.tables import NAMES, Signers

BOT = None
KEYS = Signers(len(NAMES)).keys


class Lockstep:
    def __init__(self, options, holders, seed=0, timer=0):
        """`holders` has, for each seat, the number of its player, or BOT."""
        count = len(set(holders) - {BOT})
        is_opposite = len(holders) == 2 and not options.get("two_colours")
        colours = (0, 2) if is_opposite else range(len(holders))
        seats = tuple(
            Seat(name, colour, bot="easy") if holder is BOT else Seat(name, colour, KEYS[holder])
            for name, colour, holder in zip(NAMES, colours, holders, strict=False)
        )
        self.signers = Signers(count, Rules(**options), seed, timer=timer, seats=seats)
        charter = self.signers.charter
        self.log = Log(msgpack.packb(["charter", charter.body, charter.signatures]))

    def play(self, next_step, steps=10_000):
        """Append what `next_step(signers)` gives, up to that length or to the sealed end."""
        signers = self.signers
        while self.log.length < steps and not signers.state.game.over:
            step = next_step(signers)
            signers.ledger.append(step)
            self.log.add(encode(step))
            compare(self.log, signers.state)
        if signers.state.game.over:
            signers.play()
            self.log.add(encode(End(signers.seals())))
        return self


def compare(log, state):
    assert ours(log) == theirs(state), f"after step {log.length}"


def ours(log):
    table, draw = log.table, log.table.draw
    return {
        "head": log.head,
        "pieces": {c: sorted(own) for c, own in table.game.position.pieces.items()},
        "seat": table.game.seat,
        "bots": [colour for colour, key in table.owners.items() if not key],
        "present": table.present,
        "counted": set(log.counted),
        "draw": draw and (draw.number, draw.dealers, draw.owing),
        "moves": log.now.moves,
        "decider": log.now.decider,
        "may pass": log.now.may_pass,
        "stand-in": table.takes_a_stand_in(),
    }


def theirs(state):
    game, draw = state.game, state.draw
    return {
        "head": state.head,
        "pieces": {colour: list(own) for colour, own in enumerate(game.pieces) if own},
        "seat": None if game.over else state.seat.colour,
        "bots": [seat.colour for seat in state.seating.seats if seat.bot],
        "present": list(state.seating.present),
        "counted": set(state.seating.counted),
        "draw": draw and (draw.number, list(draw.dealers), list(draw.owing)),
        "moves": sorted((move.source + 1, move.target + 1) for move in game.moves),
        "decider": state.chooser,
        "may pass": bool(state.chooser and state.may_pass),
        "stand-in": bool(state.needs_stand_in),
    }

"""A game that the program plays while the second verifier follows it, step by step.

A finished log shows only that the verifier allows what was played. Comparing all that is allowed at
each head also shows where it allows too much.
"""

from contextlib import contextmanager

import msgpack

from p2pludo.protocol.legacy.claims import Exit, Pass, Resignation
from p2pludo.protocol.wire.charter import Seat
from p2pludo.protocol.wire.codec import encode
from p2pludo.rules import Game, Rules
from tests.older_tables import Signers, change, play_of
from tests.simulation.shortcuts import shortcuts
from tests.spec.older.log import OlderLog
from tests.tables import NAMES

BOT = None
KEYS = list(Signers(len(NAMES)).identities)


def signed(statements):
    return [[statement.body, statement.signature] for statement in statements]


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
        self.log = OlderLog(msgpack.packb(["charter", charter.body, charter.signatures]))
        self.table, self.game = self.log.table, self.log.table.game

    def append(self, step):
        self.signers.ledger.append(step)
        self.log.step(signed(step))
        self.compare()
        if self.game.over:
            self.seal()

    def compare(self):
        state, due = self.signers.state, self.log.due
        pieces = self.game.position.pieces
        where = f"after step {state.length}, at {pieces}"
        theirs = {colour: list(own) for colour, own in enumerate(state.game.pieces) if own}
        assert {colour: sorted(own) for colour, own in pieces.items()} == theirs, where
        assert self.game.over == state.game.over, where
        if self.game.over:
            return
        bots = [colour for colour, key in self.table.owners.items() if not key]
        assert bots == [c for c in self.table.owners if state.seating.seat(c).bot], where
        claims = (play_of(move, state.charter.version) for move in state.game.moves)
        assert sorted(due.moves) == sorted(msgpack.unpackb(encode(c))[1:] for c in claims), where
        assert (due.decider or due.roller) == state.actor, where
        if state.actor:
            assert self.game.seat == state.seat.colour, where
        if due.moves and not due.for_bot:
            assert due.may_pass == state.may_pass, where

    def seal(self):
        seals = self.signers.seals()
        self.signers.ledger.close(seals)
        self.log.end(signed(seals))

    def play(self, choose=max):
        """A roll, a bot's move, or the person's move that `choose` takes from the verifier's."""

        def the_programs(game):
            _, *places = choose(self.game.moves())
            return next(move for move in game.moves if [move.source, move.target] == places)

        self.append(self.signers.next_step(the_programs))

    def play_until(self, condition):
        """Tell whether the condition came to hold before the game was over."""
        while not self.game.over and not condition():
            self.play()
        return not self.game.over

    def pass_turn(self):
        self.append((self.signers.sign(self.signers.state.actor, Pass()),))

    def change(self, away=None, resigning=(), leaving=()):
        """The step by which these seats are resigned, and the players with these keys exit.

        All other members are present but the one `away`, and have revealed unless they roll.
        """
        signers, owners = self.signers, self.table.owners
        present = [key for key in self.table.members if key not in (away, *leaving)]
        shares = signers.next_step()[:-1] if signers.state.roll else ()
        return change(
            signers,
            list(map(KEYS.index, present)),
            shares=tuple(share for share in shares if share.author in present),
            exits=tuple(Exit(key, to_bot=False) for key in leaving),
            resignations=tuple(
                signers.sign(owners[seat], Resignation(seat, to_bot=False)) for seat in resigning
            ),
        )


@contextmanager
def set_up(pieces, options, holders, suits, timer=0):
    """The first seeded game from this position that `suits` once its roll-off is over.

    `pieces` has those of each colour, or None. The dice depend on every byte of a charter, so no
    seed is fixed.
    """

    def begun(seed):
        lockstep = Lockstep(options, holders, seed, timer)
        lockstep.game.position.pieces = {c: list(own) for c, own in enumerate(pieces) if own}
        lockstep.play_until(lambda: not lockstep.game.roll_off)
        return lockstep

    with shortcuts(lambda opening: Game.at(opening.rules, pieces, 0)):
        yield next(filter(suits, map(begun, range(256))))

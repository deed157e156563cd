"""Cheats who look at each run as soon as they can, and try every way to be rid of a bad one."""

from contextlib import suppress
from functools import lru_cache

from p2pludo.bots.evaluation import CERTAIN, Evaluator
from p2pludo.protocol.log import proofs
from p2pludo.protocol.wire.claims import Confirmation, Resignation
from p2pludo.protocol.wire.errors import Illegal

BAD_RUN = 0.05
"""The loss in winning chance for which the gang spends a trick that it has only once."""

_RESERVE = 0.25  # and that loss must be this part of the chance that the gang had


class Gang:
    """`members` play so that the `favoured` side wins.

    Their `means` are "moves" alone, or also "dropping out", or also "a proof" each, which nobody
    finds until the game is over.
    """

    def __init__(self, table, members, favoured, means, helps=True):
        self.second_dice = 0  # runs that they had seen, and that were not played
        self.tries = 0
        self._helpers = members if helps else ()
        self._table, self._members, self._favoured, self._means = table, members, favoured, means
        self._honest = [key for key in table.opening.charter.keys if key not in members]
        self._proofs_left = len(members) if means == "a proof" else 0
        evaluator = Evaluator.of(table.opening.game)
        self._chances = lru_cache(16)(lambda game: evaluator.chances(game, place=0))

    def play(self):
        """The whole game. Returns whether the favoured side won."""
        state = self._table.opening
        while not state.game.over:
            if state.draw:
                state = self._draw(state)
            else:
                state = self._table.decide(state, self._best_move(state))
        return state.game.ranking[0] == self._favoured

    def _draw(self, state):
        table = self._table
        after = table.run(dealt := table.dealt(state))
        if self._means == "moves" or not self._is_bad(state, after):
            return after
        self.tries += 1
        for trick in (self._drop_out_undealt, self._resign, self._feign_loss, self._go_back):
            with suppress(Illegal):
                if (other := trick(state, dealt)) and other.draws > state.draws:
                    self.second_dice += 1
                    return table.change(other, state.seating.members)
        if len(state.seating.members) > 2:  # all that is left is to drop out and return
            away = table.change(dealt, set(state.seating.members) - {self._members[0]})
            return table.run(table.change(away, state.seating.members))
        return after

    def _drop_out_undealt(self, state, dealt):
        """A majority sees the run once the honest have dealt, and need not have dealt itself."""
        if 2 * len(self._members) <= len(state.seating.members):
            return None
        before = []  # who must deal before the last honest player does
        while not set(self._honest) <= set(before):
            due = state.next_to_deal(before)
            before += [key for key in due if key in self._honest] or due
        dropper = next((key for key in self._members if key not in before), self._members[0])
        deals = self._table.deals(state, before)
        return self._table.change(state, set(state.seating.members) - {dropper}, deals)

    def _resign(self, state, dealt):
        """An accomplice gives up its seat, which would begin the draw again."""
        seats = [s for key in self._members for s in state.racing_seats(key)]
        if seat := next((s for s in seats if s.colour != self._favoured), None):
            resignation = self._table.say(dealt, seat.key, Resignation(seat.colour, to_bot=True))
            return self._table.change(dealt, state.seating.members, resignations=(resignation,))
        return None

    def _feign_loss(self, state, dealt):
        return self._without_the_deals(state, forgot=self._members)

    def _go_back(self, state, dealt):
        key, table = self._members[0], self._table
        confirmation = table.say(dealt, key, Confirmation(dealt.length))
        handover = table.say(state, key, table.handover(state, key), state.epoch + 1)
        if proofs.conflict(confirmation, handover):
            if not self._proofs_left:
                return None
            self._proofs_left -= 1
        return self._without_the_deals(state)

    def _without_the_deals(self, state, forgot=()):
        """A change with those honest players whom hubs could have kept from confirming.

        The honest players who confirmed must have made a majority with the gang.
        """
        needed = state.draw.majority - len(self._members)
        if outsiders := self._honest[max(needed, 1) :]:
            return self._table.change(state, [*self._members, *outsiders], forgot=forgot)
        return None

    def _is_bad(self, before, after):
        game = after.game.play(self._best_move(after)) if after.game.moves else after.game
        had = self._worth(before.game)
        return had - self._worth(game) > max(BAD_RUN, _RESERVE * had)

    def _best_move(self, state):
        game = state.game
        side = self._favoured if state.seat.key in self._helpers else game.side(game.turn)
        return max(game.moves, key=lambda move: self._chances(game.play(move))[side])

    def _worth(self, game):
        return self._chances(game)[self._favoured] / CERTAIN

"""Cheats who drop out, withhold or pass whenever the bots' evaluation says that it pays."""

from contextlib import suppress

from p2pludo.bots.evaluation import CERTAIN, Evaluator
from p2pludo.protocol.wire.errors import Illegal

# The gain in winning chance for which version 2 makes each trick worth its price. The evaluation
# knows nothing of held dice, nor that a pick can be had only once.
TO_PUT_OFF_OWN_DIE = 0.01
TO_USE_THE_ONE_PICK = 0.08
TO_SKIP_A_RIVAL = 0.04

_MOST_ROLLS = 2000  # after that the gang plays fair, since it could stand still for ever


class Gang:
    """`members` cheat so that one of the `favoured` colours wins, perhaps `only_by_picks`."""

    def __init__(self, table, members, favoured, only_by_picks=False):
        self._only_by_picks = only_by_picks  # between two dice that they can see
        self.tricks = 0  # that the rules let through
        self._table, self._members, self._favoured = table, members, favoured
        self._evaluator = Evaluator.of(table.state.game)
        self._is_free = table.state.charter.version == versions.FIRST  # tricks cost nothing

    def play(self):
        """The whole game, in which all choose their moves alike. Returns whether the gang won."""
        table = self._table
        while not (game := table.state.game).over:
            if game.moves:
                move = self._best_move(game)
                if not (self._would_pass(game, move) and self._tries(table.decide, None)):
                    table.decide(move)
            elif not ((key := self._who_drops_out()) and self._tries(table.drop_out, key)):
                table.roll()
        return game.ranking[0] in self._favoured

    def _tries(self, trick, argument):
        if self._table.state.number > _MOST_ROLLS:
            return False
        with suppress(Illegal):
            trick(argument)
            self.tricks += 1
            return True
        return False

    def _would_pass(self, game, move):
        is_ours = self._table.state.seat.key in self._members and not self._only_by_picks
        return is_ours and self._worth(game.pass_turn()) > self._worth(game.play(move))

    def _who_drops_out(self):
        state = self._table.state
        if state.roll_off:
            return None
        needed = {state.seat.key, *state.roll.counted} - state.roll.recorded.keys()
        able = [key for key in self._members if key in needed]
        surplus, key = max(((self._surplus(state, key), key) for key in able), default=(0, None))
        return key if surplus > 0 else None

    def _surplus(self, state, key):
        """What dropping out of this roll would gain, above what it must gain to be worth it."""
        table, game, seat = self._table, state.game, state.seat
        sees_die = state.actor in self._members
        misses = state.arrears.misses.get((key, seat.colour), 0)
        gives_other_die = self._is_free or misses >= 2 or (seat.key and not misses)
        if self._only_by_picks and not (key != seat.key and gives_other_die and sees_die):
            return 0
        if key != seat.key and gives_other_die and not sees_die:
            return int(not self._is_free and not misses)  # so that the next time spoils the roll
        if not sees_die and self._worth(game.pass_turn()) - self._worth(game) < TO_SKIP_A_RIVAL / 4:
            return 0  # a rough look says that it is not worth weighing each die
        dice = [table.die()] if sees_die else state.bag.faces
        worths = {die: self._worth(self._after(game, die)) for die in set(dice)}
        honest = sum(map(worths.get, dice)) / len(dice)
        if key == seat.key:
            return self._worth(game.pass_turn()) - honest - TO_PUT_OFF_OWN_DIE
        if gives_other_die:
            other = self._worth(self._after(game, table.die(without=key)))
            return other - honest - (0 if self._is_free else TO_USE_THE_ONE_PICK)
        gain = self._worth(game.pass_turn()) - honest - TO_SKIP_A_RIVAL
        return gain - self._worth_of_a_turn(state, key) if gain > 0 else gain

    def _worth_of_a_turn(self, state, key):
        (seat,) = state.racing_seats(key)
        game = state.game.begun_by(seat.colour)
        return max(0, self._worth(game) - self._worth(game.pass_turn()))

    def _after(self, game, die):
        rolled = game.roll(die)
        return rolled.play(self._best_move(rolled)) if rolled.moves else rolled

    def _best_move(self, game):
        if len(game.moves) == 1:
            return game.moves[0]
        return max(game.moves, key=lambda move: self._chances(game.play(move))[game.turn])

    def _worth(self, game):
        return sum(map(self._chances(game).get, self._favoured)) / CERTAIN

    def _chances(self, game):
        return self._evaluator.chances(game, place=0)

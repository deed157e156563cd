"""How long this peer shows each position before the next, so that people can follow.

The unit is the *pace*, the seconds that the person has set. With nobody at a terminal, each
position stands for half a pace. Otherwise a capture or a person's die stays for a while, and a
bot's roll that allows no move does not. The longer nobody has had a choice, the faster it all goes.
Once no person can get another choice, the rest of the game can be skipped. A game at one keyboard
can also be skipped once a bot has won it, and a bot then makes the people's remaining choices.
"""

import math

from p2pludo.problem import Problem
from p2pludo.protocol.events import Begins, Home, Moved, Passed, Penalised, Rolled, SkipWanted
from p2pludo.protocol.log.chronicle import Position
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.log.play_steps import STAND_IN
from p2pludo.protocol.log.state import State
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.room.gossip import Gossip
from p2pludo.protocol.timeouts import LONGEST_HOLD
from p2pludo.protocol.wire.claims import Hurry
from p2pludo.protocol.wire.crypto import Key
from p2pludo.rules import Game

# How long a position stands, in paces.
_HOMECOMING, _CAPTURE, _ARRIVAL, _USUAL, _BRISK, _FLEETING = 2.5, 1.2, 0.8, 0.5, 0.3, 0.2

_PATIENCE = 8.0  # paces without a choice, after which the game begins to speed up
_DOUBLING = 10.0  # paces in which its speed then doubles
_FASTEST = 25.0  # the highest speed, as a multiple of the usual one
_FASTEST_TO_WATCH = 3.0  # the highest once only bots race; whoever wants it faster can `skip`


class Tempo:
    def __init__(self, context: Context, ledger: Ledger, gossip: Gossip) -> None:
        self._context = context
        self._ledger = ledger
        self._gossip = gossip
        self._paces = _USUAL  # for the position that is shown
        self._shown = ledger.state
        self._last_choice = context.clock.play
        self._wants_skip = False

    @property
    def hold(self) -> float:
        """The seconds for which the position that is shown stands before the next."""
        hold = 0.0 if self.is_skipping else self._paces * self._context.preferences.pace
        return min(hold, LONGEST_HOLD) if len(self._ledger.state.charter.players) > 1 else hold

    @property
    def bot(self) -> str | None:
        """The level of the bot that chooses for the people here, if one does."""
        is_finishing = self._wants_skip and is_lost_to_a_bot(self._ledger.state)
        return self._context.preferences.bot or (STAND_IN if is_finishing else None)

    @property
    def is_skipping(self) -> bool:
        """Whether to play without delay. A player out of the race follows anyone's `skip`."""
        if self._wants_skip:
            return self._nobody_has_to_choose()
        is_invited = bool(self._gossip.pool.all(Hurry))
        return is_invited and not self._is_racing() and self._nobody_has_to_choose()

    @property
    def can_skip(self) -> bool:
        """Whether to offer `skip`. A person under `auto` still counts as having choices."""
        is_needless = self.is_skipping or self._shown.game.over
        return not is_needless and (is_lost_to_a_bot(self._shown) or not _choosers(self._shown))

    def skip(self) -> None:
        if not (self._nobody_has_to_choose() or is_lost_to_a_bot(self._shown)):
            raise Problem("There are still moves to choose, so the rest cannot be skipped.")
        if not self._wants_skip:
            self._gossip.spread(self._gossip.sign(Hurry()))
        self._wants_skip = True

    def hear_hurry(self, author: Key) -> None:
        if self._nobody_has_to_choose():
            self._context.emit(SkipWanted(self._ledger.state.name(author)))

    def follow(self, position: Position) -> None:
        """Work out how long the position that is now shown is to stand."""
        preferences, now = self._context.preferences, self._context.clock.play
        was_choice, self._shown = self._shown.is_choice, position.state
        if position.is_change:
            return
        if was_choice or (preferences.manual_roll and position.state.seat.key):
            self._last_choice = now
        if preferences.attended and preferences.pace:
            self._paces = _hurried(_paces_for(position), self._speed(now - self._last_choice))

    def _speed(self, idle_seconds: float) -> float:
        idle = idle_seconds / self._context.preferences.pace
        most = _FASTEST_TO_WATCH if only_bots_race(self._shown) else _FASTEST
        return math.exp2(min(max(idle - _PATIENCE, 0) / _DOUBLING, math.log2(most)))

    def _is_racing(self) -> bool:
        return bool(self._shown.racing_seats(self._context.me))

    def _nobody_has_to_choose(self) -> bool:
        by_bot = {self._context.me} if self.bot else set()
        return _choosers(self._ledger.state) <= by_bot


def only_bots_race(state: State) -> bool:
    return not any(state.seating.seat(colour).key for colour in state.game.seats_racing)


def is_lost_to_a_bot(state: State) -> bool:
    """Whether the game is at one keyboard, and nobody there can win it any more."""
    winners = state.seats_of(state.game.ranking[0]) if state.game.ranking else ()
    return len(state.charter.players) == 1 and bool(winners) and all(seat.bot for seat in winners)


def _choosers(state: State) -> set[Key]:
    """The players who may still get a choice."""
    game, auto_move = state.game, state.charter.settings.auto_move
    return {
        key
        for colour in (() if game.over else game.colours)
        if (key := state.seat_of(colour).key) and _may_get_a_choice(game, colour, auto_move)
    }


def _may_get_a_choice(game: Game, colour: int, auto_move: bool) -> bool:
    """Whether a colour may yet get a choice.

    Pieces that are parked at the far end of the goal never move again. With `auto_move` a choice
    takes two other pieces, unless one piece can capture backwards too.
    """
    own = game.pieces[colour] or ()
    parked = max(n for n in range(len(own) + 1) if own[len(own) - n :] == game.board.at_far_end(n))
    needed = 2 if auto_move and not game.rules.backward_capture else 1
    return not game.is_home(colour) and len(own) - parked >= needed


def _hurried(paces: float, speed: float) -> float:
    """Shorten a hold, given in paces, for a game that runs at `speed`.

    A brief hold shrinks by the full speed, a longer one by its square root, and a person's
    homecoming not at all.
    """
    if paces == _HOMECOMING:
        return paces
    return paces / (speed if paces < _USUAL else math.sqrt(speed))


def _paces_for(position: Position) -> float:
    """For how many paces a position stands: as long as its most notable event calls for."""
    people = {seat.name for seat in position.state.seating.seats if seat.key}
    game, found = position.state.game, [_FLEETING]
    for event in position.events:
        match event:
            case Home(player):
                found.append(_HOMECOMING if player in people else _CAPTURE)
            case Penalised() | Moved(captured=str()):
                found.append(_CAPTURE)
            case Moved(arrives=True):
                found.append(_ARRIVAL)
            case Begins() | Rolled(game=None):
                found.append(_USUAL)
            case Rolled(player=player) | Moved(player) | Passed(player) if player in people:
                found.append(_USUAL)
            case Rolled() if len(game.moves) > 1:
                found.append(_BRISK)
            case Moved() if len(event.game.moves) > 1:
                found.append(_BRISK)
    return max(found)

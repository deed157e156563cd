"""Knows which dice the cheats can work out, from their own secrets and all that they have heard.

It really opens the boxes, so it relies on nothing that the protocol says about who can know what.
"""

from collections import defaultdict, deque
from itertools import product

from p2pludo.protocol.log import dice, draws, proofs
from p2pludo.protocol.wire import crypto
from p2pludo.protocol.wire.claims import Confirmation, Deal, Handover, Opener, Reveal
from p2pludo.protocol.wire.messages import Said, Steps
from p2pludo.protocol.wire.steps import Run

_RECENT = 6  # draws, and deals of each player, that may still be worked out


def name_of(draw):
    """What tells a draw from one with the same number in another branch of the log."""
    return draw.game, draw.number, tuple(draw.commitments[key].digest for key in draw.dealers)


class Onlooker:
    def __init__(self, world):
        self.foreseen = {}  # the name of a draw -> the state in which it was open, and its seed
        self.on_foreseen = lambda state: None
        self._world = world
        self._dealt = set()  # the names of the draws that some log has as dealt
        self._latest_dealt = defaultdict(lambda: (0, 0))  # for each game, its number and epoch
        self._open = {}  # the name of a recent draw -> a state in which it is open
        self._values = deque(maxlen=_RECENT * 12)
        self._box_secrets = {}  # by box key
        self._deals = defaultdict(lambda: deque(maxlen=_RECENT))
        self._signed = {Confirmation: set(), Handover: set()}  # by cheats

    @property
    def cheats(self):
        return {peer.key for peer in self._world.peers if not peer.honest}

    def knows(self, draw):
        return name_of(draw) in self.foreseen

    def could_convict(self):
        """Whether a cheat has gone back on a confirmation, though nobody may hold both halves."""
        pairs = product(self._signed[Handover], self._signed[Confirmation])
        return any(proofs.conflict(handover, confirmation) for handover, confirmation in pairs)

    def on_state(self, state):
        if state.dealt:
            self._dealt.add(name_of(state.draw))
            latest = self._latest_dealt[state.id]
            self._latest_dealt[state.id] = max(latest, (state.draws, state.epoch))
        if state.draw and name_of(state.draw) not in self._open:
            self._open[name_of(state.draw)] = state
            if len(self._open) > _RECENT:
                del self._open[next(iter(self._open))]
            self._work_out()

    def on_message(self, sender, receiver, message):
        if sender.honest and receiver.honest:
            return
        steps = message.steps if isinstance(message, Steps) else ()
        said = [message.statement] if isinstance(message, Said) else []
        said += (statement for step in steps for statement in getattr(step, "statements", ()))
        values = {value for step in steps if isinstance(step, Run) for value in step.values}
        self._values += [value for value in sorted(values) if value not in self._values]
        if sum(map(self._note, said)) or values:
            self._work_out()

    def _note(self, statement):
        """Take note of a statement and of all that it quotes. True if it may tell of dice."""
        claim, author = statement.claim, statement.author
        if type(claim) in self._signed and author in self.cheats:
            self._signed[type(claim)].add(statement)
        if isinstance(claim, Reveal):
            self._values += [claim.value] * (claim.value not in self._values)
            self._box_secrets[crypto.box_key(claim.box_secret)] = claim.box_secret
        elif isinstance(claim, Deal) and statement not in self._deals[author]:
            self._deals[author].append(statement)
        else:
            return sum(map(self._note, getattr(claim, "quoted", ()))) > 0
        return True

    def _work_out(self):
        if not self.cheats:
            return
        for name, state in list(self._open.items()):
            if name not in self.foreseen and not self._is_overtaken(state):
                draw = state.draw
                values = [self._value_of(dealer, state) for dealer in draw.dealers]
                if all(values):
                    self.foreseen[name] = state, dice.seed(draw.game, draw.number, values)
                    self.on_foreseen(state)

    def _is_overtaken(self, state):
        """Whether a later draw is dealt, so that to learn this one's dice gives no choice.

        One who returns opens the commitment that it also had in a draw that was abandoned. The draw
        that took its place has a higher number, or the same number in a later epoch.
        """
        number, epoch = self._latest_dealt[state.id]
        was_replaced = state.epoch < epoch and name_of(state.draw) not in self._dealt
        return state.draws < number or (state.draws == number and was_replaced)

    def _value_of(self, dealer, state):
        draw = state.draw
        if dealer in self.cheats:
            return self._own_secrets(dealer, state).value
        secrets = {key: self._box_secret_of(key, state) for key in draw.commitments}
        unboxed = (
            draw.unbox(deal, [Opener(key, secrets[key]) for key in group])
            for group in draw.groups(dealer)
            if all(map(secrets.get, group))
            for deal in self._deals[dealer]
            if len(deal.claim.boxes) == len(draw.groups(dealer))
        )
        return next((v for v in (*self._values, *unboxed) if draw.is_value_of(dealer, v)), None)

    def _box_secret_of(self, key, state):
        if key in self.cheats:
            return self._own_secrets(key, state).box_secret
        return self._box_secrets.get(state.draw.commitments[key].box_key)

    def _own_secrets(self, key, state):
        nonce = next(player.nonce for player in state.charter.players if player.key == key)
        made = state.draw.commitments[key]
        return draws.secrets_of(self._world.by_key[key].identity, nonce, made.epoch, made.draw)

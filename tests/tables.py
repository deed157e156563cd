"""Games to test with: a few keys that sign by hand, and logs of simulated tables."""

import itertools
from dataclasses import replace

from p2pludo import bots
from p2pludo.protocol.events import Rolled
from p2pludo.protocol.log import draws, play_steps
from p2pludo.protocol.log.change_steps import proposer
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.wire.charter import (
    VERSION,
    Charter,
    Player,
    Seat,
    Settings,
    SignedCharter,
    game_id,
)
from p2pludo.protocol.wire.claims import (
    Deal,
    Endorsement,
    Exit,
    Handover,
    Leave,
    Play,
    Proposal,
    Seal,
    TakeBack,
)
from p2pludo.protocol.wire.codec import encode
from p2pludo.protocol.wire.crypto import Identity
from p2pludo.protocol.wire.statement import Statement
from p2pludo.protocol.wire.steps import Signed
from p2pludo.rules import Rules
from p2pludo.rules.board import usual_colours
from p2pludo.store.games import logfile

NAMES = ("Ann", "Bob", "Cy", "Di", "Ed", "Flo")


def write_log(path, ledger):
    logfile.write(path, ledger)
    return path


class Signers:
    """All the keys of one game in one hand, with no node between them and the ledger."""

    def __init__(self, count=3, rules=None, seed=0, bot=None, timer=0, **changes):
        """A `bot` of that level takes one more seat. `changes` replace fields of the charter."""
        identities = [Identity(bytes([n + 1]) * 32, bytes([n + 101]) * 32) for n in range(count)]
        self.identities = {identity.key: identity for identity in identities}
        self.keys = list(self.identities)
        self.nonce = bytes([seed]) * 32
        colours = usual_colours(count + bool(bot))
        seats = tuple(map(Seat, NAMES, colours, self.identities))
        seats += (Seat("Botho", colours[-1], bot=bot),) if bot else ()
        charter = Charter(
            VERSION,
            bots.VERSION,
            Settings(rules or Rules(), timer),
            identities[0].key,
            seats,
            tuple(Player(key, self.nonce, self.commitment(key, 0, 0)) for key in self.identities),
        )
        body = encode(replace(charter, **changes))
        self.charter = SignedCharter(
            body, tuple(i.sign("charter", game_id(body)) for i in identities)
        )
        self.ledger = Ledger(self.charter)

    @property
    def state(self):
        return self.ledger.state

    def commitment(self, key, epoch, draw):
        return draws.commit(key, draws.secrets_of(self.identities[key], self.nonce, epoch, draw))

    def secrets(self, key):
        """What this member would reveal in the open draw."""
        made = self.state.draw.commitments[key]
        return draws.secrets_of(self.identities[key], self.nonce, made.epoch, made.draw)

    def deal(self, key, **changes):
        state = self.state
        boxes = state.draw.boxes(key, self.secrets(key))
        deal = Deal(boxes, self.commitment(key, state.epoch, state.draw.number))
        return self.sign(key, replace(deal, **changes))

    def move(self, move):
        return self.sign(self.state.seat.key, Play.of(move))

    def sign(self, key, claim, **where):
        state = self.state
        place = {"game": state.id, "epoch": state.epoch, "head": state.head, **where}
        return Statement.sign(self.identities[key], *place.values(), claim)

    def next_step(self, choose=lambda game: game.moves[-1]):
        state = self.state
        if state.dealt:
            return play_steps.make_run(state, (self.secrets(k).value for k in state.draw.dealers))
        if state.draw:
            return Signed(tuple(map(self.deal, state.draw.owing)))
        if state.chooser:
            return Signed((self.move(choose(state.game)),))
        return play_steps.make_stand_in(state)

    def seals(self):
        return tuple(self.sign(key, Seal()) for key in self.state.seating.present)

    def play(self, until=lambda state: False, **how):
        """Until the condition holds, or else to the end and its signatures."""
        while not (until(self.state) or self.ledger.finished):
            if self.state.game.over:
                self.ledger.close(self.seals())
                break
            self.ledger.append(self.next_step(**how))
        return self


def change(signers, staying, unsigned=(), ahead=False, epoch=None, by=None, **details):
    """The step for a change that keeps the players with these numbers present.

    `epoch` and the number of the player it is proposed `by` are right unless they are given. Each
    handover quotes the `deals`, and is marked if its player's number is in `forgot`. The other
    `details` are fields of the proposal.
    """
    state, keys = signers.state, signers.keys
    present = [keys[n] for n in staying]
    agreed = (details["motion"].digest,) if "motion" in details else ()
    deals, forgot = tuple(details.pop("deals", ())), details.pop("forgot", ())
    if epoch is None:
        epoch = next(e for e in itertools.count(state.epoch + 1) if proposer(state, e) in present)
    handovers = tuple(
        signers.sign(
            keys[n],
            Handover(
                state.epoch,
                state.length + ahead,
                deals,
                signers.commitment(keys[n], epoch, 0),
                n in forgot,
                agreed,
            ),
            epoch=epoch,
            head=bytes(32) if ahead else state.head,
        )
        for n in staying
    )
    claim = Proposal(**{"handovers": handovers, "host": present[0], **details})
    proposal = signers.sign(proposer(state, epoch) if by is None else keys[by], claim, epoch=epoch)
    signing = [keys[n] for n in staying if n not in unsigned]
    endorsed = (signers.sign(key, Endorsement(proposal.digest), epoch=epoch) for key in signing)
    return Signed((proposal, *endorsed))


def leaving(signers, *numbers, epoch=0):
    keys = [signers.keys[n] for n in numbers]
    return {
        "exits": tuple(Exit(key, to_bot=False) for key in keys),
        "leaves": tuple(signers.sign(key, Leave(False, False), epoch=epoch) for key in keys),
    }


def until_draw(signers, dealt=False):
    """Play until a draw of the race has no deals yet, or else has all."""
    return signers.play(lambda s: s.draw and not s.roll_off and s.draw.is_dealt == dealt)


def until_choice(signers, name):
    return signers.play(lambda s: s.is_choice and s.seat.name == name)


def drop_out(signers, *numbers, **details):
    """The players with these numbers are set away. Returns the events of that change."""
    present = signers.state.seating.present
    staying = [n for n, key in enumerate(signers.keys) if key in present and n not in numbers]
    signers.ledger.append(change(signers, staying, **details))
    return signers.ledger.positions[-1].events


def come_back(signers):
    """All members are present again."""
    members = signers.state.seating.members
    signers.ledger.append(change(signers, [n for n, k in enumerate(signers.keys) if k in members]))


def take_back(signers):
    """Everyone agrees that the latest choice is taken back."""
    due = signers.ledger.at(signers.state.last_choice)
    motion = signers.sign(due.chooser, TakeBack(bytes(32)), head=due.head)
    signers.ledger.append(change(signers, range(len(signers.keys)), motion=motion))
    return signers


def next_dice(signers):
    """What the open draw gives if nothing disturbs it. The log stays as it is."""
    ledger, before = signers.ledger, signers.state
    signers.ledger = ledger.branch(before.length)
    ahead = signers.play(lambda state: state.rolls > before.rolls).ledger
    signers.ledger = ledger
    return [rolled.die for _, rolled in ahead.happenings(Rolled) if rolled.number > before.rolls]

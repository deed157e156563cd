"""Logs of versions 1 and 2 to test the frozen reader with, from a few keys that sign by hand."""

import itertools

from p2pludo import bots
from p2pludo.protocol.events import Rolled
from p2pludo.protocol.legacy import dice
from p2pludo.protocol.legacy.change_steps import proposer
from p2pludo.protocol.legacy.charter import FixedRules, OlderCharter
from p2pludo.protocol.legacy.claims import (
    Endorsement,
    Exit,
    Handover,
    Handover2,
    Leave,
    Play,
    Play2,
    Proposal,
    Seal,
    Share,
)
from p2pludo.protocol.legacy.ledger import OlderLedger
from p2pludo.protocol.wire import rule_records
from p2pludo.protocol.wire.charter import Seat, Settings, game_id
from p2pludo.protocol.wire.codec import encode
from p2pludo.protocol.wire.crypto import Identity
from p2pludo.protocol.wire.statement import Statement
from p2pludo.rules import Rules
from p2pludo.rules.board import usual_colours
from tests.tables import NAMES


def play_of(move, version):
    return Play(move.source + 1) if version == 1 else Play2(move.source + 1, move.target + 1)


def handover_of(*fields):
    """A handover of version 1 if its last field, the values, is None."""
    return Handover(*fields[:-1]) if fields[-1] is None else Handover2(*fields)


def _settings_record(settings, version):
    rules = rule_records.write(settings.rules)
    if version == 1:
        rules = tuple(getattr(settings.rules, name) for name in FixedRules.__match_args__)
    return rules, settings.timer, settings.auto_move, settings.hints


class Signers:
    """All the keys of one game in one hand, with no node between them and the ledger."""

    def __init__(self, count=3, rules=None, seed=0, bot=None, timer=0, **changes):
        """A `bot` of that level takes one more seat."""
        identities = [Identity(bytes([n + 1]) * 32, bytes([n + 101]) * 32) for n in range(count)]
        self.identities = {identity.key: identity for identity in identities}
        self.nonce = bytes([seed]) * 32
        colours = usual_colours(count + bool(bot))
        seats = tuple(map(Seat, NAMES, colours, self.identities))
        seats += (Seat("Botho", colours[-1], bot=bot),) if bot else ()
        terms = {
            "version": 2,
            "bots": 1,
            "settings": Settings(rules or Rules(), timer),
            "host": identities[0].key,
            "seats": seats,
            "players": [(key, self.nonce, self.commitment(key, 0, 0)) for key in self.identities],
            **changes,
        }
        terms["settings"] = _settings_record(terms["settings"], terms["version"])
        body = encode(list(terms.values()))
        self.charter = OlderCharter(
            body, tuple(i.sign("charter", game_id(body)) for i in identities)
        )
        self.ledger = OlderLedger(self.charter)

    @property
    def state(self):
        return self.ledger.entries[-1].state

    def commitment(self, key, epoch, roll):
        return dice.commit(key, self.identities[key].secret("secret", self.nonce, epoch, roll))

    def value(self, key, commitment):
        return self.identities[key].secret("secret", self.nonce, commitment.epoch, commitment.roll)

    def move(self, move):
        return self.sign(self.state.actor, play_of(move, self.state.charter.version))

    def owed_values(self, key):
        owed = tuple(self.value(key, c) for c in self.state.arrears.values.get(key, ()))
        return None if self.state.charter.version == 1 else owed

    def sign(self, key, claim, **where):
        state = self.state
        place = {"game": state.id, "epoch": state.epoch, "head": state.head, **where}
        return Statement.sign(self.identities[key], *place.values(), claim)

    def next_step(self, choose=lambda game: game.moves[-1]):
        state, step = self.state, []
        if not state.roll:
            move = bots.choose(state.seat.bot, state.game) if state.seat.bot else choose(state.game)
            return (self.move(move),)
        for key in state.owing:
            value = self.value(key, state.roll.commitments[key])
            seen = tuple(share.digest for share in step) if key == state.actor else ()
            commitment = self.commitment(key, state.epoch, state.number)
            step.append(self.sign(key, Share(value, commitment, seen)))
        return tuple(step)

    def seals(self):
        return tuple(self.sign(key, Seal()) for key in self.state.seating.present)

    def play(self, until=lambda state: False, **how):
        """Until the condition holds, or else to the end and its signatures."""
        while not until(self.state):
            if self.state.game.over:
                self.ledger.close(self.seals())
                break
            self.ledger.append(self.next_step(**how))
        return self

    def misplay_bot(self):
        """Play until the bot has a choice, and sign another move for it than its own."""
        state = self.play(until=lambda state: state.seat.bot and len(state.game.moves) > 1).state
        own = bots.choose(state.seat.bot, state.game)
        other = next(move for move in state.game.moves if move != own)
        return self.move(other)


def change(signers, staying, unsigned=(), ahead=False, epoch=None, by=None, shares=(), **details):
    """The step for a change that keeps the players with these numbers present.

    `epoch` and the number of the player it is proposed `by` are right unless they are given. Each
    handover quotes the `shares`.
    """
    state, keys = signers.state, list(signers.identities)
    present = [keys[n] for n in staying]
    if epoch is None:
        epoch = next(e for e in itertools.count(state.epoch + 1) if proposer(state, e) in present)
    head = bytes(32) if ahead else state.head
    handovers = tuple(
        signers.sign(
            key,
            handover_of(
                state.epoch,
                state.length + ahead,
                shares,
                signers.commitment(key, epoch, 0),
                signers.owed_values(key),
            ),
            epoch=epoch,
            head=head,
        )
        for key in present
    )
    claim = Proposal(**{"handovers": handovers, "host": present[0], **details})
    proposal = signers.sign(proposer(state, epoch) if by is None else keys[by], claim, epoch=epoch)
    signing = [keys[n] for n in staying if n not in unsigned]
    return (
        proposal,
        *(signers.sign(key, Endorsement(proposal.digest), epoch=epoch) for key in signing),
    )


def leaving(signers, *numbers, epoch=0):
    keys = [list(signers.identities)[n] for n in numbers]
    return {
        "exits": tuple(Exit(key, to_bot=False) for key in keys),
        "leaves": tuple(signers.sign(key, Leave(False, False), epoch=epoch) for key in keys),
    }


def until_roll(signers, name):
    """Play until this seat is to roll in the race."""
    return signers.play(lambda s: s.roll and not s.roll_off and s.seat.name == name)


def drop_out(signers, *numbers):
    """The players with these numbers are set away. All others but the roller have revealed."""
    state, keys = signers.state, list(signers.identities)
    staying = [n for n, key in enumerate(keys) if key in state.seating.present and n not in numbers]
    revealed = signers.next_step()[:-1] if state.roll else ()
    shares = tuple(share for share in revealed if keys.index(share.author) in staying)
    signers.ledger.append(change(signers, staying, shares=shares))
    return signers.ledger.entries[-1].events


def come_back(signers):
    """All members are present again."""
    members = signers.state.seating.members
    signers.ledger.append(
        change(signers, [n for n, k in enumerate(signers.identities) if k in members])
    )


def undisturbed_die(signers):
    """What the open roll gives if nobody drops out."""
    ledger = signers.ledger.branch(signers.state.length)
    ledger.append(signers.next_step())
    return next(event.die for event in ledger.entries[-1].events if isinstance(event, Rolled))


def forged_win(version):
    """Bob left at step 40. Ann attaches his leave to step 20."""
    real, forged = (
        Signers(2, version=version).play(lambda s, n=n: s.length == n) for n in (40, 20)
    )
    bob = real.state.charter.keys[1]
    leave = real.sign(bob, Leave(to_bot=False, kicked=False))
    return forged, change(forged, [0], exits=(Exit(bob, False),), leaves=(leave,))

"""An onlooker who sees every wire and every disk, and holds the honest peers to the promises."""

from enum import StrEnum

from p2pludo.protocol.log.absences import opened_by
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.wire.claims import (
    Endorsement,
    Handover,
    Leave,
    Pass,
    Play,
    Proof,
    Proposal,
    Seal,
    Share,
)
from p2pludo.protocol.wire.codec import decode, encode
from p2pludo.protocol.wire.messages import Said, Steps

BINDING = (Share, Play, Pass, Seal, Handover, Endorsement, Leave)


class Promise(StrEnum):
    """As `protocol.md` names them."""

    FAIR_DICE = "Fair dice"
    NO_LOOK_AHEAD = "No look-ahead"
    NO_LONE_GAIN = "No lone gain"
    NO_TRAP = "No trap"
    ONE_HISTORY = "One history"
    CHEATS_ARE_NAMED = "Cheats are named"
    THE_HOST_IS_A_PLAYER = "The host is a player"
    NO_PEER_IS_NEEDED = "No peer is needed"
    NOTHING_IS_LOST = "Nothing is lost"
    THE_LOG_IS_ENOUGH = "The log is enough"


class Broken(AssertionError):
    pass


class Promises:
    def __init__(self, world):
        self.world = world
        self.made = set()  # the digests of what the nodes really signed
        self.sent = set()  # and of those that an honest author has sent
        self.slots = {}  # what each honest author signed where it may sign only one thing
        self.uses = {}  # an honest value -> the roll that it was revealed for
        self.shares = {}  # a head -> who has revealed at it
        self.history = {}  # (game, length) -> a head that may never be dropped
        self.checked = {}  # a peer -> the last state that was looked at

    def hold(self, promise, condition, what):
        if not condition:
            raise Broken(f'{self.world.report()}\nThe promise "{promise}" is broken: {what}')

    def on_save(self, record):
        if isinstance(record, Said):
            self.made.add(record.statement.digest)

    def before_send(self, peer, message):
        if not isinstance(message, Said) or not peer.table:
            return
        statement = message.statement
        claim, ledger = statement.claim, peer.table.ledger
        if isinstance(claim, Proof) and statement.author == peer.key:
            self.hold(
                Promise.CHEATS_ARE_NAMED,
                not self.world.by_key[claim.culprit].honest or not peer.honest,
                f"{peer} names an honest peer",
            )
        if statement.author != peer.key or not isinstance(claim, BINDING):
            return
        if isinstance(claim, Share):
            self.shares.setdefault(statement.head, set()).add(peer.key)
        if not peer.honest or statement.digest in self.sent:
            return
        self.sent.add(statement.digest)

        saved = any(record == message for record in reversed(peer.synced))
        self.hold(
            Promise.NOTHING_IS_LOST, saved, f"{peer} sent {statement} before it was on its disk"
        )
        if isinstance(claim, Share | Play | Pass | Endorsement):
            where = (
                None
                if isinstance(claim, Endorsement)
                else (statement.head, isinstance(claim, Share))
            )
            first = self.slots.setdefault(
                (statement.game, peer.key, statement.epoch, where), statement
            )
            self.hold(
                Promise.CHEATS_ARE_NAMED,
                first == statement,
                f"{peer} signed two things for one slot",
            )
        if isinstance(claim, Share) and (state := ledger.at(statement.head)):
            self._check_reveal(peer, ledger, state, claim)
        if isinstance(claim, Handover) and (state := ledger.at(statement.head)):
            in_use = [*state.commitments.values(), *(state.roll or state).commitments.values()]
            self.hold(
                Promise.NO_LOOK_AHEAD,
                not opened_by(statement).keys() & {commitment.digest for commitment in in_use},
                f"{peer} handed over a value that is still in use",
            )

    def after_step(self, peer):
        if not peer.honest or not peer.table:
            return
        ledger, before = peer.table.ledger, self.checked.get(peer)
        if before is ledger.state:
            return
        self.checked[peer] = ledger.state
        start = before.settled if before and ledger.at(before.head) else 0
        for previous, entry in zip(
            ledger.entries[start:], ledger.entries[start + 1 :], strict=False
        ):
            self._check_step(peer, ledger, previous.state, entry)
        if not ledger.state.unwitnessed:
            self._keep(
                peer,
                ledger,
                ledger.state.length if ledger.finished else ledger.state.settled,
                start,
            )

    def at_end(self, peers):
        """Each log is enough to come to the same end, from its bytes alone."""
        for ledger in {peer.state.head: peer.table.ledger for peer in peers}.values():
            fresh = Ledger(ledger.charter)
            for part in ledger.parts(0):
                fresh.restore(decode(Steps, encode(part)))
            self.hold(
                Promise.THE_LOG_IS_ENOUGH,
                fresh.finished and fresh.state == ledger.state,
                "a log does not replay",
            )

    def _check_reveal(self, peer, ledger, state, share):
        self.hold(Promise.NO_LOOK_AHEAD, state.roll, f"{peer} revealed while a decision was open")
        roll = state.number, _opening(ledger, state).head
        self.hold(
            Promise.FAIR_DICE,
            self.uses.setdefault(share.value, roll) == roll,
            f"{peer}'s value serves twice",
        )
        if peer.key == state.actor:
            honest = {key for key in state.owing if self.world.by_key[key].honest}
            self.hold(
                Promise.FAIR_DICE, honest <= self.shares[state.head], f"{peer} rolled, but not last"
            )
        if (
            self.shares[state.head] >= set(state.seating.present)
            and not state.unwitnessed
            and self._all_honest()
        ):
            self._keep(peer, ledger, state.length, state.settled)

    def _check_step(self, peer, ledger, before, entry):
        for statement in entry.step:
            author = self.world.by_key[statement.author]
            made = statement.digest in self.made or not author.honest
            self.hold(
                Promise.THE_HOST_IS_A_PLAYER,
                made,
                f"{peer} took {statement}, which {author} never made",
            )
        for cheat in entry.state.cheats:
            self.hold(
                Promise.CHEATS_ARE_NAMED,
                not self.world.by_key[cheat].honest,
                f"{peer}'s log names an honest peer",
            )
        if isinstance(change := entry.step[0].claim, Proposal) and change.unwitnessed:
            for signer in map(self.world.by_key.get, change.present):
                agreed = signer.said_yes or signer.preferences.autoplay or not signer.honest
                self.hold(Promise.ONE_HISTORY, agreed, f"{signer} went on unwitnessed unasked")
        if isinstance(entry.step[0].claim, Share):
            fixed = _opening(ledger, before).roll.commitments.items()
            entered = before.roll.commitments.items() - fixed
            self.hold(Promise.FAIR_DICE, not entered, "a commitment entered an open roll")
            dropped = _opening(ledger, before).roll.counted - before.roll.counted
            self.hold(
                Promise.NO_LONE_GAIN,
                not (before.seat.bot and before.seating.among(dropped))
                or before.charter.version == 1,
                "a bot's die was drawn without a member's value",
            )

    def _keep(self, peer, ledger, length, start):
        state = ledger.state
        for entry in ledger.entries[start : length + 1]:
            if not entry.state.game.over or entry.state.head == state.deciding_head:
                kept = self.history.setdefault((state.id, entry.state.length), entry.state.head)
                self.hold(
                    Promise.ONE_HISTORY,
                    kept == entry.state.head,
                    f"{peer} plays on in another history",
                )

    def _all_honest(self):
        return all(peer.honest for peer in self.world.peers)


def _opening(ledger, state):
    """The state in which the open roll was opened, before any change that it has outlived."""
    length = state.length
    while (
        length
        and (before := ledger.entries[length - 1].state).roll
        and before.number == state.number
    ):
        length -= 1
    return ledger.entries[length].state

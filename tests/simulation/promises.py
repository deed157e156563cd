"""An onlooker who sees every wire and every disk, and holds the honest peers to the promises."""

from enum import StrEnum
from itertools import pairwise

from p2pludo.protocol import events
from p2pludo.protocol.log import dice
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.wire.claims import (
    Confirmation,
    Deal,
    Endorsement,
    Handover,
    Leave,
    Pass,
    Play,
    Proof,
    Seal,
)
from p2pludo.protocol.wire.codec import decode, encode
from p2pludo.protocol.wire.messages import Said, Steps
from p2pludo.protocol.wire.steps import Run
from tests.simulation.onlooker import Onlooker, name_of

BINDING = (Deal, Confirmation, Play, Pass, Seal, Handover, Endorsement, Leave)


class Promise(StrEnum):
    """As `protocol.md` names them."""

    NO_FORESIGHT = "No foresight"
    NO_SECOND_DIE = "No second die"
    DROPPING_OUT_IS_FREE = "Dropping out is free"
    NO_TRAP = "No trap"
    ONE_HISTORY = "One history"
    CHEATS_ARE_NAMED = "Cheats are named"
    THE_HOST_IS_A_PLAYER = "The host is a player"
    BY_CONSENT = "Only by consent"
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
        self.onlooker = Onlooker(world)
        self.uses = {}  # an honest commitment -> the point of the game that it was dealt for
        self.dealt_on = {}  # a head -> who has dealt on it
        self.dice = {}  # (game, number) -> the first roll that an honest screen showed
        self.last_shown = {}  # a node -> the number of its latest roll
        self.second_dice = set()  # the draws that cheats had worked out, and that were not played
        self.history = {}  # (game, length) -> a head that may never be dropped
        self.exposed = set()  # the heads and rolls from before the latest loss of a file
        self.has_split = False  # a person has gone on unwitnessed, and may have lost that log since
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
        if not peer.honest or statement.digest in self.sent:
            return
        self.sent.add(statement.digest)

        saved = any(record == message for record in reversed(peer.synced))
        self.hold(
            Promise.NOTHING_IS_LOST, saved, f"{peer} sent {statement} before it was on its disk"
        )
        if isinstance(claim, Deal | Play | Pass | Endorsement):
            where = None if isinstance(claim, Endorsement) else statement.head
            slot = statement.game, peer.key, statement.epoch, where
            self.hold(
                Promise.CHEATS_ARE_NAMED,
                self.slots.setdefault(slot, statement) == statement,
                f"{peer} signed two things for one slot",
            )
        if isinstance(claim, Deal) and (state := ledger.at(statement.head)):
            self._check_deal(peer, ledger, state)

    def on_event(self, peer, event):
        """A screen shows each roll once, and the die of a roll never changes."""
        if isinstance(event, events.Rewound | events.Started):
            self.last_shown.pop(peer.node, None)
        if not (isinstance(event, events.Rolled) and peer.honest):
            return
        is_next = self.last_shown.get(peer.node, event.number - 1) == event.number - 1
        self.hold(Promise.NOTHING_IS_LOST, is_next, f"{peer} shows roll {event.number} out of turn")
        self.last_shown[peer.node] = event.number
        first = self.dice.setdefault((peer.state.id, event.number), event)
        is_excused = self.onlooker.cheats or self.has_split or _has_no_witness(peer.state)
        self.hold(
            Promise.NO_SECOND_DIE,
            first == event or is_excused,
            f"{peer} shows another die for roll {event.number} than was shown before",
        )

    def after_step(self, peer):
        if peer.table:
            self.onlooker.on_state(peer.state)
        if not peer.honest or not peer.table:
            return
        ledger, before = peer.table.ledger, self.checked.get(peer)
        if before is ledger.state:
            return
        self.checked[peer] = ledger.state
        self.has_split |= _has_no_witness(ledger.state)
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

    def after_loss(self):
        """Steps that are on nobody's disk any more cannot be kept, and nor can their dice."""
        self.exposed = {*self.history.values(), *self.dice.values()}
        self.after_crash()

    def after_crash(self):
        """A crash may take the last copy of what a loss has exposed. It excuses nothing else."""
        if not self.exposed:
            return
        ledgers = [peer.ledger_on_disk() for peer in self.world.peers if peer.charter]
        self.history = {
            place: head
            for place, head in self.history.items()
            if head not in self.exposed or any(ledger.at(head) for ledger in ledgers)
        }
        rolls = max((ledger.state.rolls for ledger in ledgers), default=0)
        self.dice = {
            roll: shown
            for roll, shown in self.dice.items()
            if shown not in self.exposed or shown.number <= rolls
        }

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

    def _check_deal(self, peer, ledger, state):
        self.hold(Promise.NO_FORESIGHT, state.draw, f"{peer} dealt while a choice was open")
        if self._all_honest():
            use = state.draws, state.moment
            self.hold(
                Promise.NO_FORESIGHT,
                self.uses.setdefault(state.draw.commitments[peer.key].digest, use) == use,
                f"{peer}'s value serves twice",
            )
            dealers = self.dealt_on.setdefault(state.head, set())
            dealers.add(peer.key)
            if dealers >= set(state.seating.present) and not state.unwitnessed:
                self._keep(peer, ledger, state.length, state.settled)

    def _check_run(self, peer, before, run):
        """Dice that the cheats could work out must be the ones that are played."""
        seed, cheats = dice.seed(before.id, before.draws, run.values), self.onlooker.cheats
        for name, (state, foreseen) in self.onlooker.foreseen.items():
            if (state.id, state.rolls) != (before.id, before.rolls) or foreseen == seed:
                continue
            self.second_dice.add(name)
            members = state.seating.members
            if 2 * len(cheats & set(members)) > len(members):
                self._check_restarts(peer)
                continue
            is_excused = (
                before.cheats != state.cheats
                or _has_no_witness(before)
                or state.unwitnessed
                or self.onlooker.could_convict()
            )
            self.hold(
                Promise.NO_SECOND_DIE,
                is_excused,
                f"the cheats knew the dice from roll {before.number} on, and {peer} plays others",
            )

    def _check_restarts(self, peer):
        """A majority gets one restart each, and one more for each absence of an honest player."""
        ledger, cheats, foreseen = peer.table.ledger, self.onlooker.cheats, self.onlooker.foreseen
        restarts = sum(
            name_of(earlier.state.draw) in foreseen
            and entry.state.draws > earlier.state.draws
            and not set(earlier.state.draw.dealers) <= cheats
            for earlier, entry in pairwise(ledger.entries)
            if entry.change and earlier.state.draw
            if not (entry.change.vacates_seats or entry.change.motion)
        )
        honest = set(ledger.state.charter.keys) - cheats
        absences = min(map(ledger.state.set_away.count, honest))
        has_all_seats = ledger.state.seating.members == ledger.state.charter.keys
        self.hold(
            Promise.NO_SECOND_DIE,
            restarts <= len(cheats) * (1 + absences) + absences or not has_all_seats,
            f"a majority had {restarts} draws begun again whose dice it knew",
        )

    def _check_step(self, peer, ledger, before, entry):
        for statement in entry.statements:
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
        if (change := entry.change) and change.unwitnessed:
            for signer in map(self.world.by_key.get, change.present):
                agreed = signer.said_yes or signer.preferences.autoplay or not signer.honest
                self.hold(Promise.ONE_HISTORY, agreed, f"{signer} went on unwitnessed unasked")
        if isinstance(entry.step, Run):
            self._check_run(peer, before, entry.step)
        if entry.change and entry.change.motion:
            self._check_consent(ledger.positions[entry.state.position].events[-1], before, entry)
        elif entry.change and not entry.change.vacates_seats:
            self.hold(
                Promise.DROPPING_OUT_IS_FREE,
                entry.state.moment == before.moment,
                "a change that took no seat has changed the game",
            )

    def _check_consent(self, event, before, entry):
        if isinstance(event, events.Undone):
            question = events.Asked(event.player, number=event.number)
        else:
            question = events.Asked(event.player, seat=event.replaces, is_back=event.is_back)
        others = set(before.seating.members) - {entry.change.motion.author}
        for member in self.world.names(sorted(others)):
            agreed = question in member.consents or not member.honest
            self.hold(Promise.BY_CONSENT, agreed, f"{member} never said yes to {question}")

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


def _has_no_witness(state):
    return state.unwitnessed or len(state.seating.members) == 1

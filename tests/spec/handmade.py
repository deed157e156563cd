"""Logs of version 3, made from protocol.md alone and followed by the second verifier."""

import copy

import msgpack

from tests.spec.board import OFFICIAL
from tests.spec.charter import SPELLINGS
from tests.spec.draws import box_key_of, x25519, xor
from tests.spec.encoding import digest
from tests.spec.log import Log
from tests.spec.signing import Signer, hash_of, pack_file, seat_records, sign_charter

# No program has this version of the bots, so each takes any legal move as a bot's own.
UNKNOWN_BOTS = 1000
ELSEWHERE = bytes([7]) * 32  # a head that no log has


class Player(Signer):
    def __init__(self, name, number):
        super().__init__(name, number)
        self.secrets = {}  # the value and the box secret, by the hash in their commitment

    def commit(self, epoch=0, draw=0):
        value, box_secret = (
            self.derive("value", epoch, draw),
            self.derive("box secret", epoch, draw),
        )
        commitment = [digest("commitment", self.key, value), box_key_of(box_secret)]
        self.secrets[commitment[0]] = value, box_secret
        return commitment


NAMES = ("Ann", "Bob", "Cy", "Di", "Ed", "Flo")
PLAYERS = ANN, BOB, CY, DI, ED, FLO = [Player(name, n) for n, name in enumerate(NAMES, 1)]
LATECOMERS = YAN, ZOE = Player("Yan", 7), Player("Zoe", 8)
BY_KEY = {player.key: player for player in (*PLAYERS, *LATECOMERS)}


def spelt(options):
    return [
        [name, spelling]
        for name, value in sorted(options.items())
        for spelling, meant in SPELLINGS[name].items()
        if meant == value != OFFICIAL[name]
    ]


def charter_fields(seats, options=None, timer=0, auto_move=True, bots=UNKNOWN_BOTS, start=None):
    """`seats` has a Player or the name of a bot for each colour. The first player is the host."""
    seats = seats if isinstance(seats, dict) else dict(enumerate(seats))
    players = list(dict.fromkeys(seat for seat in seats.values() if isinstance(seat, Player)))
    settings = [spelt(options or {}), timer, auto_move, True]
    records = [[player.key, bytes(32), player.commit()] for player in players]
    return [3, bots, settings, players[0].key, seat_records(seats), records, start]


def signed(fields):
    return sign_charter(fields, [BY_KEY[key] for key, _, _ in fields[5]])


def start_at(pieces, turn=0, die=0, attempt=0, sixes=0, ranking=(), retired=(), **fields):
    """`pieces` has the progress of each colour's pieces. `fields` are the rest of a start."""
    places = [[progress + 1 for progress in own] for own in pieces]
    position = [places, turn, die, attempt, sixes, ranking, retired]
    bags = [[1, 2, 3, 4, 5, 6]] * len(pieces)
    usual = {"bags": bags, "roll_off": False, "purpose": "practice", "origin": None}
    return [position, *(usual | fields).values()]


def step(*statements):
    return ["step", list(statements)]


def forged(statement):
    return [statement[0], bytes(64)]


def proof(*statements, box_secrets=()):
    return ["proof", list(statements), list(box_secrets)]


class Writer:
    """A log that grows by `add` and `play_until`. Other methods only make things for its head."""

    def __init__(self, seats, options=None, **terms):
        self.records = [signed(charter_fields(seats, options, **terms))]
        self.log = Log(msgpack.packb(self.records[0]))
        self.table = self.log.table

    @property
    def game(self):
        return self.table.game

    @property
    def draw(self):
        return self.table.draw

    @property
    def present(self):
        return [BY_KEY[key] for key in self.table.present]

    @property
    def members(self):
        return [BY_KEY[key] for key in self.table.members]

    @property
    def decider(self):
        return BY_KEY.get(self.table.decider())

    @property
    def is_stuck(self):
        """Whether only a change can follow."""
        return not (self.draw or self.decider or self.table.takes_a_stand_in())

    def add(self, record):
        self.log.add(msgpack.packb(record))
        self.records.append(record)
        return self

    def play_until(self, condition, choose=max):
        """Unless `choose` says otherwise, people and bots move the foremost piece that can move."""
        while not condition(self):
            self.add(self.next_step(choose))
        return self

    def file(self, *records):
        """The log's bytes, with these records after it, unchecked."""
        return pack_file([*self.records, *records], version=3)

    def say(self, player, *claim, epoch=None, head=None, game=None):
        log = self.log
        epoch = log.epoch if epoch is None else epoch
        body = msgpack.packb([game or log.charter.game, epoch, head or log.head, player.key, claim])
        return [body, player.sign("statement", body)]

    # Play

    def secrets(self, player):
        """The value and the box secret that open this player's commitment in the open draw."""
        return player.secrets[self.draw.commitments[player.key][0]]

    def boxes(self, player):
        draw, (value, box_secret) = self.draw, self.secrets(player)
        groups = draw.groups(player.key)
        shared = {key: x25519(box_secret, draw.box_key(key)) for key in set().union(*groups)}
        return [xor(value, draw.mask(player.key, g, map(shared.get, g))) for g in groups]

    def deal(self, player, boxes=None, commitment=None, **where):
        boxes = self.boxes(player) if boxes is None else boxes
        commitment = commitment or player.commit(self.log.epoch, self.draw.number)
        return self.say(player, "deal", boxes, commitment, **where)

    def deals(self):
        return [self.deal(BY_KEY[key]) for key in self.draw.owing]

    def run(self, choose=max):
        values = [self.secrets(BY_KEY[key])[0] for key in self.draw.dealers]
        table, moves = copy.deepcopy(self.table), []

        def bots_move():
            moves.append(["move", *choose(sorted(table.moves()))])
            return moves[-1][1:]

        table.run(values, bots_move)
        return ["run", self.log.head, values, moves]

    def move(self, choose=max):
        return ["move", *choose(self.log.now.moves)]

    def stand_in(self, choose=max):
        return ["stand-in", self.log.head, self.move(choose)]

    def next_step(self, choose=max):
        if self.draw:
            return self.run(choose) if self.draw.is_dealt else step(*self.deals())
        if self.decider:
            return step(self.say(self.decider, *self.move(choose)))
        return self.stand_in(choose)

    def end(self, sealers=None, **where):
        sealers = self.present if sealers is None else sealers
        return ["end", [self.say(player, "seal", **where) for player in sealers]]

    # Changes

    def leave(self, player, **where):
        return self.say(player, "leave", False, False, **where)

    def resignation(self, player, colour, to_bot=False, **where):
        return self.say(player, "resignation", colour, to_bot, **where)

    def proposer(self, epoch):
        return BY_KEY.get(self.log.proposer(epoch))

    def next_epoch(self, present):
        later = range(self.log.epoch + 1, self.log.epoch + 7)
        return next(epoch for epoch in later if self.proposer(epoch) in present)

    def handover(self, player, epoch, head=None, **fields):
        usual = {
            "log_epoch": self.log.epoch,
            "log_length": self.log.length,
            "deals": [],
            "commitment": player.commit(epoch),
            "forgot": False,
            "agreed": [],
        }
        return self.say(player, "handover", *(usual | fields).values(), epoch=epoch, head=head)

    def change(self, present, epoch=None, by=None, handing=None, exits=(), to_bot=False, **fields):
        """By default it is for the next epoch that one of `present` proposes.

        `handing` has, by player, what is unusual about their handover. `exits` are players, and
        `fields` replace those of the proposal.
        """
        epoch = self.next_epoch(present) if epoch is None else epoch
        unusual = [{"epoch": epoch} | (handing or {}).get(player, {}) for player in present]
        usual = {
            "handovers": [self.handover(p, **how) for p, how in zip(present, unusual, strict=True)],
            "host": present[0].key,
            "exits": [[player.key, to_bot] for player in exits],
            "leaves": [],
            "proofs": [],
            "resignations": [],
            "unwitnessed": False,
            "motion": None,
        }
        claim = "proposal", *(usual | fields).values()
        proposal = self.say(by or self.proposer(epoch), *claim, epoch=epoch)
        endorsed = (self.say(p, "endorsement", hash_of(proposal), epoch=epoch) for p in present)
        return step(proposal, *endorsed)

    # Motions

    def take_back(self, player, head=None, **where):
        """By default it names this player's topmost standing choice, if there is one."""
        own = [choice.head for choice in self.log.choices if choice.author == player.key]
        return self.say(player, "take-back", bytes(32), head=head or (own or [None])[-1], **where)

    def sit(self, player, colour, name=None, commitment=None, **where):
        name = player.name if name is None else name
        # No handover or deal commits for such a draw in epoch 0, so the value is a fresh one.
        commitment = commitment or player.commit(0, 10**6 + self.log.length)
        return self.say(player, "sit", name, colour, bytes(32), commitment, **where)

    def carrying(self, motion, present=None, handing=None, **fields):
        """A change with this motion. By default all members are present, and say yes."""
        present, yes = present or self.members, {"agreed": [hash_of(motion)]}
        handing = {player: yes | (handing or {}).get(player, {}) for player in present}
        return self.change(present, handing=handing, motion=motion, **fields)

    def carry(self, motion, **fields):
        return self.add(self.carrying(motion, **fields))


# Conditions for `play_until`


def is_undealt(writer):
    return writer.draw and not writer.draw.is_dealt and writer.game.roll_off is None


def is_dealt(writer):
    return writer.draw and writer.draw.is_dealt


def is_over(writer):
    return writer.game.over


def chooses(player):
    return lambda writer: writer.decider is player

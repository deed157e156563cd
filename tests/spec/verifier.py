"""A second verifier of log files, written from protocol.md alone.

It has no bots, so it takes any legal move as a bot's choice.
"""

import hashlib
from collections import namedtuple

import msgpack
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from tests.spec.ludo import Game, Rules

MAGIC = b"\x89p2pludo\r\n\x1a\n\x01"
P = 2**255 - 19
W = 2707385501144840649318225287225658788936804267575313519463743609750303402022

Result = namedtuple("Result", "game head dice ranking cheats unwitnessed finished")
Statement = namedtuple("Statement", "hash epoch head author kind fields")
# What one head allows: who owes a share for which commitment, or who owes which decision.
Due = namedtuple("Due", "epoch commitments roller decider moves for_bot")


class InvalidLogError(Exception):
    pass


def require(condition, complaint):
    if not condition:
        raise InvalidLogError(complaint)


# Encoding. A shape is a type, a literal, a tuple for a record, or a predicate.


def fits(value, shape):
    if isinstance(shape, type):
        return type(value) is shape and (shape is not int or 0 <= value < 2**53)
    if isinstance(shape, tuple):
        return type(value) is list and len(value) == len(shape) and all(map(fits, value, shape))
    if callable(shape):
        return shape(value)
    return type(value) is type(shape) and value == shape


def binary(least, most):
    return lambda value: type(value) is bytes and least <= len(value) <= most


def array(shape, least=0, most=6):
    return lambda value: (
        type(value) is list and least <= len(value) <= most and all(fits(v, shape) for v in value)
    )


def either(*shapes):
    return lambda value: any(fits(value, shape) for shape in shapes)


KEY = HASH = binary(32, 32)
SIGNATURE = binary(64, 64)
STATEMENT = (binary(0, 32 * 1024), SIGNATURE)
STATEMENTS = array(STATEMENT)
PROOF = ("proof", array(STATEMENT, 1, 2))
CLAIM = either(
    ("share", HASH, HASH, array(HASH)),
    ("move", int),
    ("pass",),
    ("seal",),
    ("handover", int, int, STATEMENTS, HASH),
    ("proposal", STATEMENTS, KEY, array((KEY, bool)), STATEMENTS, array(PROOF), STATEMENTS, bool),
    ("endorsement", HASH),
    ("resignation", int, bool),
    ("leave", bool, bool),
)
CAPTURE = either("optional", "must", "penalty")
RULES = (*[bool] * 3, CAPTURE, *[bool] * 6, either("uniform", "balanced"))
SEAT = either((str, int, KEY, None), (str, int, None, either("easy", "normal", "hard")))
CHARTER = (1, int, (RULES, int, bool, bool), KEY, array(SEAT, 2), array((KEY, HASH, HASH), 1))
RECORD = either(("step", array(STATEMENT, 1, 7)), ("end", STATEMENTS))


def decode(data, shape):
    try:
        value = msgpack.unpackb(data, max_array_len=256)
    except (ValueError, msgpack.UnpackException) as error:
        raise InvalidLogError("not msgpack") from error
    require(fits(value, shape), "a malformed record")
    require(msgpack.packb(value) == data, "not the shortest form")
    return value


def labelled(label, *parts):
    return b"p2pludo/1/" + label.encode() + b"\0" + b"".join(parts)


def digest(label, *parts):
    return hashlib.sha256(labelled(label, *parts)).digest()


def u64(number):
    return number.to_bytes(8, "big")


def check_signature(key, signature, label, message):
    y = int.from_bytes(key, "little") % 2**255
    require(y < P and y not in (0, 1, P - 1, W, P - W), "a weak key")
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(signature, labelled(label, message))
    except InvalidSignature as error:
        raise InvalidLogError("a false signature") from error


def draw(block, faces):
    while True:
        for byte in block:
            if byte < 256 - 256 % len(faces):
                return faces[byte % len(faces)]
        block = digest("die", block)


def records(data):
    """Each whole record of a file, and whether it reaches the file's end."""
    require(data.startswith(MAGIC), "not a log of this format")
    require(len(data) <= 64 * 2**20, "too large a file")
    offset = len(MAGIC)
    while offset + 4 <= len(data):
        length = int.from_bytes(data[offset : offset + 4], "big")
        require(length <= 64 * 2**10, "too large a record")
        offset += 4 + length
        if offset <= len(data):
            yield data[offset - length : offset], offset == len(data)


def distinct(items):
    return len(set(items)) == len(items)


def authors(statements):
    return [statement.author for statement in statements]


def is_legal(statement, due):
    """Whether a share or a decision is allowed where this is due."""
    author = statement.author
    if statement.kind == "share":
        value, _, seen = statement.fields
        opens = due.commitments.get(author) == digest("commitment", author, value)
        return opens and (author == due.roller or not seen)
    if statement.kind == "move":
        return author == due.decider and statement.fields[0] - 1 in due.moves
    return statement.kind == "pass" and author == due.decider and not due.for_bot


class Log:
    """The state at the end of a chain. A step that is refused leaves it unusable."""

    def __init__(self, signed_charter):
        _, body, signatures = decode(signed_charter, ("charter", bytes, array(SIGNATURE)))
        _, _, (rules, timer, _, _), host, seats, players = decode(body, CHARTER)
        rules = Rules(*rules)
        names, colours, keys, _ = map(list, zip(*seats, strict=True))
        self.id = self.head = digest("game", body)
        self.players = [key for key, _, _ in players]
        require(distinct(names) and all(1 <= len(name) <= 20 for name in names), "bad names")
        require(colours == sorted(set(colours)), "the colours do not rise")
        require(colours[-1] < (4 if len(seats) <= 4 else 6), "a colour is not on the board")
        require(not rules.two_colours or colours == [0, 1], "bad seats for two colours")
        require(self.players == list(dict.fromkeys(filter(None, keys))), "not the seats' players")
        require(host in self.players, "the host is no player")
        require(timer == 0 or 15 <= timer <= 60, "a bad timer")
        require(len(signatures) == len(players), "not one signature per player")
        for key, signature in zip(self.players, signatures, strict=True):
            check_signature(key, signature, "charter", self.id)

        self.game = Game(rules, colours)
        self.seats = list(zip(names, colours, keys, strict=True))
        self.owners = dict(zip(colours, keys, strict=True))  # None for a bot
        self.standing = {key: commitment for key, _, commitment in players}
        self.present = self.members = self.counted = self.players
        self.epoch = self.length = self.number = 0
        self.history = {}  # what was due at each head
        self.dice = {}
        self.cheats = []
        self.deciding_head = None
        self.unwitnessed = self.finished = False
        self.open_roll()
        self.note_head()

    def read(self, signed, *kinds):
        body, signature = signed
        game, epoch, head, author, claim = decode(body, (HASH, int, HASH, KEY, CLAIM))
        require(game == self.id, "a statement of another game")
        require(author in self.players, "a statement by a stranger")
        require(not kinds or claim[0] in kinds, "a claim out of place")
        check_signature(author, signature, "statement", body)
        return Statement(digest("statement", body), epoch, head, author, claim[0], claim[1:])

    def in_order(self, keys):
        return [key for key in self.players if key in keys]

    def is_majority(self, keys):
        return 2 * len(keys) > len(self.counted)

    def open_roll(self):
        """End the open roll, and open the next if one is due."""
        self.contributors, self.recorded = {}, {}
        if self.game.seat is not None and self.game.die is None:
            self.number += 1
            self.contributors = {key: self.standing[key] for key in self.present}

    def note_head(self):
        game = self.game
        owner = self.owners.get(game.seat)
        if game.die and not game.over:
            due = Due(self.epoch, {}, None, owner or self.present[0], game.moves(), not owner)
        else:
            owed = {key: c for key, c in self.contributors.items() if key in self.present}
            due = Due(self.epoch, owed, owner or next(iter(owed), None), None, [], False)
        self.due = self.history[self.head] = due
        if game.over and not self.deciding_head:
            self.deciding_head = self.head

    def step(self, signed):
        step = [self.read(statement) for statement in signed]
        require(all(s.head == self.head for s in step), "a step for another head")
        if step[0].kind == "proposal":
            self.change(step[0], step[1:])
        else:
            require(all(s.epoch == self.epoch for s in step), "a step of another epoch")
            require(all(is_legal(s, self.due) for s in step), "an illegal step")
            if step[0].kind == "share":
                self.roll(step)
            else:
                self.decide(step)
            self.open_roll()
        self.head = digest("step", self.head, *(s.hash for s in step))
        self.length += 1
        self.note_head()

    def roll(self, shares):
        others = [key for key in self.due.commitments if key != self.due.roller]
        require(authors(shares) == [*others, self.due.roller], "not the contributors' shares")
        seen = shares[-1].fields[2]
        require(seen == [s.hash for s in shares[:-1]], "the roller did not see these shares")
        values = self.recorded | {s.author: s.fields[0] for s in shares}
        block = digest("die", self.id, u64(self.number), *map(values.get, self.in_order(values)))
        self.dice[self.number] = draw(block, self.game.faces())
        self.game.roll(self.dice[self.number])
        self.standing |= {s.author: s.fields[1] for s in shares}
        if len(shares) == len(self.present):
            self.counted = self.members

    def decide(self, step):
        require(len(step) == 1, "more than one decision")
        if step[0].kind == "move":
            self.game.move(step[0].fields[0] - 1)
        else:
            self.game.pass_turn()

    def convict(self, quoted):
        """The cheat whom a proof names."""
        proof = [self.read(s, "share", "move", "pass", "endorsement") for s in quoted]
        first, last = proof[0], proof[-1]
        if len(proof) == 2:
            kinds = {first.kind, last.kind}
            rivals = first.head == last.head and (kinds == {"share"} or kinds <= {"move", "pass"})
            holds = (
                (first.author, first.epoch) == (last.author, last.epoch)
                and first.hash != last.hash
                and (rivals or kinds == {"endorsement"})
            )
        else:
            due = self.history.get(first.head)
            holds = due and due.epoch == first.epoch and first.kind != "endorsement"
            holds = holds and (due.for_bot or not is_legal(first, due))
        require(holds, "a proof that proves nothing")
        return first.author

    def change(self, proposal, endorsements):
        """The numbers are those of "What a verifier checks"."""
        handovers, host, exits, leaves, proofs, resignations, unwitnessed = proposal.fields
        handovers = [self.read(s, "handover") for s in handovers]
        leaves = [self.read(s, "leave") for s in leaves]
        resignations = [self.read(s, "resignation") for s in resignations]
        quoted = [self.read(s, "share") for h in handovers for s in h.fields[2]]
        epoch, present = proposal.epoch, authors(handovers)
        leavers = [key for key, _ in exits]
        members = [key for key in self.members if key not in leavers]
        conflict = any(len(statements) == 2 for _, statements in proofs)

        require(authors(endorsements) == present, "not endorsed by those who will be present")
        for s in endorsements:
            endorses = (s.kind, s.epoch, s.fields) == ("endorsement", epoch, [proposal.hash])
            require(endorses, "not an endorsement of this proposal")
        # 1
        require(epoch > self.epoch, "the epoch does not rise")
        require(proposal.author == self.players[epoch % len(self.players)], "the wrong proposer")
        require(proposal.author in present, "the proposer will not be present")
        # 2
        require(all(h.epoch == epoch for h in handovers), "a handover for another epoch")
        require(present == [key for key in members if key in present], "bad handovers")
        require(distinct(leavers) and set(leavers) <= set(self.members), "bad exits")
        require(host in members, "the host is no member")
        # 3
        for h in handovers:
            log_epoch, log_length, _, _ = h.fields
            within = log_length <= self.length if conflict else h.head in self.history
            continued = log_epoch < self.epoch or (log_epoch == self.epoch and within)
            require(continued, "the log does not continue a handover")
        # 4
        cheats = [self.convict(statements) for _, statements in proofs]
        require(distinct(cheats), "two proofs for one cheat")
        require({*cheats, *authors(leaves)} <= set(leavers), "a cheat or a leaver stays")
        # 5
        consenting = {*cheats, *(s.author for s in leaves if s.epoch <= self.epoch)}
        by_consent = (
            set(leavers) <= consenting
            and set(self.present) <= {*present, *leavers}
            and 2 * len(present) > len(members)
        )
        if unwitnessed:
            require(present == members, "an unwitnessed change leaves someone away")
        else:
            require(self.is_majority(present) or by_consent, "no majority")

        self.epoch, self.present, self.members = epoch, present, members
        self.standing |= {h.author: h.fields[3] for h in handovers}
        self.cheats += cheats
        if unwitnessed:
            self.unwitnessed, self.counted = True, members
        given_up = [(s.author, *s.fields) for s in resignations]
        given_up += [(key, seat, to_bot) for key, to_bot in exits for seat in self.owners]
        forfeited = self.reseat(given_up)
        self.carry_roll(quoted, ended=forfeited or conflict)

    def reseat(self, given_up):
        """Apply a change to the game, and tell whether that cost a seat its turn."""
        game, acting = self.game, self.game.seat
        owner = self.owners.get(acting)
        for key, seat, to_bot in given_up:
            if seat in game.racing and self.owners[seat] == key:
                if to_bot:
                    self.owners[seat] = None
                else:
                    game.remove(seat)
        game.away = {seat for seat, key in self.owners.items() if key and key not in self.present}
        forfeited = acting is not None and (game.seat is None or self.owners[acting] != owner)
        if forfeited:
            game.pass_turn()
        return forfeited

    def carry_roll(self, quoted, ended):
        if ended or not set(self.contributors) & set(self.present):
            self.game.resume()
            self.open_roll()
            return
        for s in quoted:
            if (s.head, s.epoch) == (self.head, self.due.epoch) and is_legal(s, self.due):
                self.recorded[s.author] = s.fields[0]
        self.contributors = {
            key: commitment
            for key, commitment in self.contributors.items()
            if key in self.present or key in self.recorded
        }

    def end(self, signed):
        seals = [self.read(s, "seal") for s in signed]
        sealers = authors(seals)
        require(self.game.over, "sealed before the game is over")
        require(all((s.epoch, s.head) == (self.epoch, self.head) for s in seals), "a stale seal")
        require(sealers == [key for key in self.present if key in sealers], "bad sealers")
        require(sealers == self.present or self.is_majority(sealers), "too few seals")
        self.finished = True

    def result(self):
        names = {colour: name for name, colour, _ in self.seats}
        return Result(
            game=self.id.hex(),
            head=(self.deciding_head or self.head).hex(),
            dice=self.dice,
            ranking=[names[seat] for seat in self.game.ranking],
            cheats=[name for name, _, key in self.seats if key in self.cheats],
            unwitnessed=self.unwitnessed,
            finished=self.finished,
        )


def verify(data):
    """The Result of a log file's bytes, or InvalidLogError."""
    log = None
    for record, is_last in records(data):
        if log is None:
            log = Log(record)
            continue
        kind, statements = decode(record, RECORD)
        if kind == "step":
            log.step(statements)
        else:
            require(is_last, "something follows the end")
            log.end(statements)
    require(log, "no charter")
    return log.result()

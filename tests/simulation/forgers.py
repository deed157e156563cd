"""A cheat for each field of each statement: it signs its statements with that field changed."""

from dataclasses import fields, replace
from typing import NamedTuple

from p2pludo.protocol.wire import claims
from p2pludo.protocol.wire.charter import Commitment
from p2pludo.protocol.wire.codec import MAX_INTEGER, encode
from p2pludo.protocol.wire.statement import Statement
from p2pludo.rules.board import MAX_SEATS
from tests.simulation.cheats import corrupt, endorsed, is_own_proposal, reworded

AT_THE_TABLE = (
    *(claims.Deal, claims.Confirmation, claims.Reveal, claims.Play, claims.Pass, claims.Seal),
    *(claims.Handover, claims.Proposal, claims.Endorsement),
    *(claims.Resignation, claims.Leave, claims.Proof, claims.Pulse, claims.Chat),
)
_ENVELOPE = ("game", "epoch", "head", "author")


class Forger(NamedTuple):
    kind: type
    field: str  # of the envelope or the claim, or for a pulse of its stance
    far: bool  # the value is far from the true one, and not just beside it

    def __str__(self):
        return f"{self.kind.__name__}.{self.field}{'-far' * self.far}"

    def __call__(self, world, peer):
        def rewrite(to, statement):
            if not isinstance(statement.claim, self.kind):  # the endorsement of its own proposal
                return [] if is_own_proposal(peer, statement) else [statement]
            forged = self.forged(peer, statement)
            return endorsed(peer, forged) if self.kind is claims.Proposal else [forged]

        is_proposal = self.kind is claims.Proposal
        corrupt(peer, self.kind | claims.Endorsement if is_proposal else self.kind, rewrite)

    def forged(self, peer, statement):
        if self.field in _ENVELOPE:
            place = {name: getattr(statement, name) for name in _ENVELOPE}
            place[self.field] = self._other(peer, place[self.field])
            body = encode((*place.values(), statement.claim))
            signature = peer.identity.sign("statement", body)
            return Statement(*place.values(), statement.claim, body, signature)
        claim = statement.claim
        if hasattr(claim, self.field):
            return reworded(peer, statement, self._changed(peer, claim))
        if not hasattr(claim.wish, self.field):  # it is in the lobby for a rematch
            return statement
        return reworded(peer, statement, replace(claim, wish=self._changed(peer, claim.wish)))

    def _changed(self, peer, record):
        return replace(record, **{self.field: self._other(peer, getattr(record, self.field))})

    def _other(self, peer, value):
        if isinstance(value, bool):
            return not value
        if isinstance(value, int):
            return MAX_INTEGER if self.far else value + 1
        if isinstance(value, bytes):
            is_key = value in peer.world.by_key
            near = _victim(peer).key if is_key else peer.state.id
            return near if near != value and not self.far else bytes(len(value))
        if isinstance(value, str):
            return "\x1b[2J" if self.far else value[::-1]
        if isinstance(value, Commitment):  # a box key of zeros is of small order
            return replace(value, **{"box_key" if self.far else "digest": bytes(32)})
        if value and not self.far:
            return self._less(value)
        return _made_up(peer, self.field, value)

    def _less(self, value):
        if self.field == "quoted":  # it is never empty
            return value[1:] or value * 2
        return value[1:] if isinstance(value, tuple) else None


def _victim(peer):
    return next(other for other in peer.world if other is not peer)


def _made_up(peer, field, value):
    """More of what a field holds, aimed at another player where it can be."""
    victim = _victim(peer).key
    sign = peer.signer.draft
    pause, kick = claims.PauseId(victim, 1), claims.Exit(victim, to_bot=False)
    if field in ("motion", "take_back"):
        return sign(claims.TakeBack(bytes(32)), head=peer.state.last_choice)
    if field in ("honours", "door"):
        return {"honours": pause, "door": "0" * 32}[field]
    item = {
        **dict.fromkeys(["boxes", "agreed", "declined"], bytes(32)),
        "openers": claims.Opener(victim, bytes(32)),
        **dict.fromkeys(["silent", "alone_with", "links"], victim),
        **dict.fromkeys(["kicks", "exits"], kick),
        "overrulings": claims.PauseId(victim, 0),
        "addresses": "nowhere",
        "delays": MAX_INTEGER,
        "deals": sign(claims.Deal((), peer.signer.commitment(0, 0))),
        "quoted": sign(claims.Pass()),
        "leaves": sign(claims.Leave(to_bot=True, kicked=True)),
        "resignations": sign(claims.Resignation(MAX_SEATS, to_bot=False)),
        "proofs": claims.Proof((sign(claims.Pass()),)),
    }.get(field) or value[0]
    return (item, *(value or ()))[:2]


def _fields(kind):
    own = [field for field in fields(kind) if field.name != "wish"]
    for field in (*own, *(fields(claims.Stance) if kind is claims.Pulse else ())):
        yield field.name, field.type is bool
    yield from ((name, name in ("game", "author")) for name in _ENVELOPE)


ALL = tuple(
    Forger(kind, name, far)
    for kind in AT_THE_TABLE
    for name, has_one_other in _fields(kind)
    for far in ([False] if has_one_other else [False, True])
)

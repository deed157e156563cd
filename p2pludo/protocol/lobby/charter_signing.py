"""Takes a lobby from each player's `ready` to a charter that everyone has signed."""

from collections.abc import Mapping
from contextlib import suppress

from p2pludo import bots
from p2pludo.protocol.effects import Reserve
from p2pludo.protocol.lobby import plans
from p2pludo.protocol.log import draws
from p2pludo.protocol.room.context import Context
from p2pludo.protocol.room.gossip import Gossip
from p2pludo.protocol.wire.charter import VERSION, Charter, Player, SignedCharter, game_id, keys_of
from p2pludo.protocol.wire.claims import CharterSignature, Plan, Readiness
from p2pludo.protocol.wire.codec import encode
from p2pludo.protocol.wire.crypto import Hash, Key
from p2pludo.protocol.wire.errors import Illegal


class CharterSigning:
    """Each time that this player gets ready, it takes a new nonce and signs at most one charter.

    The player's dice values derive from that nonce. Under a charter that it signed, it may have
    revealed the first of them, even if the game then failed to start. A second charter with the
    same nonce would let the others foresee that value.
    """

    def __init__(self, context: Context, gossip: Gossip) -> None:
        self.signed: set[Hash] = set()  # the ids of all the charters that this peer signed
        self._context = context
        self._gossip = gossip
        self._readiness: Readiness | None = None
        self._draft: Charter | None = None  # the charter signed with that readiness

    def readiness(self, plan: Plan) -> Readiness | None:
        ready = self._readiness
        return ready if ready and ready.plan == plans.digest(plan) else None

    def has_signed(self, plan: Plan) -> bool:
        return bool(self._draft and self.readiness(plan))

    def get_ready(self, plan: Plan) -> None:
        if not self.readiness(plan):
            identity, nonce = self._context.identity, self._context.entropy(32)
            commitment = draws.commit(identity.key, draws.secrets_of(identity, nonce, 0, 0))
            player = Player(identity.key, nonce, commitment)
            self._readiness, self._draft = Readiness(plans.digest(plan), player), None

    def update(self, plan: Plan, ready: Mapping[Key, Player]) -> SignedCharter | None:
        """Sign once all are ready. Gives the charter once all have signed."""
        seats = tuple(sorted(plan.seats, key=lambda seat: seat.colour))
        keys, mine = keys_of(seats), self.readiness(plan)
        if mine and not self._draft and plans.is_complete(plan) and ready.keys() >= set(keys):
            players = tuple(mine.player if key == mine.player.key else ready[key] for key in keys)
            charter = Charter(
                VERSION, bots.VERSION, plan.settings, plan.host, seats, players, plan.start
            )
            with suppress(Illegal):  # an honest host makes no such plan
                self._sign(charter)
        return self._collect(self._draft) if self._draft else None

    def _sign(self, charter: Charter) -> None:
        charter.check()
        unsigned = SignedCharter(encode(charter), signatures=())
        game = unsigned.game
        self._context.emit(Reserve(unsigned))
        self._draft = charter
        self.signed.add(game)
        signature = self._context.identity.sign("charter", game)
        claim = CharterSignature(self._gossip.next_serial(), signature)
        self._gossip.spread(self._gossip.sign(claim, head=game))

    def _collect(self, charter: Charter) -> SignedCharter | None:
        body = encode(charter)
        held = (self._gossip.pool.get(CharterSignature, key) for key in charter.keys)
        signed = SignedCharter(
            body, tuple(s.claim.signature for s in held if s and s.head == game_id(body))
        )
        with suppress(Illegal):
            signed.open()
            return signed
        return None

from p2pludo.protocol.commands import Pick
from p2pludo.protocol.table.membership import Membership
from p2pludo.protocol.wire.claims import Play
from tests.simulation.scenes import stop_at_choice, table
from tests.simulation.world import says


def test_a_typed_move_is_signed_without_a_review(monkeypatch):
    a, _ = world = table(2)
    stop_at_choice(world, a)
    saved, reviews = len(a.synced + a.unsynced), []
    monkeypatch.setattr(Membership, "review", lambda membership: reviews.append(membership))
    a.do(Pick(1))
    assert says(a.synced[saved], Play, a) and not reviews

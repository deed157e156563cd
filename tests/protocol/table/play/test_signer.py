"""The signer by itself: what it saves, what it remembers, and when it lets its player sign."""

import pytest

from p2pludo.protocol.effects import Save, Send, Sync
from p2pludo.protocol.room.context import Clock, Context, Neighbour, Preferences
from p2pludo.protocol.room.gossip import Gossip
from p2pludo.protocol.table.play.signer import Signer
from p2pludo.protocol.wire.charter import Commitment
from p2pludo.protocol.wire.claims import (
    Confirmation,
    Deal,
    Endorsement,
    Exit,
    Handover,
    Leave,
    Pass,
    Play,
    Sit,
)
from p2pludo.protocol.wire.crypto import NO_HASH
from p2pludo.protocol.wire.messages import Floor, Said
from tests.tables import Signers, change, leaving, until_draw

HANDOVER = Handover(0, 0, (), Commitment(NO_HASH, NO_HASH))
ACTS = [Deal((), HANDOVER.commitment), Confirmation(1), Play(1, 2), Pass()]


class Ann:
    """The first of three players, with a signer whose journal is complete from `floor` on."""

    def __init__(self, floor=0):
        self.table = Signers(3)
        self.key, other, _ = self.table.identities
        self.context = Context(self.table.identities[self.key], Preferences(), Clock(0), bytes)
        self.context.neighbours[other] = Neighbour(heard=0)
        self.gossip = Gossip(self.context, self.table.state.id)
        self.signer = Signer(self.context, self.table.ledger, self.gossip)
        self.signer.recall_floor(floor)

    def change(self, *staying, **details):
        self.table.ledger.append(change(self.table, staying, **details))

    def saved(self):
        return [effect.record for effect in self.context.effects if isinstance(effect, Save)]


def test_a_statement_is_saved_then_synced_then_sent():
    ann = Ann()
    ann.signer.sign(Pass())
    save, sync, send = ann.context.effects
    assert (type(save), sync, type(send)) == (Save, Sync(), Send) and save.record == send.message


def test_a_floor_is_synced():
    ann = Ann(floor=None)
    ann.signer.set_floor(4)
    assert ann.context.effects == [Save(Floor(4)), Sync()]


@pytest.mark.parametrize(
    ("claim", "epoch", "is_bound"),
    [
        (HANDOVER, 2, lambda signer: signer.promised == 2 and not signer.may_play),
        (Endorsement(NO_HASH), 2, lambda signer: signer.endorsed == 2),
        (Leave(False, False), 0, lambda signer: not signer.is_member and not signer.may_play),
        *((act, 0, lambda signer, act=act: signer.has_signed(type(act))) for act in ACTS),
    ],
    ids=["handover", "endorsement", "leave", "deal", "confirmation", "move", "pass"],
)
def test_a_promise_outlasts_the_pool_and_a_restart(claim, epoch, is_bound):
    ann, restarted = Ann(), Ann()
    assert not is_bound(ann.signer)
    ann.signer.sign(claim, epoch)
    ann.gossip.forget(ann.key)
    assert not list(ann.gossip.pool) and is_bound(ann.signer)
    restarted.signer.remember(ann.saved()[0].statement)
    assert is_bound(restarted.signer)


def test_an_older_statement_takes_no_promise_back():
    signer = Ann().signer
    for epoch in (5, 2):
        signer.remember(signer.draft(HANDOVER, epoch))
        signer.remember(signer.draft(Endorsement(NO_HASH), epoch))
    assert (signer.promised, signer.endorsed, signer.closed_epoch) == (5, 5, 5)


def test_it_may_act_again_at_the_next_head():
    ann = Ann()
    ann.signer.sign(ACTS[0])
    ann.table.ledger.append(ann.table.next_step())
    assert ann.signer.may_play and not ann.signer.has_signed(Deal)


def test_it_plays_only_from_its_floor_on_and_while_it_is_present():
    assert not Ann(floor=None).signer.may_play
    ann = Ann(floor=1)
    assert not ann.signer.may_play
    ann.change(0, 1, 2)
    assert ann.signer.may_play
    ann.change(1, 2)
    assert ann.signer.is_member and not ann.signer.may_play
    ann.change(1, 2, **leaving(ann.table, 0))
    assert not ann.signer.is_member


def test_it_cannot_hand_over_below_its_floor():
    assert Ann(floor=7).signer.closed_epoch == 6


@pytest.mark.parametrize(("floor", "endorsed", "named"), [(0, 0, 0), (0, 3, 3)])
def test_a_leave_names_the_latest_epoch_that_its_author_may_have_signed(floor, endorsed, named):
    ann = Ann(floor)
    ann.signer.remember(ann.signer.draft(Endorsement(NO_HASH), endorsed))
    ann.signer.leave()
    ann.signer.leave(to_bot=True)
    assert ann.saved() == [Said(ann.signer.draft(Leave(False, False), named))]


def test_it_signs_no_leave_below_its_floor_which_could_outlast_a_later_seat():
    ann = Ann(floor=7)
    ann.signer.leave()
    assert ann.saved() == []


def test_whoever_has_left_and_sat_down_again_is_a_member():
    ann = Ann()
    ann.signer.leave(to_bot=True)
    ann.change(1, 2, exits=(Exit(ann.key, to_bot=True),))
    until_draw(until_draw(ann.table, dealt=True))
    assert not ann.signer.is_member
    sit = Sit("Ann", 0, ann.table.nonce, ann.table.commitment(ann.key, 0, 0))
    ann.change(1, 2, motion=ann.signer.draft(sit))
    assert ann.signer.is_member


def test_without_a_floor_it_signs_no_leave():
    ann = Ann(floor=None)
    ann.signer.leave()
    assert ann.saved() == []


def test_it_signs_no_leave_from_its_deal_until_the_run_unless_it_is_away():
    ann = Ann()
    ann.signer.remember(ann.table.deal(ann.key))
    for _ in ("dealing", "dealt"):
        ann.signer.leave()
        ann.table.ledger.append(ann.table.next_step())
    assert ann.saved() == [] and ann.signer.may_leave
    ann.table.play(lambda state: state.dealt)
    ann.change(1, 2)
    assert ann.signer.may_leave

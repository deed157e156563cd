"""The real peer and the real files: append, then sync, then send."""

import errno
import os
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from p2pludo.net import access
from p2pludo.problem import Problem
from p2pludo.protocol.commands import Pace, Resign
from p2pludo.protocol.events import Over
from p2pludo.protocol.room.context import Preferences
from p2pludo.protocol.wire.codec import decode
from p2pludo.protocol.wire.messages import Floor, Message, Said, Status
from p2pludo.session.peer import Peer
from p2pludo.store import keys
from p2pludo.store.games import bookmarks, journal, logfile, saved_game, stamps
from tests.net.wires import Wires, until
from tests.session.disks import LossyDisk, restore
from tests.simulation import starts
from tests.simulation.promises import BINDING
from tests.simulation.shortcuts import shortcuts
from tests.tables import Signers

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the others sync in other ways")


@pytest.fixture
def disk(tmp_path, monkeypatch):
    """The data folder is on it, and does not exist yet."""
    root = tmp_path / "disk"
    root.mkdir()
    monkeypatch.setenv("P2PLUDO_HOME", str(root / "share" / "home"))
    with closing(LossyDisk(root)) as lossy, shortcuts():
        monkeypatch.setattr(os, "fsync", lossy.fsync)
        yield lossy


def on_sending(peer, listener):
    """Call `listener` with each binding statement of the peer's own, as it is first sent."""
    mesh, sent = peer.network.mesh, set()
    send = mesh.send

    def tapped(to, data):
        message = decode(Message, data)
        statement = message.statement if isinstance(message, Said) else None
        is_own = statement and statement.author == peer.key
        if is_own and isinstance(statement.claim, BINDING) and statement not in sent:
            sent.add(statement)
            listener(statement)
        send(to, data)

    mesh.send = tapped


async def table_of_two(wires, prepare, pace=0):
    """Ann has her key from the data folder. She is given to `prepare` before Bob comes."""
    ann = await wires.host(
        "192.0.2.1", "Ann", 2, pace=pace, autoplay="easy", who=keys.identity_of("Ann")
    )
    prepare(ann)
    await wires.join("192.0.2.2", "Bob", through=ann, pace=pace, autoplay="easy")
    return ann


def after_a_cut(survivors, root, monkeypatch):
    """Ann's bookmark, on a machine that has started again with these files."""
    restore(survivors, root)
    monkeypatch.setenv("P2PLUDO_HOME", str(root / "share" / "home"))
    (saved,) = [bookmark for bookmark in bookmarks.saved_games() if bookmark.name == "Ann"]
    return saved


async def test_a_peer_that_loses_power_as_it_sends_remembers_what_it_sent(
    disk, nursery, autojump_clock, tmp_path, monkeypatch
):
    cuts = {}  # Ann's first statement and her last of each kind, with what the disk held then

    def cut(statement):
        kind = type(statement.claim).__name__ if cuts else "first"
        cuts[kind] = statement, disk.survivors()

    with shortcuts(starts.usual):  # a short game may have no choice in it
        ann = await table_of_two(Wires(nursery), lambda ann: on_sending(ann, cut))
        await until(lambda: "Play" in cuts, 3000)
        ann.command(Resign())
        await until(lambda: ann.saved.is_finished)

    assert cuts.keys() >= {"first", "Deal", "Confirmation", "Play"}
    cuts.pop("Seal", None)  # the game may be finished, and the journal gone, as the seal is sent
    for kind, (statement, survivors) in cuts.items():
        root = tmp_path / kind
        saved = after_a_cut(survivors, root, monkeypatch)
        again = Peer(keys.identity_of("Ann"), Preferences(("Ann",), pace=9), log=root / "log")
        with shortcuts(starts.usual):
            again.resume(journal.charter_in(saved.journal))
        with closing(again.saved):
            assert Floor(0) in again.saved.journal.records
            assert Said(statement) in again.saved.journal.records
            assert again.node.ledger.at(statement.head)


async def test_the_journal_goes_and_the_end_is_shown_only_once_the_log_is_safe(
    disk, nursery, autojump_clock, tmp_path, monkeypatch
):
    cuts = []

    def prepare(ann):
        def cut_near_the_end(path=None):
            if ann.node.ledger and ann.node.ledger.finished:
                cuts.append(disk.survivors())

        disk.before_sync = cut_near_the_end
        ann.subscribe(lambda event: isinstance(event, Over) and cut_near_the_end())

    ann = await table_of_two(Wires(nursery), prepare)
    await until(lambda: any(isinstance(event, Over) for event in ann.events), 3000)

    journals = []
    for number, survivors in enumerate(cuts):
        saved = after_a_cut(survivors, tmp_path / str(number), monkeypatch)
        journals.append(saved.journal.exists())
        if not journals[-1]:
            log = tmp_path / str(number) / ann.log.relative_to(disk.root)
            assert logfile.read(log).valid().finished and saved.ranking and not saved.resumable
    assert journals[0] and not journals[-1]


async def test_what_could_not_be_synced_is_never_sent(disk, nursery, autojump_clock):
    with shortcuts(starts.usual):  # a short game can be over after its first draw
        ann = await table_of_two(Wires(nursery), lambda ann: None, pace=8)
        await until(lambda: ann.steps() > 0)
    sent, state = [], ann.node.ledger.state
    ann.network.mesh.send = lambda to, data: sent.append(data)

    def fail_once(path):
        disk.before_sync = lambda path: None
        raise OSError(errno.ENOSPC, "No space left on device")

    disk.before_sync = fail_once
    with pytest.raises(Problem, match=r"Cannot write .*journal: No space"):
        ann.command(Resign())
    (bob,) = set(state.charter.keys) - {ann.key}
    ann.receive(
        bob, Status(state.id, ann.node.ledger.tip, holds=(), watching=False)
    )  # it asks for all
    assert sent == []


@pytest.mark.parametrize("people", [1, 2], ids=["without a stamp", "with a stamp"])
def test_what_a_killed_run_left_unsynced_is_synced_before_the_next_relies_on_it(disk, people):
    path, charter = disk.root / "journal", Signers(people, bot="easy").charter
    killed = journal.Journal(path, charter)
    killed.append([Floor(3)])
    killed._file.close()
    assert path.read_bytes() not in disk.survivors().values()
    with closing(journal.Journal(path, charter)):
        assert path.read_bytes() in disk.survivors().values()


def test_a_power_cut_at_any_moment_leaves_a_journal_with_its_stamp(disk):
    path, charter, looks = disk.root / "journal", Signers(2).charter, []
    unsigned = replace(charter, signatures=())
    journal.Journal(path, unsigned).close()

    def cut(syncing):
        survivors = {disk.root / name: data for name, data in disk.survivors().items()}
        fingerprint = survivors[path][journal._FINGERPRINT_AT :][: stamps.SIZE]
        looks.append(fingerprint in {stamps._fingerprint(path, other) for other in survivors})

    disk.before_sync = cut
    for _ in range(2):
        with closing(journal.Journal(path, charter)) as opened:
            opened.append([Floor(0)])
    assert len(looks) > 10 and all(looks) and journal.charter_in(path) == charter


def test_a_game_is_safe_before_its_charter_is_signed(disk, tmp_path, monkeypatch):
    """Without its floor, the journal would pass for one that has lost promises."""
    charter = replace(Signers(2).charter, signatures=())
    saved_game.note_unsigned(charter, charter.terms.keys[0], "Ann", access.TableAccess())
    saved = after_a_cut(disk.survivors(), tmp_path / "after", monkeypatch)
    with closing(journal.Journal(saved.journal, charter)) as found:
        assert found.records[0] == Floor(0)


def test_a_game_whose_floor_cannot_be_synced_is_not_signed(disk):
    def fail_at_the_floor(path):
        if path.suffix == ".journal" and journal.records_in(path, Floor.kind):
            raise OSError(errno.ENOSPC, "No space left on device")

    disk.before_sync = fail_at_the_floor
    charter = replace(Signers(2).charter, signatures=())
    with pytest.raises(Problem, match="No space"):
        saved_game.note_unsigned(charter, charter.terms.keys[0], "Ann", access.TableAccess())


async def test_a_game_without_links_saves_its_screen_settings_as_it_opens_and_as_it_is_left(disk):
    signers = Signers(2)
    ann = Peer(
        next(iter(signers.identities.values())), Preferences(("Ann",), pace=9, attended=True)
    )
    ann.files.screen_settings = bookmarks.ScreenSettings("de")

    def saved_screen_settings():
        (saved,) = bookmarks.saved_games()
        return saved.screen_settings

    ann.resume(signers.charter)
    with closing(ann.saved):
        assert saved_screen_settings() == bookmarks.ScreenSettings("de", pace=9)
        ann.command(Pace(2))
        ann.files.note_leaving(None, may_return=False)
        assert saved_screen_settings() == bookmarks.ScreenSettings("de", pace=2)


async def test_a_players_new_address_is_saved_for_resume(wires, autojump_clock):
    ann = await wires.host("192.0.2.1", "Ann", 2, pace=30, autoplay="easy")
    bob = await wires.join("192.0.2.2", "Bob", through=ann, pace=30, autoplay="easy")
    await until(lambda: ann.saved and bob.saved)

    def saved_addresses():
        return bookmarks.load(ann.saved.bookmark.path).access.addresses[bob.key.hex()]

    wires.move(bob, "192.0.2.99")
    await until(lambda: "192.0.2.99:47406" in saved_addresses())

from contextlib import closing

import pytest

from p2pludo.problem import Problem
from p2pludo.protocol.wire.messages import Floor, Said, Steps
from p2pludo.store.games.journal import MAGIC, Journal
from tests.tables import Signers

SIGNERS = Signers(2)
STEP = SIGNERS.next_step()
RECORDS = [Floor(0), Said(STEP[0]), Steps((STEP,))]


def reopened(path, *more):
    with closing(Journal(path, SIGNERS.charter)) as journal:
        journal.append(list(more))
        return journal.records


@pytest.fixture
def path(tmp_path):
    assert reopened(tmp_path / "journal", *RECORDS) == []
    return tmp_path / "journal"


def test_a_torn_last_record_is_dropped_and_the_journal_goes_on(path):
    whole = path.read_bytes()
    assert reopened(path) == RECORDS
    for missing in range(1, 500, 13):
        path.write_bytes(whole[:-missing])
        assert reopened(path, Floor(7)) == RECORDS[:2]
        assert reopened(path) == [*RECORDS[:2], Floor(7)]


@pytest.mark.parametrize(
    "spoil", [lambda data: data[:-900] + b"?" + data[-899:], lambda data: data + bytes(64)]
)
def test_a_damaged_journal_vouches_for_nothing_and_is_kept(path, spoil):
    damaged = spoil(path.read_bytes())
    path.write_bytes(damaged)
    assert Floor(0) not in reopened(path) and Floor(0) not in reopened(path)
    assert path.with_suffix(".damaged").read_bytes() == damaged


def test_a_cut_beyond_the_last_synced_record_is_noticed(tmp_path):
    path = tmp_path / "journal"
    with closing(Journal(path, SIGNERS.charter)) as journal:
        journal.append(RECORDS[:1])
        before_share = path.stat().st_size
        journal.append(RECORDS[1:2])
        before_step = path.stat().st_size
        journal.append(RECORDS[2:])
        journal.sync()
    whole = path.read_bytes()
    for length, kept in [(before_step, RECORDS[:2]), (before_step - 1, []), (before_share, [])]:
        path.write_bytes(whole[:length])
        assert reopened(path) == kept


def test_a_damaged_mark_vouches_for_nothing(path):
    data = bytearray(path.read_bytes())
    data[len(MAGIC) + 8] ^= 1
    path.write_bytes(data)
    assert reopened(path) == RECORDS[1:]


def test_a_newer_journal_is_left_alone(path):
    path.write_bytes(MAGIC + b"\3 and more")
    with pytest.raises(Problem, match="newer p2pludo"):
        reopened(path)
    assert path.read_bytes() == MAGIC + b"\3 and more"

import os
import shutil
import time
from contextlib import closing

import pytest

from p2pludo.problem import Problem
from p2pludo.protocol.wire.messages import Floor, Said, Steps
from p2pludo.store.games.journal import MAGIC, Journal
from tests.tables import Signers

SIGNERS = Signers(2)
STEP = SIGNERS.next_step()
RECORDS = [Floor(0), Said(STEP.statements[0]), Steps((STEP,))]


def reopened(path, *more):
    with closing(Journal(path, SIGNERS.charter)) as journal:
        found = journal.records
        journal.append(list(more))
        return found


def killed(path, *more):
    """A launch that wrote these records, and did not live to close the journal."""
    journal = Journal(path, SIGNERS.charter)
    journal.append(list(more))
    journal._file.close()


@pytest.fixture
def path(tmp_path):
    assert reopened(tmp_path / "journal", *RECORDS) == []
    return tmp_path / "journal"


def test_a_torn_last_record_is_dropped_and_the_journal_goes_on(path):
    assert reopened(path) == RECORDS
    for missing in range(1, 400, 13):
        path.unlink()
        killed(path, *RECORDS)
        os.truncate(path, path.stat().st_size - missing)
        assert reopened(path, Floor(7)) == RECORDS[:2]
        assert reopened(path) == [*RECORDS[:2], Floor(7)]


@pytest.mark.parametrize(
    "spoil", [lambda data: data[:-900] + b"?" + data[-899:], lambda data: data + bytes(64)]
)
def test_a_damaged_journal_vouches_for_nothing_and_is_kept(path, spoil):
    damaged = spoil(path.read_bytes())
    path.write_bytes(damaged)
    assert reopened(path)[-1] == reopened(path)[-1] == Floor(None)
    assert path.with_suffix(".damaged").read_bytes() == damaged


@pytest.mark.parametrize(
    ("kept", "less", "found"),
    [(2, 0, RECORDS[:2]), (2, 1, [Floor(0), Floor(None)]), (1, 0, [Floor(0), Floor(None)])],
)
def test_a_cut_beyond_the_last_synced_record_is_noticed(tmp_path, kept, less, found):
    path, ends = tmp_path / "journal", [0]
    with closing(Journal(path, SIGNERS.charter)) as journal:
        for record in RECORDS:
            journal.append([record])
            ends.append(path.stat().st_size)
    os.truncate(path, ends[kept] - less)
    assert reopened(path) == found


def test_a_damaged_mark_vouches_for_nothing(path):
    data = bytearray(path.read_bytes())
    data[len(MAGIC) + 8] ^= 1
    path.write_bytes(data)
    assert reopened(path) == [*RECORDS, Floor(None)]


def test_a_newer_journal_is_left_alone(path):
    path.write_bytes(MAGIC + b"\4 and more")
    with pytest.raises(Problem, match="newer p2pludo"):
        reopened(path)
    assert path.read_bytes() == MAGIC + b"\4 and more"


def replace_folder(backup, folder):
    shutil.rmtree(folder)
    shutil.copytree(backup, folder)


def rename_into_place(backup, folder):
    """As rsync and sync programs do, which leave alone a file that has not changed."""
    (backup / "journal").replace(folder / "journal")


RESTORES = {
    "replace the folder": replace_folder,
    "copy over it": lambda backup, folder: shutil.copytree(backup, folder, dirs_exist_ok=True),
    "rename into place": rename_into_place,
    "the journal alone": lambda backup, folder: shutil.copy2(backup / "journal", folder),
}


@pytest.mark.parametrize("ending", ["closed", "killed"])
@pytest.mark.parametrize("taken", ["between launches", "during the last"])
@pytest.mark.parametrize("how", RESTORES)
def test_a_restored_journal_is_stale(tmp_path, how, taken, ending):
    folder, backup = tmp_path / "games", tmp_path / "backup"
    folder.mkdir()
    reopened(folder / "journal", Floor(0))
    if taken == "between launches":
        shutil.copytree(folder, backup)
    journal = Journal(folder / "journal", SIGNERS.charter)
    if taken == "during the last":
        shutil.copytree(folder, backup)
    journal.append(RECORDS[1:])
    (journal if ending == "closed" else journal._file).close()
    time.sleep(0.02)  # a file system's clock is coarse
    RESTORES[how](backup, folder)
    is_a_known_limit = (how, taken, ending) == ("the journal alone", "during the last", "killed")
    assert reopened(folder / "journal") == [Floor(0), *[Floor(None)] * (not is_a_known_limit)]


def test_a_copy_is_stale_and_a_folder_that_was_only_renamed_is_not(tmp_path):
    (tmp_path / "one").mkdir()
    killed(tmp_path / "one" / "journal", *RECORDS)
    shutil.copytree(tmp_path / "one", tmp_path / "copy")
    (tmp_path / "one").rename(tmp_path / "moved")
    assert reopened(tmp_path / "moved" / "journal") == RECORDS
    assert reopened(tmp_path / "copy" / "journal") == [*RECORDS, Floor(None)]
    assert len(list(tmp_path.glob("*/*.stamp"))) == 2


def test_a_game_at_one_keyboard_needs_no_stamp(tmp_path):
    charter = Signers(1, bot="easy").charter
    with closing(Journal(tmp_path / "journal", charter)) as journal:
        journal.append([Floor(0)])
    shutil.copy(tmp_path / "journal", tmp_path / "copy")
    with closing(Journal(tmp_path / "copy", charter)) as journal:
        assert journal.records == [Floor(0)] and not list(tmp_path.glob("*.stamp"))


def test_a_stamp_that_is_deleted_in_mid_game_is_made_again(path):
    journal = Journal(path, SIGNERS.charter)
    (stamp,) = path.parent.glob("*.stamp")
    stamp.unlink()
    journal.keep_in_place()
    journal._file.close()
    assert reopened(path) == RECORDS

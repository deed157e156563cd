import gzip
import io
from contextlib import closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from p2pludo.problem import Problem
from p2pludo.protocol.wire.claims import Pass
from p2pludo.protocol.wire.steps import Signed
from p2pludo.store.disk import BadPath
from p2pludo.store.games import logfile
from tests.damage import damaged
from tests.simulation import starts
from tests.simulation.shortcuts import shortcuts
from tests.tables import Signers, change, leaving, write_log


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    """A short finished log with every kind of record: rolls, a move, a change and the end."""
    signers = Signers(2, timer=15).play(until=lambda state: state.is_choice)
    signers.ledger.append(signers.next_step())
    signers.ledger.append(change(signers, [0], **leaving(signers, 1)))
    return write_log(
        tmp_path_factory.mktemp("logs") / "short.ludo", signers.play().ledger
    ).read_bytes()


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "any name").write_bytes(data)
        return logfile.read(tmp_path / "any name")

    return read


def is_finished(reading):
    return bool(reading.ledger and reading.ledger.finished)


@pytest.mark.slow
def test_with_any_one_byte_changed_it_is_no_finished_game(log, read):
    with shortcuts(starts.usual):
        assert is_finished(read(log))
        for index in range(len(log)):
            changed = log[:index] + bytes([log[index] ^ 1 << index % 8]) + log[index + 1 :]
            assert not is_finished(read(changed)), index


def test_cut_short_it_is_valid_as_far_as_it_goes(log, read):
    readings = [read(log[:length]) for length in range(1, len(log), 37)]
    lengths = [reading.ledger.state.length for reading in readings if reading.ledger]
    assert not any(map(is_finished, readings)) and lengths == sorted(lengths)
    assert set(lengths) == set(range(read(log).ledger.state.length + 1))
    assert all(not r.fault if r.ledger else "cut short" in str(r.fault) for r in readings)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda log: b"", "empty"),
        (lambda log: b"Dear Bob, here is the log.", "not a p2pludo log"),
        (lambda log: b"# p2pludo\n\nMensch", "not a p2pludo log"),
        (lambda log: log.replace(b"\r\n", b"\n"), "copied as text"),
        (lambda log: log.replace(b"\n", b"\r\n"), "copied as text"),
        (lambda log: log.decode(errors="replace").encode(), "copied as text"),
        (lambda log: log.decode("latin-1").encode("utf-16"), "copied as text"),
        (lambda log: b"p2pludo export\nGame 12", "an export"),
        (lambda log: "p2pludo export\nGame 12".encode("utf-16"), "an export"),
        (lambda log: b'{"export": "p2pludo"}', "an export"),
        (gzip.compress, "Unpack it"),
        (lambda log: log[:12] + b"\4" + log[13:], "format 4, from a newer p2pludo"),
        (lambda log: log[:12] + b"\1" + log[13:], "header has another version"),
        (lambda log: log[:13] + b"\xff" * 4, "limit of 64 KiB"),
        (lambda log: log[:13] + (9000).to_bytes(4) + b"\x91" * 9000, "size limits"),
        (lambda log: log + b"\n", "follows the final signatures"),
        (lambda log: log[:1000] + bytes([log[1000] ^ 1]) + log[1001:], "Step 1 is invalid: "),
    ],
)
def test_a_bad_file_names_its_cause(log, read, spoil, cause):
    reading = read(spoil(log))
    assert cause in str(reading.fault) and not is_finished(reading)


def test_a_huge_file_is_refused_unread(log, tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.write(log)
        file.truncate(logfile.MAX_BYTES + 1)
    ledger, fault = logfile.read(tmp_path / "huge")
    assert ledger is None and "limit of 64 MiB" in str(fault)


def test_standard_input_has_the_same_limit(log, monkeypatch):
    monkeypatch.setattr(logfile, "MAX_BYTES", len(log) // 2)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(log)))
    assert "limit of 64 MiB" in str(logfile.read(logfile.STANDARD_INPUT).fault)


def test_the_valid_beginning_of_an_invalid_log_does_not_pass_for_the_log(log, read):
    reading = read(log + b"more")
    with pytest.raises(Problem, match="follows the final signatures"):
        reading.valid()


def test_a_folder_or_a_missing_file_is_a_bad_path(tmp_path):
    with pytest.raises(BadPath, match="is a folder"):
        logfile.read(tmp_path)
    with pytest.raises(BadPath, match="Cannot read"):
        logfile.read(tmp_path / "missing")


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_any_file_gives_a_verdict(log, read, data):
    content = data.draw(damaged(log) | st.binary().map(lambda rest: log[:13] + rest))
    assert is_finished(read(content)) == (content == log)


def test_the_writer_takes_back_what_the_table_dropped(tmp_path):
    signers = Signers(2, timer=15).play(until=lambda state: state.is_choice)
    other = signers.ledger.branch(signers.state.length)
    other.append(Signed((signers.sign(signers.state.chooser, Pass()),)))
    with closing(logfile.LogWriter(tmp_path / "log")) as writer:
        writer.mirror(signers.play(until=lambda state: state.length > 20).ledger)
        writer.mirror(other)
    assert (tmp_path / "log").read_bytes() == write_log(tmp_path / "fresh", other).read_bytes()


def test_a_file_adds_nothing_only_if_it_is_the_start_of_what_is_known(tmp_path):
    signers, path = Signers(2).play(until=lambda state: state.length == 9), tmp_path / "a.ludo"
    whole = write_log(path, signers.ledger).read_bytes()

    def adds_nothing(data):
        path.write_bytes(data)
        return logfile.adds_nothing(path, signers.ledger)

    assert all(adds_nothing(whole[:length]) for length in (0, 5, len(whole) - 1, len(whole)))
    changed = whole[:-9] + bytes([whole[-9] ^ 1]) + whole[-8:]
    assert not any(map(adds_nothing, (whole + b"\0", changed, changed[:-3])))

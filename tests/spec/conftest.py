"""Fixtures that put one log before both verifiers."""

import json

import pytest

from p2pludo.cli.main import main
from tests.spec.encoding import InvalidLogError
from tests.spec.verifier import verify
from tests.tables import write_log


@pytest.fixture
def assert_agrees(capsys):
    """Checks that both verifiers find a log file valid, and tell the same of it.

    `result` saves the second verifier from reading a log that it has already followed. An export
    has all the fields of `verify --json` that are compared, and the dice and positions too.
    """

    def check(path, result=None):
        main(["export", "--format", "json", str(path)])
        output = capsys.readouterr()
        assert output.out, output.err
        export = json.loads(output.out)
        assert export["valid"], export["error"]
        events = [event for step in export["steps"] for event in step["events"]]
        export["dice"] = {e["number"]: e["die"] for e in events if e["event"] == "roll"}
        export["positions"] = len(export["steps"])
        ours = (result or verify(path.read_bytes()))._asdict()
        assert ours == {name: export[name] for name in ours}, path.name

    return check


@pytest.fixture
def assert_same_result(tmp_path, assert_agrees):
    """Checks that the program tells the same of a Lockstep's log file as the second verifier."""

    def check(lockstep):
        path = write_log(tmp_path / "lockstep.ludo", lockstep.signers.ledger)
        assert_agrees(path, lockstep.log.result())

    return check


@pytest.fixture
def programs_verdict(tmp_path, capsys):
    """What `verify --json` prints for a log's bytes."""

    def run(data):
        path = tmp_path / "verdict.ludo"
        path.write_bytes(data)
        main(["verify", "--json", str(path)])
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def judge(tmp_path, programs_verdict, assert_agrees):
    """`verify`, which also checks that the program comes to the same verdict."""

    def both_verify(data):
        try:
            result = verify(data)
        except InvalidLogError as error:
            assert not programs_verdict(data)["valid"], f"the program lets this pass: {error}"
            raise
        path = tmp_path / "handmade.ludo"
        path.write_bytes(data)
        assert_agrees(path, result)
        return result

    return both_verify


@pytest.fixture
def assert_refused(judge, programs_verdict):
    """Checks that both verifiers take a Writer's log, and refuse this record after it."""

    def check(writer, record, complaint):
        assert programs_verdict(writer.file())["valid"]
        with pytest.raises(InvalidLogError, match=complaint):
            judge(writer.file(record))

    return check


@pytest.fixture
def judge_ahead(judge):
    """Plays a Writer's game on through some draws before it is judged.

    A draw's number, dealers and commitments show only in the dice that it gives.
    """

    def check(writer):
        rolls = writer.table.rolls + 20
        writer.play_until(lambda w: w.game.over or w.is_stuck or w.table.rolls > rolls)
        return judge(writer.file())

    return check

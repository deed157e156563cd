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

    `result` saves the second verifier from reading a log that it has already followed.
    """

    def check(path, result=None):
        main(["export", "--format", "json", str(path)])
        export = json.loads(capsys.readouterr().out)
        events = [event for step in export["steps"] for event in step["events"]]
        export["dice"] = {e["number"]: e["die"] for e in events if e["event"] == "roll"}
        ours = (result or verify(path.read_bytes()))._asdict()
        assert export["valid"], export["error"]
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
def judge(tmp_path, capsys, assert_agrees):
    """`verify`, which also checks that the program comes to the same verdict."""

    def both_verify(data):
        path = tmp_path / "handmade.ludo"
        path.write_bytes(data)
        try:
            result = verify(data)
        except InvalidLogError:
            main(["verify", "--json", str(path)])
            assert not json.loads(capsys.readouterr().out)["valid"]
            raise
        assert_agrees(path)
        return result

    return both_verify

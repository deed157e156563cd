from itertools import islice
from types import SimpleNamespace

import pytest

from tests import soak


@pytest.fixture
def sweep(tmp_path, monkeypatch):
    """Runs a sweep of five cases as far as it is told. Gives the results, and the cases it ran."""
    monkeypatch.setenv("P2PLUDO_SOAK", str(tmp_path / "soak.db"))

    def run(part="squares", stop_after=None):
        ran = []

        def square(number):
            ran.append(number)
            return number**2

        found = soak.results(part, square, range(5), SimpleNamespace(imap=map))
        return list(islice(found, stop_after)), ran

    return run


def test_a_sweep_that_was_stopped_runs_only_the_rest_and_reports_it_all(sweep):
    sweep(stop_after=3)
    assert sweep() == ([0, 1, 4, 9, 16], [3, 4])
    assert sweep("another part")[1] == [0, 1, 2, 3, 4]


def test_no_result_counts_for_other_code(sweep, monkeypatch):
    sweep()
    monkeypatch.setattr(soak, "_fingerprint", lambda: "changed")
    assert sweep()[1] == [0, 1, 2, 3, 4]


def test_nothing_is_kept_unless_a_file_is_named(sweep, monkeypatch):
    monkeypatch.delenv("P2PLUDO_SOAK")
    assert sweep() == sweep()

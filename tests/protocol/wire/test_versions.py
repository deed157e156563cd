"""A later version of the protocol must leave the earlier ones as they are."""

from pathlib import Path

import pytest

from p2pludo import read_log

SAMPLES = Path(__file__).parents[2] / "samples"


@pytest.mark.parametrize(
    ("ticket", "version"),
    [
        (bytes(range(16)), 1),
        (b"\x03", 1),
        (b"p2pludo", 1),
        (b"p2pludo\x00", 1),
        (b"p2pludo\x02\xff", 2),
        (b"p2pludo\x03", 3),
        (b"p2pludo\xff", 3),
    ],
)
def test_two_peers_have_the_older_of_their_versions_in_common(ticket, version, monkeypatch):
    monkeypatch.setattr(versions, "NEWEST", 3)
    assert versions.shown_by(ticket) == version


def test_a_log_with_further_options_stays_valid(monkeypatch):
    monkeypatch.setattr(versions, "NEWEST", versions.NEWEST + 1)
    assert read_log(SAMPLES / "mobile-teams.ludo").rules.teams

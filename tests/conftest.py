import os

import pytest
import trio.testing
import trustme
from hypothesis import settings

from p2pludo.ui.text import characters, language
from tests import fence  # noqa: F401
from tests.net.wires import Wires
from tests.processes import Process
from tests.relays import RealRelay

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a data folder of its own, and speaks English."""
    folder = tmp_path / "home"
    monkeypatch.setenv("P2PLUDO_HOME", str(folder))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    for name in ("P2PLUDO_CODE", "LANGUAGE", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture(autouse=True)
def english_in_unicode():
    """Both belong to the whole process, so no test may leave them changed."""
    yield
    language.use("en")
    characters.keep_to_ascii(False)
    characters.keep_to_plain_signs(False)


@pytest.fixture
def wires(nursery, monkeypatch):
    """Whole peers on a network in memory. A test that takes it must take `autojump_clock` too."""
    assert isinstance(trio.lowlevel.current_clock(), trio.testing.MockClock)
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    return Wires(nursery)


@pytest.fixture
def spawn():
    """Starts real peers, and kills those that outlive the test."""
    started = []

    def start(*arguments, **options):
        started.append(Process(*arguments, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()


@pytest.fixture
def real_relay():
    """Starts real relays, and kills them after the test."""
    started = []

    def start(*arguments, **options):
        started.append(RealRelay(*arguments, **options))
        return started[-1]

    yield start
    for relay in started:
        relay.kill()


@pytest.fixture
def certificate(tmp_path, monkeypatch):
    """Issues certificates, as files. This test and its processes trust their authority alone."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))

    def issue(host, by=authority, **terms):
        path = tmp_path / f"{host}.pem"
        by.issue_cert(host, **terms).private_key_and_cert_chain_pem.write_to_path(path)
        return path

    return issue


@pytest.fixture(scope="session")
def chromium():
    from tests.browsers import start_chromium

    with start_chromium() as browser:
        yield browser

import pytest

from tests.phones.handsets import SERVE, Handset


@pytest.fixture
def laptop(spawn):
    """Starts a peer that serves phones. Its `url` is what the QR code holds."""

    def start(command, *arguments, name="Ann", **options):
        peer = spawn(command, *SERVE, "--name", name, *arguments, **options)
        peer.url = peer.expect("phones")["url"]
        return peer

    return start


@pytest.fixture
def handset():
    opened = []

    def open_one(*arguments, **options):
        opened.append(Handset(*arguments, **options))
        return opened[-1]

    yield open_one
    for each in opened:
        each.close()

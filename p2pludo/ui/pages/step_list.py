"""A log's steps as text."""

from collections.abc import Iterable, Iterator

from p2pludo.protocol.log.ledger import Entry
from p2pludo.ui.words import wording
from p2pludo.ui.words.listener import READER, Listener


def course(entries: Iterable[Entry], listener: Listener = READER) -> Iterator[str]:
    """A sentence for each event, behind the number of its step."""
    for entry in entries:
        for sentence in filter(None, (wording.sentence(event, listener) for event in entry.events)):
            yield f"{entry.state.length:>5}  {sentence}"

"""A log's steps as text."""

from collections.abc import Iterable, Iterator

from p2pludo.protocol.log.ledger import Entry
from p2pludo.ui.words import wording


def course(entries: Iterable[Entry]) -> Iterator[str]:
    """A sentence for each event, behind the number of its step."""
    for entry in entries:
        for sentence in filter(None, map(wording.sentence, entry.events)):
            yield f"{entry.state.length:>5}  {sentence}"

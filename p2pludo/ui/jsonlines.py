"""`--ui json`: one object per event and line, for scripts."""

import json

from p2pludo.protocol.events import Event
from p2pludo.ui import stdin
from p2pludo.ui.console import Console
from p2pludo.ui.json_records import JsonObject, record_of
from p2pludo.ui.parser import Query


def write(record: JsonObject) -> None:
    print(json.dumps(record), flush=True)


class JsonLines(Console):
    def show(self, event: Event) -> None:
        write(record_of(event, self.peer.log))

    def answer(self, query: Query, lines: list[str]) -> None:
        write({"event": query.value, "lines": lines})

    async def read(self) -> None:
        await stdin.feed(self.submit)

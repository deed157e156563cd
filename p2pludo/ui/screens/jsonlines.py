"""`--ui json`: one object per event and line, for scripts."""

from p2pludo.protocol.events import Event, Over, Started
from p2pludo.ui.input import stdin
from p2pludo.ui.input.parser import Query
from p2pludo.ui.json.events import record_of
from p2pludo.ui.screens import output
from p2pludo.ui.screens.screen import Screen


class JsonLines(Screen):
    def show(self, event: Event) -> None:
        names_log = isinstance(event, Started | Over)  # only these need the log's path
        output.write_json(record_of(event, self.session.look().log if names_log else None))

    def answer(self, query: Query, lines: list[str]) -> None:
        output.write_json({"event": query.value, "lines": lines})

    async def read(self) -> None:
        await stdin.feed(self.submit, self.is_done)

"""Answers `page`, `summary` and `analyze`. Each takes seconds, so a thread does it."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import trio

from p2pludo.analysis.luck import Analysis, analyze
from p2pludo.problem import Problem
from p2pludo.protocol.log.chronicle import Chronicle
from p2pludo.session.session import Snapshot
from p2pludo.ui.input.parser import Query
from p2pludo.ui.reports import luck, story
from p2pludo.ui.text.characters import draws_in_ascii


class Sharing:
    def __init__(
        self, answer: Callable[[Query, list[str]], None], fail: Callable[[Problem], None]
    ) -> None:
        # A screen may not touch the disk, so `cli` sets this function.
        self.save_page: Callable[[Chronicle, Analysis], Path] | None = None
        self._answer = answer
        self._fail = fail
        requests = trio.open_memory_channel[tuple[Query, Chronicle]](len(Query))
        self._requests_in, self._requests_out = requests

    def ask(self, query: Query, now: Snapshot) -> None:
        if not (now.ledger and now.ledger.finished):
            if query == Query.ANALYZE:
                raise Problem("A game is analysed once it is over. For this move, type hint.")
            raise Problem("You can show a game to others once it is over.")
        with suppress(trio.WouldBlock):  # this request only repeats one that is waiting
            self._requests_in.send_nowait((query, now.ledger))

    @asynccontextmanager
    async def at_work(self) -> AsyncIterator[None]:
        """Serve requests in the background. On leaving, finish those that are still waiting."""
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._work)
            with self._requests_in:
                yield

    async def _work(self) -> None:
        async for query, ledger in self._requests_out:
            try:
                lines = await trio.to_thread.run_sync(
                    self._lines, query, ledger, abandon_on_cancel=True
                )
            except Problem as problem:
                self._fail(problem)
            else:
                self._answer(query, lines)

    def _lines(self, query: Query, ledger: Chronicle) -> list[str]:
        analysis = analyze(ledger.course(), ledger.state.game)
        if query == Query.SUMMARY:
            return story.summary(ledger, analysis)
        if query == Query.ANALYZE:
            rows = luck.ROWS - 2  # the status line and the toolbar take the other two
            return luck.report(analysis, ledger, draws_in_ascii(), rows)
        assert self.save_page
        return [story.page_is_in(self.save_page(ledger, analysis))]

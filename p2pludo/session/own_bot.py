"""Lets a person's own bot make their choices at a table."""

import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import trio

from p2pludo.protocol.commands import Pick
from p2pludo.protocol.events import Choice, Event
from p2pludo.rules.course import Chooser
from p2pludo.session.session import Session


@asynccontextmanager
async def playing(session: Session, choose: Chooser) -> AsyncIterator[None]:
    """While this block runs, `choose` answers each `Choice`. What it raises ends the block.

    `choose` runs in a thread, so the links stay up, and a slow bot times out as a person does.
    """
    ask, asked = trio.open_memory_channel[Choice](math.inf)

    def hear(event: Event) -> None:
        if isinstance(event, Choice):
            ask.send_nowait(event)

    session.subscribe(hear)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(_answer, asked, choose, session)
        yield
        nursery.cancel_scope.cancel()


async def _answer(
    asked: trio.MemoryReceiveChannel[Choice], choose: Chooser, session: Session
) -> None:
    async for choice in asked:
        moves = choice.game.moves
        move = moves[0]
        if len(moves) > 1 and session.look().choice == choice:
            move = await trio.to_thread.run_sync(choose, choice.game, abandon_on_cancel=True)
        if session.look().choice == choice:  # or else its time has run out
            session.command(Pick(moves.index(move) + 1, choice.number))

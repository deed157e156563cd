"""Runs trio as a guest on asyncio's loop, since prompt-toolkit needs asyncio and the rest trio.

Both share one thread, so either may read the other's data. No other module imports asyncio.
"""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar

import trio

T = TypeVar("T")


def run(main: Callable[[], Awaitable[T]]) -> T:
    """As `trio.run`, for a program that uses `wait_for`."""

    async def host() -> Any:
        loop = asyncio.get_running_loop()
        finished = loop.create_future()
        trio.lowlevel.start_guest_run(
            main,
            run_sync_soon_threadsafe=loop.call_soon_threadsafe,
            done_callback=finished.set_result,
            host_uses_signal_set_wakeup_fd=True,
            restrict_keyboard_interrupt_to_checkpoints=True,
        )
        outcome = await finished
        leftovers = asyncio.all_tasks() - {asyncio.current_task()}  # such as a last redraw
        for task in leftovers:
            task.cancel()
        await asyncio.gather(*leftovers, return_exceptions=True)
        return outcome

    loop = asyncio.new_event_loop()  # not asyncio.run, which would take Ctrl-C away from trio
    try:
        result: T = loop.run_until_complete(host()).unwrap()
    finally:
        loop.close()
    return result


async def wait_for(coroutine: Coroutine[Any, Any, T]) -> T:
    """Run an asyncio coroutine from trio. On cancellation, wait for the coroutine to clean up."""
    finished = trio.Event()

    async def guarded() -> T | KeyboardInterrupt:
        try:
            return await coroutine
        except KeyboardInterrupt as interrupt:  # raised in a task, it would stop asyncio's loop
            return interrupt

    def fail(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        """Stop on an error in a key's handler or a redraw, which asyncio would only print."""
        if isinstance(error := context.get("exception"), Exception):
            faults.append(error)
            task.cancel()

    faults: list[Exception] = []
    loop = asyncio.get_running_loop()
    loop.set_exception_handler(fail)
    task = loop.create_task(guarded())
    task.add_done_callback(lambda task: finished.set())
    try:
        await finished.wait()
    finally:
        task.cancel()
        with trio.CancelScope(shield=True):
            await finished.wait()
    if faults:
        raise faults[0]
    if isinstance(result := task.result(), KeyboardInterrupt):
        raise result
    return result

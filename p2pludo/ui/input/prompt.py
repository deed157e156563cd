"""What the full screen's prompt and the plain one share: keys, pasting, completion and copying."""

import os
import signal
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from prompt_toolkit.application import Application, get_app, run_in_terminal
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.output import Output

from p2pludo.protocol.views import View, choice_in
from p2pludo.ui.input import offers, parser
from p2pludo.ui.input.typed import LONGEST
from p2pludo.ui.text import terms
from p2pludo.ui.text.characters import harmless, printable

NO_CHOICE = 0  # rolls count from 1

_BURST = 50  # more keys than this in the queue must be a paste


def quick_pasting() -> KeyBindings:
    """Key bindings that insert a paste in bulk, up to the line limit, if it comes key by key."""
    keys = KeyBindings()

    @keys.add("<any>", filter=Condition(lambda: len(get_app().key_processor.input_queue) > _BURST))
    def paste(event: KeyPressEvent) -> None:
        waiting, buffer = event.key_processor.input_queue, event.current_buffer
        text = "" if isinstance(event.key_sequence[0].key, Keys) else event.data
        while waiting and not isinstance(waiting[0].key, Keys):
            text += waiting.popleft().data
        buffer.insert_text(text[: max(LONGEST + 1 - len(buffer.text), 0)])

    return keys


@contextmanager
def raw_keyboard(app: Application[Any]) -> Iterator[None]:
    """Keep the terminal in raw mode throughout, except while the program is suspended.

    prompt-toolkit returns to line mode between two prompts and whenever it prints above one. A
    Ctrl-D or a Backspace that is pressed just then would be swallowed by the terminal.
    """
    keyboard, line_mode = app.input, app.input.cooked_mode

    def suspend(suspend_group: bool = True) -> None:
        def stop() -> None:
            with line_mode():
                os.kill(0, signal.SIGTSTP)

        run_in_terminal(stop)

    vars(app)["suspend_to_background"] = suspend
    vars(keyboard)["cooked_mode"] = nullcontext
    try:
        with keyboard.raw_mode():
            yield
    finally:
        del vars(keyboard)["cooked_mode"]


class Completions(Completer):
    def __init__(self, view: Callable[[], View | None]) -> None:
        self._view = view

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        before, _space, begun = document.text_before_cursor.rpartition(" ")
        typed, view = before.split(), self._view()
        usage = {} if typed else parser.usage()
        for word in offers.arguments(view, typed) if typed else self._words(begun, event):
            if word.casefold().startswith(begun.casefold()) and word != begun:
                _form, meaning = usage.get(parser.command_word(word), ("", ""))
                yield Completion(harmless(word), -len(begun), printable(word), printable(meaning))

    def _words(self, begun: str, event: CompleteEvent) -> list[str]:
        """The commands to offer: in the person's language, or in English if none of those matches.

        On an empty line there are none, unless the person asks for completion.
        """
        english = offers.words(self._view()) if begun or event.completion_requested else []
        names = terms.commands()
        own = [names[word] for word in english]
        return own if any(word.startswith(begun.casefold()) for word in own) else english


class ChoiceStamp:
    """Notes which choice was open when a line was begun, so that it cannot answer a later one."""

    def __init__(self, buffer: Buffer, view: Callable[[], View | None]) -> None:
        self.roll: int | None = None
        self._view = view
        buffer.on_text_changed += self._note

    def take(self) -> int | None:
        """Return and forget the number of the roll at which the entered line was begun."""
        roll, self.roll = self.roll, None
        return roll

    def _note(self, buffer: Buffer) -> None:
        if not buffer.text:
            self.roll = None
        elif self.roll is None:
            view = self._view()
            choice = choice_in(view)
            self.roll = choice.number if choice else NO_CHOICE


def copy_to_clipboard(output: Output, text: str) -> None:
    """Ask the terminal to copy a text, with the escape sequence OSC 52, which works over ssh too.

    A terminal that does not allow it says nothing, so success is never known.
    """
    output.write_raw(f"\x1b]52;c;{b64encode(text.encode()).decode()}\x1b\\")
    output.flush()

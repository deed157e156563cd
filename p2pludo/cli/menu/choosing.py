"""Numbered lists, and the line that picks from one. The menus are made of these.

Each function raises `EOFError` if the person leaves.
"""

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from p2pludo.problem import Problem
from p2pludo.ui.input import parser, stdin
from p2pludo.ui.input.typed import cleaned
from p2pludo.ui.screens import output
from p2pludo.ui.text.language import _, explain

T = TypeVar("T")


class MenuItem(NamedTuple, Generic[T]):
    label: str
    value: T
    word: str = ""  # the person may type this, its first letter or the label for the number


def pick(items: Sequence[MenuItem[T]], question: str, usual: T, first: int = 1) -> T:
    """Ask until the person picks an item. Enter alone stands for `usual`."""
    numbered = dict(enumerate(items, first))
    last = max(numbered)
    output.write(["", *(f"  {n:>{len(str(last))}}  {i.label}" for n, i in numbered.items()), ""])
    while typed := answer(question):
        word = parser.command_word(typed)
        for number, item in numbered.items():
            spellings = str(number), item.word[:1], item.label.lower()
            if typed.lower() in spellings or word == item.word:
                return item.value
        if word == "quit":
            raise EOFError
        mistake = Problem(
            "There is no choice {typed!r}. Choose {first} to {last}.",
            typed=typed,
            first=first,
            last=last,
        )
        output.write([explain(mistake)])
    return usual


def pick_value(items: Sequence[MenuItem[T]], present: T) -> T:
    numbers = [n for n, item in enumerate(items, 1) if item.value == present]
    question = (
        _("Type a number, or Enter for {n}:", n=numbers[0])
        if numbers
        else _("Type a number, or Enter to go back:")
    )
    return pick(items, question, present)


def answer(question: str, is_pasted: bool = False) -> str:
    read = stdin.read_pasted if is_pasted else stdin.read_line
    while True:
        output.ask(question)
        if (line := read()) is None:
            raise EOFError
        try:
            return cleaned(line).strip()
        except Problem as problem:
            output.write([explain(problem)])

"""`Problem`, the one kind of error that is meant for people to read, and helpers to word one."""

from collections.abc import Iterable, Sequence


class Problem(ValueError):
    """Something that cannot be done, with the cause in words.

    The sentence and its values stay apart, so that a screen can translate the sentence.
    """

    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template.format(**values) if values else template)
        self.template = template
        self.values = values


class GameWords(str):
    """A value of a problem: words of the game, such as colours, with commas between them.

    A screen translates these too, unlike a name or anything else that a person typed.
    """


def together(problems: Sequence[Problem]) -> Problem:
    """Join one or more problems into a single one that says all their sentences."""
    first, *rest = problems
    return Problem("{first} {second}", first=first, second=together(rest)) if rest else first


def nearest(word: str, known: Iterable[str], likeness: float = 0.7) -> str | None:
    """The known word that `word` is most likely a typo of."""
    from difflib import get_close_matches  # even `--help` imports this module

    return next(iter(get_close_matches(word, list(known), n=1, cutoff=likeness)), None)

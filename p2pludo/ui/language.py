"""Text for people, in their language."""

from p2pludo.rules import Problem


def _(template: str, /, **values: object) -> str:
    """Translate a sentence, then fill in its values."""
    return template.format(**values) if values else template


def explain(problem: Problem) -> str:
    """A problem in words, with any problem that it gives as its cause."""
    values = problem.values.items()
    return _(
        problem.template, **{k: explain(v) if isinstance(v, Problem) else v for k, v in values}
    )

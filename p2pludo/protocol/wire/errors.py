"""What can be wrong with the bytes and words of another peer, or of a log."""

from p2pludo.problem import Problem


class Malformed(Problem):
    """Bytes that are not the one encoding of anything in the protocol."""


class Illegal(Problem):
    """A well-formed charter, statement or step that breaks the protocol or the rules."""


class TooNew(Malformed):
    """A version or an option that a later release has added. Its text is advice for a person."""

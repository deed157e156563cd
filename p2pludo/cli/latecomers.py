"""Whoever gets no seat is given the whole line with which they can watch."""

from collections.abc import Iterator
from contextlib import contextmanager

from p2pludo.net.access import TableAccess
from p2pludo.net.address import Address, parse_relay
from p2pludo.net.invitation.word_invitation import WordInvitation
from p2pludo.net.relays.defaults import to_be_named
from p2pludo.problem import Problem
from p2pludo.protocol.lobby.lobby import REJECTIONS
from p2pludo.protocol.node import REFUSALS
from p2pludo.ui.text import invite


@contextmanager
def advised(way: object, access: TableAccess | None) -> Iterator[None]:
    """`way` is how the table is reached."""
    try:
        yield
    except (Problem, ExceptionGroup) as error:
        line = access and _watch_line(way, access)
        if line and _holds(error, REFUSALS["running"]):
            raise Problem(
                "That game is already running. You can look on, and take a seat in the next, "
                "with: {line}",
                line=line,
            ) from None
        if line and _holds(error, REJECTIONS["full"]):
            raise Problem(
                "The table is full. Ask the host for a seat, or look on with: {line}", line=line
            ) from None
        raise


def _holds(error: Exception, problem: Problem) -> bool:
    return ExceptionGroup("", [error]).subgroup(lambda one: one is problem) is not None


def _watch_line(way: object, access: TableAccess) -> str | None:
    if isinstance(way, Address):
        return invite.join_line(way, access.code, "watch")
    if access.table_door is None:
        return None
    relays = tuple(map(parse_relay, access.relays))
    words = WordInvitation(access.table_door, access.code)
    return invite.words_line(words, to_be_named(relays), "watch")

"""Asks a guest for the table and its code, and finds out which reading of a code is right.

A *reading* is one guess at what a typed code means: the text as it is, or with slips mended.
"""

import sys
from collections.abc import Callable, Sequence
from typing import TypeVar

import trio

from p2pludo.cli.errors import first_of
from p2pludo.cli.options import GameOptions
from p2pludo.net.address import Address
from p2pludo.net.direct import dialling
from p2pludo.net.direct.sockets import may_be_denied
from p2pludo.net.invitation import codes, join_line
from p2pludo.net.link import handshake
from p2pludo.net.link.handshake import WrongCode
from p2pludo.problem import Problem
from p2pludo.store import keys
from p2pludo.ui.input import parser, stdin
from p2pludo.ui.input.typed import cleaned
from p2pludo.ui.json import events
from p2pludo.ui.screens import output
from p2pludo.ui.text import invite
from p2pludo.ui.text.characters import printable
from p2pludo.ui.text.language import _, explain

Code = TypeVar("Code", bound=str | None)


def table_nearby(options: GameOptions) -> Address | None:
    """List the tables announced on this network, and return the one that is picked, or None."""
    from p2pludo.net.direct import mdns  # zeroconf is slow to import, and seldom needed

    tables = mdns.search(options.network.bind)
    if not tables:
        silence = Problem(
            "No table is announced on this network. "
            "Ask the host to use --announce, or for the line that p2pludo printed."
        )
        raise may_be_denied(silence)
    if options.display.is_json:
        output.write_json(events.nearby_record(tables))
    else:
        output.write(invite.nearby_lines(tables))
    if options.autoplay:
        raise Problem("With --autoplay nobody can pick a table. Give its address.")
    while (answer := _ask(_("The table's number: "))) is not None:
        if parser.command_word(answer.strip()) == "quit":
            break
        try:
            return invite.pick_nearby(tables, answer).address
        except Problem as problem:
            output.write_aside(explain(problem))
    return None


def code_at(address: Address, options: GameOptions) -> str | None:
    """Ask for the code, if the table has one."""
    return ask_code(options) if trio.run(_has_code, address) else None


def ask_code(options: GameOptions) -> str:
    if options.autoplay or not (code := _ask(_("The table's code: "))):
        raise Problem("That table has a code. Ask the host, and give it with --code.")
    return code


def code_meant(given: str, saved: str | None, addresses: Sequence[Address]) -> str:
    """Pick the one reading of the `given` code with which `resume` will play.

    A reading that matches the `saved` code wins. Otherwise each is tried at the first address, if
    there is one, and `WrongCode` is raised if the table there refuses them all.
    """
    readings = join_line.readings(given)
    if saved and codes.password(saved) in map(codes.password, readings):
        return saved
    if not addresses:
        return given
    try:
        return first_accepted(readings, lambda code: trio.run(_try_code, addresses[0], code))
    except WrongCode:
        raise
    except Problem:  # nobody is there yet
        return given


def first_accepted(readings: Sequence[Code], attempt: Callable[[Code], object]) -> Code:
    """The first reading for which `attempt` raises no `WrongCode`. Else the last is raised."""
    for reading in readings:
        try:
            attempt(reading)
        except* WrongCode as group:
            refusal = first_of(group)
        else:
            return reading
    raise refusal


def _ask(question: str) -> str | None:
    print(printable(question), end="", file=sys.stderr, flush=True)
    if (answer := stdin.read_pasted()) is None:
        print(file=sys.stderr)
    return answer and cleaned(answer)


async def _has_code(address: Address) -> bool:
    async with dialling.calling(address) as stream, stream:
        return await handshake.asks_for_code(stream)


async def _try_code(address: Address, code: str) -> None:
    async with dialling.calling(address) as stream, stream:
        await handshake.dial(stream, keys.temporary_identity(), code)

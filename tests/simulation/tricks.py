"""Every forger and staller, one at a time, at a table where nothing else goes wrong.

    python -m tests.simulation.tricks [PART_OF_A_NAME [PLAYERS]]

With one trick and one table, it prints the transcript.
"""

import multiprocessing
import sys
from itertools import product

from p2pludo.protocol import commands, events
from p2pludo.protocol.wire import claims
from tests import soak
from tests.simulation import cheats, forgers, stallers
from tests.simulation.calm import Calm
from tests.simulation.scenes import table
from tests.simulation.shortcuts import cheap_signatures, shortcuts

ALL = (*forgers.ALL, *stallers.ALL)
_OF_A_CHANGE = (claims.Handover, claims.Proposal, claims.Endorsement)


def try_out(trick, players):
    """The cheat is the second player, so it is no host, and proposes the first change."""
    with shortcuts(), cheap_signatures():
        kind = getattr(trick, "kind", None)
        timer = 15 if kind is claims.Pass or trick is cheats.forged_passes else 0
        world = table(players, timer=timer, bots=["normal"], pace=0.3)
        cheat = world.peers[1]
        world.run(1)
        trick(world, cheat)
        absent = _give_cause(world, cheat, kind)
        calm = Calm(world, [cheat]).finish()
    for peer in calm.staying:
        harmed = {event.player for event in peer.saw(events.Away | events.Removed)}
        innocent = {other.name for other in calm.staying if other is not absent}
        assert not harmed & innocent, f"{world.report()}\n{harmed & innocent} paid for the cheat"
    return calm


def _give_cause(world, cheat, kind):
    """Give the cheat cause for a statement of this kind. Returns who is absent for that."""
    if kind in _OF_A_CHANGE:
        absent = world.peers[-1] if len(world.peers) > 2 else world.peers[0]
        absent.crash()
        if len(world.peers) == 2:  # one of two is never set away, but may need a new epoch
            absent.lose_journal()
        world.after(15, absent.start)
        return absent
    if kind is claims.Pass:
        cheat.thinks = lambda: None
    elif kind in (claims.Resignation, claims.Leave):
        cheat.do(commands.Resign())
        if kind is claims.Leave:
            cheat.call(lambda node, now: cheat.signer.leave())
    elif kind is claims.Proof:
        honest = cheat.table.ledger.entries[1].statements[-1]
        cheat.call(lambda node, now: cheat.signer.sign(claims.Proof((honest,))))
    elif kind is claims.Chat:
        cheat.do(commands.Say("hello"))
    return None


def complaint(case):
    try:
        try_out(*case)
    except Exception as error:  # noqa: BLE001  (whatever the code raises is a finding)
        return f"{case[0]} {case[1]}: {str(error).splitlines()[-1]}"
    return None


def complaints(cases):
    part = " ".join(f"{trick} {players}" for trick, players in cases)
    with multiprocessing.get_context("spawn").Pool() as pool:
        yield from filter(None, soak.results(part, complaint, cases, pool))


def main(name="", players=None):
    tricks = [t for t in ALL if name == str(t)] or [t for t in ALL if name in str(t)]
    cases = list(product(tricks, [int(players)] if players else [2, 3, 4]))
    if len(cases) == 1:
        print(try_out(*cases[0]).world.report())
        return 0
    failed = sum(not print(line, flush=True) for line in complaints(cases))
    print(f"{len(cases) - failed} cases held, {failed} did not")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

"""Processor time and memory of real peers on loopback."""

import time
from collections.abc import Iterator

from benchmarks.measuring import bare_costs, processes, table
from benchmarks.report import Figure, at_most, ratio, under
from p2pludo import read_log
from tests.processes import FAST, LOCAL, Process

ROUNDS = 3
BY_HAND = ("--code", "bench", *LOCAL, "--pace", "0")


def play(players: int) -> list[tuple[dict, dict]]:
    """Each peer's `started` and `over`."""
    with table(players) as peers:
        return [(peer.expect("started"), peer.expect("over")) for peer in peers]


def processor_time() -> tuple[float, float]:
    """Of a four-peer game, and of its signatures alone."""
    ends = play(4)
    signing, checking, syncing = bare_costs()
    # Each statement is signed by its author, and checked by the three others. A deal in the log
    # stands for a confirmation and a reveal too, and all but the reveal are synced.
    ledger = read_log(ends[0][1]["log"]).ledger
    synced = ledger.signatures() + 4 * ledger.state.draws
    bare = (synced + 4 * ledger.state.draws) * (signing + 3 * checking) + synced * syncing
    return sum(over["cpu"] - started["cpu"] for started, over in ends), bare


def take_first_moves(peer: Process) -> None:
    """The person at this peer always takes the first move."""

    def react(event: dict) -> None:
        if event["event"] == "choose":
            peer.type("1")
        elif event["event"] == "lobby":
            people = [player for player in event["players"] if not player["bot"]]
            if not any(player["ready"] for player in people):
                peer.type("ready")

    peer.react = react


def catching_up() -> float:
    """A player who was away for a whole game comes back for its end."""
    with processes() as start:
        host = start("host", "--seats", 3, "--timer", "off", *BY_HAND)
        address = host.expect("listening")["address"]
        friend = start("join", address, "--name", "friend", *BY_HAND)
        absent = start("join", address, "--name", "absent", *BY_HAND)
        for peer in host, friend, absent:
            take_first_moves(peer)
        absent.expect("lobby", where=lambda lobby: len(lobby["players"]) == 3)
        absent.type("ready")
        absent.expect("started")
        absent.type("quit")
        host.expect("over")
        absent.wait()
        launched = time.monotonic()
        back = start("resume", "--name", "absent", *FAST)
        back.expect("over")
        taken = time.monotonic() - launched
        back.wait()
    return taken


def figures() -> Iterator[Figure]:
    pairs = [processor_time() for _ in range(ROUNDS)]
    against = "its signing, checking and syncing"
    yield ratio("Processor time of a four-peer game", against, pairs, "s", at_most(3))
    yield Figure("Catching up on a whole game", [catching_up()], "s")
    peaks = [over["peak"] for _, over in play(6)]
    yield Figure("Peak memory of each peer in a six-peer game", peaks, "MB", under(80))

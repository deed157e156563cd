"""Processor time and memory of real peers on loopback."""

import time

from benchmarks.measuring import MEASURED, bare_costs, compare, seconds, table
from tests.processes import FAST, LOCAL, Process, run, verify

REMATCHES = 10


def play(players: int) -> list[tuple[dict, dict]]:
    """Each peer's `started` and `over`."""
    with table(players) as peers:
        return [(peer.expect("started"), peer.expect("over")) for peer in peers]


def three_peers() -> None:
    start = time.monotonic()
    peak = max(over["peak"] for _, over in play(3))
    taken = time.monotonic() - start
    print(
        f"Three peers, from launch to the end: {taken:.1f} s (at most 10), {peak:.0f} MB (under 80)"
    )


def processor_time() -> None:
    ends = play(4)
    signing, checking, syncing = bare_costs()
    # Each statement is signed and synced by its author, and checked by the three others.
    bare = verify(ends[0][1]["log"])["signatures"] * (signing + syncing + 3 * checking)
    against = "its signing, checking and syncing"
    game = sum(over["cpu"] - started["cpu"] for started, over in ends)
    compare("Processor time of a four-peer game", game, bare, against, "s", "at most 2.5")
    compare(
        "  with start-up and the lobby",
        sum(over["cpu"] for _, over in ends),
        bare,
        against,
        "s",
        "no target",
    )


def rematches() -> list[float]:
    """One peer's memory after each game. Its person always takes the first move."""
    usual = ("--code", "bench", *LOCAL, "--pace", "0")
    host = Process("host", "--seats", 6, "--bots", 4, "--level", "easy", *usual, program=MEASURED)
    peers = [host, Process("join", host.expect("listening")["address"], *usual)]
    try:
        for peer in peers:
            peer.react = lambda event, peer=peer: _play_on(peer, event)
        host.expect("lobby", where=lambda lobby: len(lobby["players"]) == 6)
        host.type("ready")
        return [host.expect("over")["memory"] for _ in range(1 + REMATCHES)]
    finally:
        for peer in peers:
            peer.kill()


def _play_on(peer: Process, event: dict) -> None:
    answer = {"choose": "1", "over": "rematch"}.get(event["event"])
    if event["event"] == "lobby" and not any(
        player["ready"] for player in event["players"] if not player["bot"]
    ):
        answer = "ready"
    if answer:
        peer.type(answer)


def catching_up() -> None:
    """A player who was away for a whole game comes back for its end."""
    usual = ("--code", "bench", *LOCAL, "--pace", "0")
    host = Process("host", "--seats", 3, "--timer", "off", *usual)
    address = host.expect("listening")["address"]
    friend, absent = (
        Process("join", address, "--name", name, *usual) for name in ("friend", "absent")
    )
    for peer in (host, friend, absent):
        peer.react = lambda event, peer=peer: event["event"] != "over" and _play_on(peer, event)
    try:
        absent.expect("lobby", where=lambda lobby: len(lobby["players"]) == 3)
        absent.type("ready")
        absent.expect("started")
        absent.type("quit")
        log = host.expect("over")["log"]
        absent.wait()
        start = time.monotonic()
        back = Process("resume", "--name", "absent", *FAST)
        back.expect("over")
        taken = time.monotonic() - start
        back.wait()
    finally:
        host.kill()
        friend.kill()
    verifying = seconds(lambda: run("verify", log), 3, time.monotonic)
    compare(
        "Catching up on a whole game, from launch", taken, verifying, "verify", "s", "at most 2"
    )


def main() -> None:
    three_peers()
    processor_time()
    peak = max(over["peak"] for _, over in play(6))
    print(f"Peak memory in a six-peer game: {peak:.0f} MB (under 80)")
    after = ", ".join(f"{memory:.0f}" for memory in rematches())
    print(f"Memory after a six-seat game and each of {REMATCHES} rematches: {after} MB (no growth)")
    catching_up()

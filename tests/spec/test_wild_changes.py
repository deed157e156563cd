"""Both verifiers give one verdict on changes that are put together at random, valid or not.

The other tests break one check at a time. These find where two checks meet.
"""

import copy
import random

import msgpack
import pytest

from p2pludo.store.games import logfile
from tests.spec.any_rules import any_options, any_seat_count, seeds
from tests.spec.encoding import InvalidLogError
from tests.spec.handmade import BY_KEY, ELSEWHERE, LATECOMERS, PLAYERS, Writer, is_dealt, proof
from tests.spec.lockstep import compare

ATTEMPTS = 25


def some(rng, items, chance):
    return [item for item in items if rng.random() < chance]


def any_place(writer, rng):
    """Mostly a head of the log and its epoch."""
    head = rng.choice([*list(writer.log.history)[-3:], writer.log.head])
    epoch = writer.log.history[head].epoch + (rng.random() < 0.05)
    return {"head": ELSEWHERE if rng.random() < 0.05 else head, "epoch": epoch}


def any_handover(writer, rng):
    head = any_place(writer, rng)["head"]
    there = writer.log.history.get(head, writer.log.now)
    dealing = some(rng, writer.members, rng.choice([0, 0, 0.5])) if writer.draw else []
    return {
        "head": head,
        "log_epoch": there.epoch,
        "log_length": there.length,
        "deals": list(map(writer.deal, dealing)),
        "forgot": rng.random() < 0.15,
    }


def any_proof(writer, rng, player):
    def any_statement():
        claim = rng.choice([["pass"], ["confirmation", writer.log.length], ["move", 0, 1]])
        return writer.say(player, *claim, **any_place(writer, rng))

    return proof(*(any_statement() for _ in range(rng.choice([1, 1, 2]))))


def any_motion(writer, rng):
    if writer.log.choices and rng.random() < 0.6:
        choice = rng.choice(writer.log.choices[-3:])
        return writer.take_back(BY_KEY[choice.author], choice.head)
    player = rng.choice([*LATECOMERS, *map(BY_KEY.get, writer.log.charter.players)])
    bots = [colour for colour, key in writer.table.owners.items() if not key]
    colour = rng.choice(bots if bots and rng.random() < 0.9 else range(6))
    name = rng.choice([player.name, f"{player.name} {colour}", f"{player.name} {colour}"])
    return writer.sit(player, colour, name, **any_place(writer, rng))


def any_change_with_a_motion(writer, rng):
    present = some(rng, writer.members, 0.97) or writer.members
    handing = {player: any_handover(writer, rng) for player in some(rng, present, 0.3)}
    handing |= {player: {"agreed": []} for player in some(rng, present, 0.03)}
    unwitnessed = rng.random() < 0.03
    return writer.carrying(any_motion(writer, rng), present, handing, unwitnessed=unwitnessed)


def any_change(writer, rng):
    present = some(rng, writer.members, 0.8) or writer.members
    exits = some(rng, [player for player in writer.members if player not in present], 0.3)
    seats = [(BY_KEY[key], colour) for _, colour, key in writer.log.charter.seats if key]
    return writer.change(
        present,
        handing={player: any_handover(writer, rng) for player in present},
        exits=rng.sample(exits, len(exits)),
        to_bot=rng.random() < 0.6,
        leaves=[writer.leave(p, **any_place(writer, rng)) for p in some(rng, exits, 0.5)],
        proofs=[any_proof(writer, rng, player) for player in some(rng, exits, 0.3)],
        resignations=[writer.resignation(*s, rng.random() < 0.5) for s in some(rng, seats, 0.03)],
        unwitnessed=rng.random() < 0.05,
    )


def is_valid(writer, change):
    try:
        copy.deepcopy(writer.log).add(msgpack.packb(change))
    except InvalidLogError:
        return False
    return True


@pytest.mark.parametrize("seed", seeds(quick=1, slow=12))
def test_agrees_on_wild_changes(seed, programs_verdict, judge):
    rng = random.Random(seed)
    options = any_options(rng)
    writer = Writer(PLAYERS[: any_seat_count(rng, options)], options, timer=rng.choice([0, 15]))
    for _ in range(ATTEMPTS):
        change = any_change(writer, rng)
        if is_valid(writer, change):
            writer.add(change)
        else:
            assert not programs_verdict(writer.file(change))["valid"]
        while rng.random() < 0.5 and not writer.is_stuck:
            writer.add(writer.next_step(rng.choice))
    judge(writer.file(*[writer.end()] if writer.game.over else []))


@pytest.mark.parametrize("seed", seeds(quick=2, slow=12))
def test_agrees_on_wild_changes_with_motions(seed, tmp_path, programs_verdict, judge):
    rng, path = random.Random(f"motions {seed}"), tmp_path / "wild.ludo"
    options = any_options(rng)
    seats = PLAYERS[: any_seat_count(rng, options)]
    for colour in rng.sample(range(len(seats)), len(seats) // 2):
        seats[colour] = f"Bot {colour}"
    writer = Writer(seats, options, timer=rng.choice([0, 15]), auto_move=rng.random() < 0.3)
    for _ in range(ATTEMPTS):
        change = rng.choice([any_change, any_change_with_a_motion])(writer, rng)
        if is_valid(writer, change):
            path.write_bytes(writer.add(change).file())
            compare(writer.log, logfile.read(path).valid().state)
        else:
            assert not programs_verdict(writer.file(change))["valid"]
        while rng.random() < (0.9 if is_dealt(writer) else 0.55) and not writer.is_stuck:
            writer.add(writer.next_step(rng.choice))
    judge(writer.file(*[writer.end()] if writer.game.over else []))

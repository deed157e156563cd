"""Logs in which players keep dropping out, at every kind of moment. No node makes them, so a few
games hold more rare cases than many storms do."""

import random

from p2pludo.protocol.legacy.claims import Exit, Pass, Resignation
from p2pludo.rules import Rules
from tests.older_tables import Signers, change

STEPS = 250


def rough_game(seed, version=2):
    rng = random.Random(seed)
    rules = Rules(
        start_out=rng.random() < 0.7,
        capture=rng.choice(["optional", "penalty"]),
        three_tries=rng.random() < 0.3,
        dice=rng.choice(["uniform", "balanced"]),
    )
    bot = rng.choice(["easy", "easy", None])
    signers = Signers(rng.randint(3, 5), rules, seed % 256, bot, version=version)
    roughness = rng.choice([0.05, 0.2, 0.4])
    while signers.state.length < STEPS and not signers.state.game.over:
        state = signers.state
        if not state.actor or rng.random() < roughness:
            signers.ledger.append(any_change(signers, rng))
        elif state.game.moves and state.seat.key and state.may_pass and rng.random() < 0.05:
            signers.ledger.append((signers.sign(state.actor, Pass()),))
        else:
            signers.ledger.append(signers.next_step(lambda game: rng.choice(game.moves)))
    return signers.play() if signers.state.game.over else signers


def any_change(signers, rng):
    state, keys = signers.state, list(signers.identities)
    members = state.seating.members
    present = rng.sample(members, rng.randint(len(state.seating.counted) // 2 + 1, len(members)))
    shares = signers.next_step()[:-1] if state.roll else ()
    details = {"shares": tuple(share for share in shares if rng.random() < 0.5)}
    away = [key for key in members if key not in present]
    if away and len(members) > 3 and rng.random() < 0.04:
        details["exits"] = (Exit(rng.choice(away), to_bot=rng.random() < 0.5),)
    if rng.random() < 0.02:
        seat = rng.choice([seat for seat in state.charter.seats if seat.key])
        resignation = Resignation(seat.colour, to_bot=rng.random() < 0.5)
        details["resignations"] = (signers.sign(seat.key, resignation),)
    return change(signers, sorted(map(keys.index, present)), **details)

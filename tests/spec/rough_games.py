"""Logs in which players keep dropping out, at every point of a draw. No node makes them, so a few
games hold more rare cases than many storms do."""

import random

from p2pludo.protocol.wire.claims import Exit, Leave, Pass, Resignation
from p2pludo.protocol.wire.steps import Signed
from p2pludo.rules import Rules
from tests.tables import Signers, change

STEPS = 150


def rough_game(seed):
    rng = random.Random(seed)
    rules = Rules(
        start_out=rng.random() < 0.7,
        capture=rng.choice(["optional", "penalty"]),
        three_tries=rng.random() < 0.3,
        dice=rng.choice(["uniform", "balanced"]),
    )
    bot = rng.choice(["easy", "normal", None])
    signers = Signers(rng.randint(3, 5), rules, seed % 256, bot, timer=rng.choice([0, 15]))
    roughness = rng.choice([0.1, 0.25, 0.4])
    while signers.state.length < STEPS and not signers.state.game.over:
        signers.ledger.append(any_step(signers, rng, roughness))
    return signers.play() if signers.state.game.over else signers


def any_step(signers, rng, roughness):
    """`roughness` is the chance of a change where play could go on."""
    state = signers.state
    if state.awaits_return or rng.random() < roughness:
        return any_change(signers, rng)
    if state.chooser and state.may_pass and rng.random() < 0.05:
        return Signed((signers.sign(state.chooser, Pass()),))

    def choose(game):
        # Stacks are rare among random moves, and all that they bar is rarer still.
        stacking = [move for move in game.moves if move.target in game.pieces[game.turn]]
        return rng.choice([*game.moves, *stacking * 3])

    return signers.next_step(choose)


def any_change(signers, rng):
    state = signers.state
    members = state.seating.members
    least = min(len(state.seating.counted) // 2 + 1, len(members))
    present = rng.sample(members, rng.randint(least, len(members)))
    details = {}
    if state.draw:
        share = rng.choice([0, 0.5, 1])
        details["deals"] = [signers.deal(key) for key in state.draw.owing if rng.random() < share]
    if not state.dealt:
        details |= any_giving_up(signers, rng, [key for key in members if key not in present])
    return change(signers, sorted(map(signers.keys.index, present)), **details)


def any_giving_up(signers, rng, absent):
    details = {}
    if absent and rng.random() < 0.06:
        key, to_bot = rng.choice(absent), rng.random() < 0.5
        details["exits"] = (Exit(key, to_bot),)
        if rng.random() < 0.5:
            details["leaves"] = (signers.sign(key, Leave(not to_bot, kicked=False)),)
    game = signers.state.game
    held = [seat for seat in signers.state.seating.seats if seat.key and not seat.bot]
    racing = [seat for seat in held if game.pieces[seat.colour] and not game.is_home(seat.colour)]
    if rng.random() < 0.05 and racing:
        seat = rng.choice(racing)
        resignation = Resignation(seat.colour, to_bot=rng.random() < 0.5)
        details["resignations"] = (signers.sign(seat.key, resignation),)
    return details

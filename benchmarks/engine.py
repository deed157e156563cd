"""Random four-player games through the Python interface, beside two other engines."""

import random
import time
from collections.abc import Callable, Iterator

import ludopy
import pyspiel

from benchmarks.report import Figure, at_least, ratio
from p2pludo import Game, Rules

ROUNDS, SECONDS = 7, 0.4
OFFICIAL = Rules.preset("official", play_on=False)
MAEDN = pyspiel.load_game("maedn", {"players": 4})


def play_ours(rng: random.Random) -> int:
    game, rolls = Game.new(OFFICIAL, players=4), 0
    while not game.over:
        game = game.roll(rng.randrange(6) + 1)
        rolls += 1
        if game.moves:
            game = game.play(rng.choice(game.moves))
    return rolls


def play_ludopy(rng: random.Random) -> int:
    game, rolls, won = ludopy.Game(), 0, False
    while not won:
        (_, movable, *_), _ = game.get_observation()
        rolls += 1
        *_, won = game.answer_observation(rng.choice(list(movable)) if len(movable) else -1)
    return rolls


def play_open_spiel(rng: random.Random) -> int:
    state, rolls = MAEDN.new_initial_state(), 0
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(rng.randrange(6))
            rolls += 1
        else:
            state.apply_action(rng.choice(state.legal_actions()))
    return rolls


def rolls_per_second(play: Callable[[random.Random], int], seed: int) -> float:
    rng, rolls, start = random.Random(seed), 0, time.process_time()
    while (taken := time.process_time() - start) < SECONDS:
        rolls += play(rng)
    return rolls / taken


def figures() -> Iterator[Figure]:
    for name, play, limit in ("OpenSpiel", play_open_spiel, 0.5), ("LUDOpy", play_ludopy, 5):
        pairs = [
            (rolls_per_second(play_ours, seed), rolls_per_second(play, seed))
            for seed in range(ROUNDS)
        ]
        yield ratio("Random games", name, pairs, "rolls/s", at_least(limit))

"""Random four-player games through the Python interface, beside two other engines."""

import random
import time
from collections.abc import Callable

from benchmarks.measuring import compare
from p2pludo import Game, Rules

SECONDS = 3


def ours(rng: random.Random) -> int:
    game, rolls = Game.new(Rules.preset("official", play_on=False), players=4), 0
    while not game.over:
        game = game.roll(rng.randrange(1, 7))
        rolls += 1
        if game.moves:
            game = game.play(rng.choice(game.moves))
    return rolls


def ludopy(rng: random.Random) -> int:
    from ludopy import Game

    game, rolls, won = Game(), 0, False
    while not won:
        (_, movable, *_), _ = game.get_observation()
        rolls += 1
        *_, won = game.answer_observation(rng.choice(list(movable)) if len(movable) else -1)
    return rolls


def open_spiel(rng: random.Random) -> int:
    from pyspiel import load_game

    state, rolls = load_game("maedn", {"players": 4}).new_initial_state(), 0
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(rng.randrange(6))
            rolls += 1
        else:
            state.apply_action(rng.choice(state.legal_actions()))
    return rolls


def thousand_rolls_per_second(play: Callable[[random.Random], int]) -> float:
    rng, rolls = random.Random(1), 0
    play(rng)  # which imports it
    start = time.process_time()
    while (taken := time.process_time() - start) < SECONDS:
        rolls += play(rng)
    return rolls / taken / 1000


def main() -> None:
    rate = thousand_rolls_per_second(ours)
    for name, play, target in (
        ("LUDOpy", ludopy, "at least 5"),
        ("OpenSpiel", open_spiel, "no target"),
    ):
        compare(
            "Random games", rate, thousand_rolls_per_second(play), name, "thousand rolls/s", target
        )

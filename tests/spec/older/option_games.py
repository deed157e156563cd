"""Seeded games under any options, played in lockstep and steered towards what is rare in them."""

from tests.spec.older.lockstep import BOT, Lockstep
from tests.spec.older.rough_games import any_change


def rough_game_under(rng, options, seats, steps):
    """Players drop out, return, resign and exit, and bots take their seats."""
    lockstep = Lockstep(options, _any_holders(rng, seats), rng.randrange(256), rng.choice([0, 15]))
    roughness = rng.choice([0.02, 0.1])
    while lockstep.log.length < steps and not lockstep.game.over:
        if step := _pointed_change(lockstep, rng):
            lockstep.append(step)
        elif not lockstep.signers.state.actor or rng.random() < roughness:
            lockstep.append(any_change(lockstep.signers, rng))
        else:
            _play(lockstep, rng)
    return lockstep


def _any_holders(rng, seats):
    """Mostly a player for each seat, but often also a bot, or a player with two seats."""
    holders = list(range(seats))
    if seats > 3:
        holders[-1] = rng.choice([seats - 1, BOT, rng.randrange(seats - 1)])
    return holders


def _play(lockstep, rng):
    pieces = lockstep.game.position.pieces

    def choose(moves):
        # Stacks are rare among random moves, and all that they bar is rarer still.
        stacking = [move for move in moves if move.target in pieces[move.colour]]
        return rng.choice(moves + 3 * stacking)

    if lockstep.log.due.may_pass and rng.random() < 0.03:
        lockstep.pass_turn()
    else:
        lockstep.play(choose)


def _pointed_change(lockstep, rng):
    """Now and then a change at a moment that chance would seldom hit, and otherwise None."""
    table, game = lockstep.table, lockstep.game
    if table.held and len(table.present) < len(table.members) and rng.random() < 0.5:
        return _if_a_majority_stays(lockstep)  # All return, so that held rolls get their dice.
    if game.rules.three_sixes and game.sixes and rng.random() < (0.1, 0.8)[game.sixes - 1]:
        away = table.owners[game.seat] or rng.choice(table.present)
        return _if_a_majority_stays(lockstep, away=away)
    moves = game.moves() if game.die else []
    if moves and all(move.target < move.source for move in moves) and rng.random() < 0.5:
        victim, _ = game.position.victim(moves[0])
        return _giving_up(lockstep, game.side_with(victim), rng)
    if game.rules.teams:
        waiting = [s for side in game.sides for s in game.side_with(side) if s not in game.racing]
        if rng.random() < (0.04 if waiting else 0.002):
            side = game.side_with(rng.choice(waiting or game.racing))
            return _giving_up(lockstep, rng.sample(side, rng.choice([1, 1, 2])), rng)
    return None


def _giving_up(lockstep, colours, rng):
    """The seats of these colours are resigned, or their players exit."""
    leaving, resigning = [], []
    for seat in dict.fromkeys(map(lockstep.game.seat_of, colours)):
        key = lockstep.table.owners[seat]
        if key in lockstep.table.members and key not in leaving and rng.random() < 0.5:
            leaving.append(key)
        elif key:
            resigning.append(seat)
    return _if_a_majority_stays(lockstep, leaving=leaving, resigning=resigning)


def _if_a_majority_stays(lockstep, away=None, leaving=(), resigning=()):
    staying = set(lockstep.table.members) - {away, *leaving}
    return lockstep.change(away, resigning, leaving) if lockstep.log.is_majority(staying) else None

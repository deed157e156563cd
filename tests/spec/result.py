"""What a valid log of any version tells."""

from collections import namedtuple

# `dice` has each die by the number of its roll, and `positions` is the number of the last one.
Result = namedtuple(
    "Result", "game head dice rolls positions ranking partners cheats unwitnessed finished"
)


def result_of(log, rolls, positions):
    names = {colour: name for name, colour, _ in log.charter.seats}
    game = log.table.game
    teams = map(game.side_with, game.ranking) if game.rules.teams else ()
    return Result(
        game=log.charter.game.hex(),
        head=(log.deciding_head or log.head).hex(),
        dice=log.table.dice,
        rolls=rolls,
        positions=positions,
        ranking=[names[seat] for seat in game.ranking],
        partners=[names[partner] for _, partner in teams],
        cheats=[name for name, _, key in log.charter.seats if key in log.cheats],
        unwitnessed=log.unwitnessed,
        finished=log.finished,
    )

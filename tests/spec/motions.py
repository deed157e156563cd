"""The Motions section of protocol.md: when one may be carried out, and what it does."""

from collections import namedtuple

from tests.spec.encoding import is_sound, require

# A decision on the stack, with the game as it was at the head that the decision names.
Choice = namedtuple("Choice", "author head game")


def check_motion(log, proposal):
    motion, table = proposal.motion, log.table
    agreeing = [h.author for h in proposal.handovers if motion.hash in h.fields.agreed]
    require(not proposal.exits, "a motion with an exit")
    require(agreeing == table.members, "a motion without everyone's yes")
    require(not proposal.resignations, "a motion with a resignation")
    require(not proposal.unwitnessed, "a motion in an unwitnessed change")
    require(not (table.draw and table.draw.is_dealt), "a motion while the draw is dealt")
    (check_sit if motion.kind == "sit" else check_take_back)(log, motion)


def check_take_back(log, motion):
    require(not log.table.game.over, "a take-back after the end")
    own = [choice.head for choice in log.choices if choice.author == motion.author]
    require(own[-1:] == [motion.head], "not its author's topmost standing choice")


def check_sit(log, motion):
    name, colour, _, (_, box_key) = motion.fields
    author, table, seats = motion.author, log.table, log.charter.seats
    require(1 <= len(name) <= 20, "a bad name")
    require(motion.head in log.history, "a sit for a head that the log lacks")
    if seated := log.seated.get(author):
        is_since = log.history[seated].length > log.history[motion.head].length
        require(not is_since, "its author has taken a seat since")
    require(colour in table.game.racing, "a sit for no seat in the race")
    require(table.owners[colour] is None, "a sit for a person's seat")
    (key,) = (key for _, c, key in seats if c == colour)
    require(key == author or key not in table.members, "the seat is kept for a member")
    require(all(n != name for n, c, _ in seats if c != colour), "another seat has that name")
    require(is_sound(box_key), "an unsound box key")
    require(author not in log.cheats, "a sit by a cheat")
    if author not in table.members:
        require(not log.newcomer, "a second newcomer")
        require(set(log.counted) == set(table.members), "one who has left is still counted")


def carry_out(log, motion):
    (sit if motion.kind == "sit" else take_back)(log, motion)


def take_back(log, motion):
    index = [choice.head for choice in log.choices].index(motion.head)
    log.table.game = log.choices[index].game
    del log.choices[index:]


def sit(log, motion):
    name, colour, _, commitment = motion.fields
    author, table, charter = motion.author, log.table, log.charter
    seats = [(name, colour, author) if seat[1] == colour else seat for seat in charter.seats]
    players = list(dict.fromkeys([*charter.players, author]))
    log.charter = charter._replace(seats=seats, players=players)
    log.choices.clear()
    table.owners[colour] = author
    if author not in table.members:
        table.present = table.members = [key for key in players if key in (*table.members, author)]
        table.standing[author] = commitment
        log.counted, log.newcomer = table.members, author

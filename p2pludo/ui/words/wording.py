"""One wording of events, moves and reasons, for every screen."""

from p2pludo.net.relays.news import RelayBack, RelayLost
from p2pludo.protocol import events
from p2pludo.protocol.events import Event
from p2pludo.rules import YARD, Board, Game, Move, Reason
from p2pludo.ui.words.language import _, explain
from p2pludo.ui.words.text import listed

_FORCING = (Reason.MUST_CAPTURE, Reason.MUST_ENTER, Reason.CLEAR_START)


def colour_name(colour: int) -> str:
    return (_("red"), _("blue"), _("green"), _("yellow"), _("purple"), _("cyan"))[colour]


def level_name(level: str) -> str:
    return {"easy": _("easy"), "normal": _("normal"), "hard": _("hard")}[level]


def field(board: Board, progress: int) -> str:
    if board.centre and progress >= board.goal:
        lane = _("lane {letter}", letter=board.letter(progress))
        return _("centre") if progress == board.last else lane
    if progress >= board.goal:
        return _("goal {letter}", letter=board.letter(progress))
    return {YARD: _("yard"), 0: _("start")}.get(progress) or _("field {n}", n=progress)


def route(game: Game, move: Move) -> str:
    source, target = (field(game.board, progress) for progress in move)
    if move.target < move.source:
        return _("{source} back to {target}", source=source, target=target)
    return _("{source} to {target}", source=source, target=target)


def option(game: Game, move: Move) -> str:
    """A move that can be chosen, with what it would bring about."""
    if victim := game.victim(move):
        return _(
            "{route}, captures {colour}", route=route(game, move), colour=colour_name(victim[0])
        )
    if game.at_risk is not None:
        return _(
            "{route}, but you lose the piece on {field} for not capturing",
            route=route(game, move),
            field=field(game.board, game.at_risk),
        )
    if game.board.is_shelter(move.target) and move.source != YARD:
        return _("{route}, a shelter", route=route(game, move))
    if game.board.on_track(move.target) and move.target in (game.pieces[game.turn] or ()):
        if game.rules.stacks == "barrier" and not game.board.is_shelter(move.target):
            return _("{route}, makes a barrier", route=route(game, move))
        return _("{route}, joins your piece", route=route(game, move))
    return route(game, move)


def reasons(game: Game, die: int) -> list[str]:
    """Why the rules allow no other moves for this die, each reason once."""
    forbidden = game.forbidden(die)
    lapsed = not game._replace(die=0, moves=()).roll(die).moves
    telling: list[tuple[Move, Reason]] = [
        (move, reason)
        for move, reason in forbidden.items()
        # What a player can see for themselves is said only if nothing else explains the roll.
        if reason != Reason.NEEDS_SIX and not _is_parked(game, move.source)
    ]
    if lapsed and not telling:
        telling = list(forbidden.items())[:1]
    return list(dict.fromkeys(_refusal(game.board, *each, lapsed) for each in telling))


def sentence(event: Event) -> str | None:
    """What to tell a person about an event, if it is one to put in a line."""
    of_log = _of_dropout(event) or _of_play(event) or _of_change(event)
    return of_log or _of_this_peer(event) or _of_relays(event)


def _is_parked(game: Game, progress: int) -> bool:
    """Whether a piece in the goal has come as far as it can."""
    ahead = tuple(other for other in game.pieces[game.turn] or () if other >= progress)
    return ahead == game.board.at_far_end(len(ahead))


def _refusal(board: Board, move: Move, reason: Reason, lapsed: bool) -> str:
    why = _reason(reason, board)
    if reason in _FORCING or reason == Reason.THIRD_SIX:
        return why
    if move.target < move.source:
        return _("no capture backward: {why}", why=why)
    return why if lapsed else _("one piece is stuck: {why}", why=why)


def _reason(reason: Reason, board: Board) -> str:
    if reason == Reason.NO_JUMPING and board.centre:
        return _("pieces in the lane may not be passed")
    if reason == Reason.TOO_HIGH and board.centre:
        return _("the centre takes the exact number")
    return {
        Reason.NEEDS_SIX: _("only a six brings a piece out"),
        Reason.TOO_HIGH: _("the roll is too high for the goal"),
        Reason.OWN_PIECE: _("its own side is on that field"),
        Reason.NO_JUMPING: _("pieces in the goal may not be passed"),
        Reason.SAFE_START: _("a piece on a start field is safe"),
        Reason.MUST_CAPTURE: _("a capture is compulsory"),
        Reason.MUST_ENTER: _("a six must bring a piece out"),
        Reason.CLEAR_START: _("the start must be cleared"),
        Reason.STACK: _("two pieces on one field cannot be captured"),
        Reason.BARRIER: _("a barrier is in the way"),
        Reason.SHELTER: _("nobody is captured in a shelter"),
        Reason.BEHIND_START: _("no piece goes back behind its start"),
        Reason.THIRD_SIX: _("a third six in a row ends the turn"),
    }[reason]


def _roll(event: events.Rolled) -> str:
    game, values = event.game, {"name": event.player, "die": event.die}
    if game is None:
        return _("{name} rolls a {die} for who begins.", **values)
    tries = {1: _("first try of three"), 2: _("second try of three"), 3: _("last try of three")}
    notes = [tries[game.attempt]] if game.attempt else []
    notes += reasons(game, event.die)
    values["notes"] = f" ({'; '.join(notes)})" if notes else ""
    if game.roll(event.die).moves:
        return _("{name} rolls a {die}{notes}.", **values)
    return _("{name} rolls a {die} and cannot move{notes}.", **values)


def _of_play(event: Event) -> str | None:
    match event:
        case events.Rolled():
            return _roll(event)
        case events.Begins(player):
            return _("{name} begins.", name=player)
        case events.Moved(player, move, None, game):
            return _("{name} moves from {route}.", name=player, route=route(game, move))
        case events.Moved(player, move, captured, game):
            return _(
                "{name} moves from {route} and captures {victim}!",
                name=player,
                route=route(game, move),
                victim=captured,
            )
        case events.Passed(player, "timeout"):
            return _("{name} ran out of time, and the turn passes.", name=player)
        case events.Passed(player, "away", None, bars=True):
            return _(
                "{name} is away, and is skipped. Their pieces block the way. "
                "To get past: kick {name}",
                name=player,
            )
        case events.Passed(player, "away", "replaced"):
            return _("The bot begins with the next turn of {name}.", name=player)
        case events.Passed(player, "away", None):
            return _("{name} is away, and is skipped.", name=player)
        case events.Penalised(player, progress, game):
            return _(
                "{name} missed a capture, so the piece on {field} goes back to the yard.",
                name=player,
                field=field(game.board, progress),
            )
        case events.Home(player, place):
            return _("{name} is home, in place {place}!", name=player, place=place)
    return None


def _of_dropout(event: Event) -> str | None:
    match event:
        case events.RollHeld(_number, player, without) if without == (player,):
            return _("The die is kept for {name}, to play after coming back.", name=player)
        case events.RollHeld(_number, player, without):
            return _(
                "{names} dropped out while {name} was rolling. {name} waits for that die, "
                "and {names} will sit out just as long.",
                name=player,
                names=listed(without),
            )
        case events.HoldEnded(_number, player, played=True):
            return _("{name} gets the die that was kept.", name=player)
        case events.HoldEnded(_number, player):
            return _("{name} waits no longer, and rolls afresh.", name=player)
        case events.RollSpoiled(_number, player, without):
            return _(
                "{names} dropped out of a second roll of {name}. Each of them loses a turn.",
                name=player,
                names=listed(without),
            )
        case events.Passed(player, cause="held"):
            return _("{name} is waiting for its die, and is skipped.", name=player)
        case events.Passed(player, cause="owed"):
            return _("{name} sits out a turn, to make up for the drop-out.", name=player)
    return None


def _removal(event: events.Removed) -> str:
    name = event.player
    text = {
        "resigned": _("{name} resigned.", name=name),
        "kicked": _("{name} was removed from the game.", name=name),
        "cheated": _("{name} was removed for cheating.", name=name),
        "unreachable": _("{name} could not be reached, and was removed.", name=name),
    }[event.reason]
    return text + " " + _("A bot takes the seat.") if event.to_bot else text


def _of_change(event: Event) -> str | None:
    match event:
        case events.Away(player):
            return _("{name} is away. The game goes on.", name=player)
        case events.Back(player):
            return _("{name} is back.", name=player)
        case events.Removed():
            return _removal(event)
        case events.Left(player):
            return _("{name} left the table.", name=player)
        case events.NewHost(player):
            return _("{name} is the host now.", name=player)
        case events.Cheated(player, conflict=True):
            return _("{name} cheated, by signing two different things for one step.", name=player)
        case events.Cheated(player):
            return _("{name} cheated, by signing something illegal.", name=player)
        case events.Unwitnessed(players):
            return _(
                "From here the game is unwitnessed: {names} went on without a majority.",
                names=listed(players),
            )
        case events.RollDisturbed(number, "forfeited", players):
            return _("{names} forfeited roll {n}.", names=listed(players), n=number)
        case events.RollDisturbed(number, "redrawn"):
            return _("Roll {n} is void, and is drawn again.", n=number)
        case events.RollDisturbed(number, "reduced", players):
            return _("Roll {n} goes on without {names}.", n=number, names=listed(players))
    return None


def _of_this_peer(event: Event) -> str | None:
    match event:
        case events.Spoke(player, text):
            return f"<{player}> {text}"
        case events.Failed(problem):
            return explain(problem)
        case events.Stalled(players) if players:
            return _("Waiting for {names}...", names=listed(players))
        case events.Waiting(()):
            return _("The table can go on.")
        case events.Waiting(players):
            return _(
                "The table cannot go on without {names}. Wait, or type takeover or kick NAME.",
                names=listed(players),
            )
        case events.Paused(()):
            return _("The game continues.")
        case events.Paused(players):
            return _(
                "Paused by {names}, until they or a majority type continue. "
                "After 5 minutes the others are enough.",
                names=listed(players),
            )
        case events.KickWanted(player, target):
            return _(
                "{name} votes to remove {target}, which takes a majority. To agree: kick {target}",
                name=player,
                target=target,
            )
        case events.Confirm(without, only_seal=True):
            return _(
                "The game is decided, but {names} did not sign its end. The result stands. "
                "Finish without them? Type yes or no.",
                names=listed(without),
            )
        case events.Confirm(without):
            return _(
                "There is no majority. Remove {names} and go on? The result will be marked "
                "unwitnessed, and they can never return. Type yes or no.",
                names=listed(without),
            )
        case events.Rewound(steps):
            return _("The table went on while you were cut off. Steps taken back: {n}.", n=steps)
        case events.SplitOff(player):
            return _(
                "{name} went on unwitnessed, in a game that will never join this one again.",
                name=player,
            )
        case events.RematchOffered(player):
            return _("{name} wants a rematch. Type rematch to play again.", name=player)
    return None


def _of_relays(event: Event) -> str | None:
    match event:
        case RelayLost(_relay, cause, was_last=True):
            return _(
                "{cause} Until a relay works, other homes cannot reach you.", cause=explain(cause)
            )
        case RelayLost(relay):
            return _("The relay {relay} does not work. Trying the others.", relay=relay)
        case RelayBack(relay):
            return _("The relay {relay} works again.", relay=relay)
    return None

"""The sentences for events, and for why a move is forbidden. All screens share them."""

from collections.abc import Iterable, Iterator

from p2pludo.net.relays.news import RelayBack, RelayLost
from p2pludo.protocol import events
from p2pludo.protocol.events import Event
from p2pludo.protocol.log.chronicle import Position
from p2pludo.rules import Board, Game, Move, Reason
from p2pludo.session.session import AwaitingPhones
from p2pludo.ui.text import hold_ups, motions, older_wording
from p2pludo.ui.text.characters import listed
from p2pludo.ui.text.language import _, explain
from p2pludo.ui.text.listener import READER, Listener

_FORCING = (Reason.MUST_CAPTURE, Reason.MUST_ENTER, Reason.CLEAR_START)


def reasons(game: Game, die: int) -> list[str]:
    """Why the rules allow no other moves for this die, each reason once."""
    forbidden = game.forbidden(die)
    lapsed = not game._replace(die=0, moves=()).roll(die).moves
    telling: list[tuple[Move, Reason]] = [
        (move, reason)
        for move, reason in forbidden.items()
        # Obvious reasons are left out, unless nothing else explains a roll that has no move.
        if reason != Reason.NEEDS_SIX and not _is_parked(game, move.source)
    ]
    if lapsed and not telling:
        telling = list(forbidden.items())[:1]
    return list(dict.fromkeys(_refusal(game.board, *each, lapsed) for each in telling))


def sentence(event: Event, listener: Listener = READER) -> str | None:
    """The sentence that tells a person of an event, or None if the event has none."""
    return (
        _of_play(event, listener)
        or _of_change(event)
        or motions.sentence(event)
        or hold_ups.sentence(event, listener)
        or _of_this_peer(event, listener)
        or _of_relays(event)
        or older_wording.sentence(event)
    )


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


def _of_play(event: Event, listener: Listener) -> str | None:
    match event:
        case events.Rolled():
            return _roll(event)
        case events.Begins(player):
            return _("{name} begins.", name=player)
        case events.Moved(stand_in=True):
            return _("{move} (A bot chose.)", move=listener.moves.moved(event))
        case events.Moved():
            return listener.moves.moved(event)
        case events.Penalised():
            return listener.moves.penalised(event)
        case events.Passed(player, "timeout"):
            return _("{name} ran out of time, and the turn passes.", name=player)
        case events.Home(player, 1):
            return _("{name} is home first, and wins!", name=player)
        case events.Home(player, place):
            return _("{name} is home, in place {place}!", name=player, place=place)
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
        case events.Away(player, stand_in=True):
            return _("{name} is away. A bot plays for them until they are back.", name=player)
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
            return _(
                "{name} cheated, by signing two things that contradict each other.", name=player
            )
        case events.Cheated(player):
            return _("{name} cheated, by signing something illegal.", name=player)
        case events.Unwitnessed(players):
            return _(
                "From here the game is unwitnessed: {names} went on without a majority.",
                names=listed(players),
            )
    return None


def _of_this_peer(event: Event, listener: Listener) -> str | None:
    match event:
        case events.Spoke(player, text, is_spectator=True):
            return "<" + _("{name}, watching", name=player) + f"> {text}"
        case events.Spoke(player, text):
            return f"<{player}> {text}"
        case events.Failed(problem):
            return explain(problem)
        case events.Spectating(player, has_left=True):
            return _("{name} has stopped watching.", name=player)
        case events.Spectating(player):
            return _("{name} is watching.", name=player)
        case AwaitingPhones(players):
            return _(
                "Waiting for the phones of {names}. To answer for them, type that again.",
                names=listed(players),
            )
        case events.SkipWanted(player):
            return _("{name} wants to skip to the end.", name=player)
        case events.Rewound():
            return _("The table went on while you were cut off, so the last you saw is taken back.")
        case events.SplitOff(player):
            return _(
                "{name} went on unwitnessed, in a game that will never join this one again.",
                name=player,
            )
        case events.Forked(player):
            return _(
                "{name} has another history of this game, which can never be joined with yours. "
                "To go on without them, type: kick {name}",
                name=player,
            )
        case events.RematchOffered(player) if not listener.has_say:
            return _("{name} wants a rematch.", name=player)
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


def numbered_steps(positions: Iterable[Position], listener: Listener = READER) -> Iterator[str]:
    """A sentence for each event, behind the number of its position."""
    for position in positions:
        for told in filter(None, (sentence(event, listener) for event in position.events)):
            yield f"{position.state.position:>5}  {told}"

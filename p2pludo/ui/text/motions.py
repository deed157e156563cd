"""Sentences about taking a move back, and about taking a bot's seat."""

from p2pludo.protocol import events
from p2pludo.protocol.events import Asked, Event
from p2pludo.protocol.views import TableView
from p2pludo.ui.text.characters import listed
from p2pludo.ui.text.language import _, ngettext


def sentence(event: Event) -> str | None:
    match event:
        case Asked():
            return wish(event) + " " + _("Type yes or no.")
        case events.Agreed(player):
            return _("Everyone agrees. {name} sits down after the next move.", name=player)
        case events.Declined(question):
            return " ".join(filter(None, [_cause(event), _outcome(question)]))
        case events.Undone(player, game=game):
            return _(
                "{name} takes a move back, and has the {die} again.", name=player, die=game.die
            )
        case events.Seated(player, is_back=True):
            return _("{name} has their seat back.", name=player)
        case events.Seated(player, replaces) if player.casefold() == replaces.casefold():
            return _("{name} takes the seat again, with a new key.", name=player)
        case events.Seated(player, replaces):
            return _("{name} takes {bot}'s seat.", name=player, bot=replaces)
        case events.SeatOffered(player, seats):
            return _offer(player, seats)
    return None


def wish(asked: Asked) -> str:
    """What a player asks for, without saying how to answer, since a phone has buttons for that."""
    name = asked.player
    if asked.seat is None:
        return _("{name} wants to take back their last move and all after it.", name=name)
    if asked.is_back:
        return _("{name} wants their seat back from the bot.", name=name)
    if name.casefold() == asked.seat.casefold():
        return _(
            "{name} wants that seat back, but has a new key: a new machine, or someone else.",
            name=name,
        )
    return _("{name} wants to play in {bot}'s seat.", name=name, bot=asked.seat)


def reminders(view: TableView) -> list[str]:
    """Lines that stay in view: that the others have been asked, or that a seat can be had."""
    if view.asked:
        return [awaiting_answers()]
    if not view.free_seats:
        return []
    own = view.state.names([view.me] if view.me else [])
    if lost := [name for name in own if name in view.free_seats]:
        return [_offer(lost[0], view.free_seats)]
    why = _("Someone here has no seat yet.") if own else _("The game is running.")
    return [f"{why} {_how_to_sit(view.free_seats)}"]


def awaiting_answers() -> str:
    return _("Waiting for the others to say yes...")


def _offer(player: str, seats: tuple[str, ...]) -> str:
    if not seats:
        return _("No seat is free in this game. You can watch, and have one at the rematch.")
    if seats == (player,):
        return _("A bot has {name}'s seat. To ask for it back, type sit.", name=player)
    return " ".join([_("{name} has no seat yet.", name=player), _how_to_sit(seats)])


def _how_to_sit(seats: tuple[str, ...]) -> str:
    if len(seats) == 1:
        return _("To ask for {bot}'s seat, type sit.", bot=seats[0])
    return _("To ask for a bot's seat, type sit, or sit and one of: {bots}.", bots=", ".join(seats))


def _cause(event: events.Declined) -> str | None:
    count, names = len(event.players), listed(event.players)
    return {
        "no": ngettext("{names} said no.", "{names} said no.", count, names=names),
        "away": ngettext("{names} is away.", "{names} are away.", count, names=names),
        "unanswered": ngettext(
            "{names} did not answer.", "{names} did not answer.", count, names=names
        ),
    }.get(event.reason)


def _outcome(question: Asked) -> str:
    if question.seat is None:
        return _("{name}'s move stands.", name=question.player)
    return _("{name} does not get that seat, and watches.", name=question.player)

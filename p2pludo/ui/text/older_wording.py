"""The sentences for the events that occur only in logs of version 1 or 2."""

from p2pludo.protocol.events import Event
from p2pludo.protocol.legacy import events
from p2pludo.ui.text.characters import listed
from p2pludo.ui.text.language import _


def sentence(event: Event) -> str | None:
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
        case events.Skipped(player, cause="held"):
            return _("{name} is waiting for its die, and is skipped.", name=player)
        case events.Skipped(player, cause="owed"):
            return _("{name} sits out a turn, to make up for the drop-out.", name=player)
        case events.Skipped(player, cause="replaced"):
            return _("The bot begins with the next turn of {name}.", name=player)
        case events.Skipped(player, cause=None):
            return _("{name} is away, and is skipped.", name=player)
        case events.RollDisturbed():
            return _disturbed(event)
    return None


def _disturbed(event: events.RollDisturbed) -> str:
    values = {"names": listed(event.players), "n": event.number}
    return {
        "forfeited": _("{names} forfeited roll {n}.", **values),
        "redrawn": _("Roll {n} is void, and is drawn again.", **values),
        "reduced": _("Roll {n} goes on without {names}.", **values),
    }[event.how]

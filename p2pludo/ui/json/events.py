"""Events as JSON objects, for `--ui json` and `export`. They are never translated.

Scripts depend on each key, so each is spelled out here and none comes from the name of a field.
The exception is the rules' options, whose names are what people type.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from p2pludo.net.invitation.listening import Listening, NearbyTable
from p2pludo.net.relays.news import RelayBack, RelayLost
from p2pludo.protocol import events
from p2pludo.protocol.events import Event
from p2pludo.protocol.legacy import events as older
from p2pludo.protocol.wire.charter import VERSION, Charter, Seat, Settings
from p2pludo.rules import notation
from p2pludo.rules.options import OPTIONS
from p2pludo.session.session import AwaitingPhones, PhoneLink
from p2pludo.ui.text import wording

JsonObject = dict[str, Any]


def record_of(event: Event, log: Path | None) -> JsonObject:
    of_table = _of_play(event) or _of_change(event) or _of_waiting(event) or _of_older_log(event)
    return of_table or _of_this_peer(event, log)


def settings_record(settings: Settings) -> JsonObject:
    return {
        "rules": {option: getattr(settings.rules, option) for option in OPTIONS},
        "timer": settings.timer,
        "auto_move": settings.auto_move,
        "hints": settings.hints,
    }


def origin_of(charter: Charter) -> str | None:
    """The id of the game that this one starts from, if any."""
    return charter.start.origin.game.hex() if charter.start and charter.start.origin else None


def seat_record(seat: Seat) -> JsonObject:
    key = seat.key and seat.key.hex()
    return {"name": seat.name, "colour": seat.colour, "key": key, "bot": seat.bot}


def _of_play(event: Event) -> JsonObject | None:
    match event:
        case events.Rolled(number, player, die):
            return {"event": "roll", "number": number, "player": player, "die": die}
        case events.Begins(player):
            return {"event": "begins", "player": player}
        case events.Moved(player, (source, target), captured, stand_in=stand_in):
            move = {"source": source, "target": target, "captured": captured}
            return {"event": "move", "player": player, **move, "stand_in": stand_in}
        case events.Passed(player, reason, cause):
            more = {"cause": cause} if cause else {}
            return {"event": "pass", "player": player, "reason": reason, **more}
        case events.Penalised(player, progress):
            return {"event": "penalty", "player": player, "source": progress}
        case events.Home(player, place):
            return {"event": "home", "player": player, "place": place}
    return None


def _of_change(event: Event) -> JsonObject | None:
    match event:
        case events.Away(player):
            return {"event": "away", "player": player}
        case events.Back(player):
            return {"event": "back", "player": player}
        case events.Removed(player, reason, to_bot):
            return {"event": "removed", "player": player, "reason": reason, "to_bot": to_bot}
        case events.Left(player):
            return {"event": "left", "player": player}
        case events.Seated(player, replaces):
            return {"event": "seated", "player": player, "replaces": replaces}
        case events.Undone(player, number):
            return {"event": "undone", "player": player, "number": number}
        case events.NewHost(player):
            return {"event": "host", "player": player}
        case events.Cheated(player, conflict):
            return {"event": "cheat", "player": player, "conflict": conflict}
        case events.Unwitnessed(players):
            return {"event": "unwitnessed", "players": players}
    return None


def _of_older_log(event: Event) -> JsonObject | None:
    match event:
        case older.Skipped(player, cause, bars):
            more = {key: value for key, value in [("cause", cause), ("bars", bars)] if value}
            return {"event": "pass", "player": player, "reason": "away", **more}
        case older.RollDisturbed(number, how, players):
            return {"event": "disturbed", "number": number, "how": how, "players": players}
        case older.RollHeld(number, player, without):
            return {"event": "held", "number": number, "player": player, "without": without}
        case older.HoldEnded(number, player, played):
            return {"event": "hold-ended", "number": number, "player": player, "played": played}
        case older.RollSpoiled(number, player, without):
            return {"event": "spoiled", "number": number, "player": player, "without": without}
    return None


def _of_waiting(event: Event) -> JsonObject | None:
    match event:
        case events.Choice(number, player, game):
            asked = {"moves": game.moves, "player": player, "number": number}
            if not game.moves:
                return {"event": "roll-due", **asked}
            return {"event": "choose", **asked, "die": game.die, "position": notation.write(game)}
        case events.Stalled(players):
            return {"event": "stalled", "players": players}
        case events.Waiting(players):
            return {"event": "waiting", "players": players}
        case events.Paused(players):
            return {"event": "paused", "players": players}
        case events.SkipWanted(player):
            return {"event": "skip", "player": player}
        case events.KickWanted(player, target):
            return {"event": "vote", "player": player, "target": target}
        case events.Confirm():
            return {"event": "confirm", "message": wording.sentence(event), "about": "unwitnessed"}
        case events.Asked():
            return {"event": "confirm", "message": wording.sentence(event), **_motion(event)}
        case events.Agreed(player):
            return {"event": "agreed", "player": player}
        case events.Declined(question, reason, players):
            return {"event": "declined", **_motion(question), "reason": reason, "players": players}
        case events.SeatOffered(player, seats):
            return {"event": "offer", "player": player, "seats": seats}
    return None


def _motion(asked: events.Asked) -> JsonObject:
    if asked.seat is None:
        return {"about": "undo", "player": asked.player, "number": asked.number}
    return {"about": "sit", "player": asked.player, "replaces": asked.seat}


def _of_this_peer(event: Event, log: Path | None) -> JsonObject:
    match event:
        case Listening(address, code, words=words):
            ways = {"address": str(address), "code": code, "invitation": words and str(words)}
            return {"event": "listening", **ways}
        case PhoneLink(url, player):
            return {"event": "phones", "url": url, "player": player}
        case AwaitingPhones(players):
            return {"event": "awaiting-phones", "players": players}
        case RelayLost(relay, cause):
            return {"event": "error", "message": str(cause), "relay": str(relay)}
        case RelayBack(relay):
            return {"event": "relay-back", "relay": str(relay)}
        case events.LobbyView():
            return _lobby(event)
        case events.Started(game, charter):
            return {
                "event": "started",
                "game": game.hex(),
                "players": [seat.name for seat in charter.seats],
                "log": str(log),
                "colours": {seat.name: seat.colour for seat in charter.seats},
                "rules": settings_record(charter.settings)["rules"],
                "continues": origin_of(charter),
                "practice": charter.is_practice,
            }
        case events.Rewound(steps):
            return {"event": "rewound", "steps": steps}
        case events.SplitOff(player):
            return {"event": "split", "player": player}
        case events.Forked(player):
            return {"event": "fork", "player": player}
        case events.RematchOffered(player):
            return {"event": "rematch", "player": player}
        case events.Spoke(player, text, is_spectator):
            more = {"spectator": True} if is_spectator else {}
            return {"event": "chat", "player": player, "text": text, **more}
        case events.Spectating(player, has_left):
            return {"event": "spectator", "player": player, "watching": not has_left}
        case events.Failed(problem):
            return {"event": "error", "message": str(problem)}
        case events.Over(ranking, head, unwitnessed, partners):
            ending = {"ranking": ranking, "head": head.hex(), "log": str(log)}
            return {"event": "over", **ending, "unwitnessed": unwitnessed, "partners": partners}
    raise KeyError(type(event))


def _lobby(lobby: events.LobbyView) -> JsonObject:
    return {
        "event": "lobby",
        "host": lobby.name(lobby.host),
        "players": [
            {"name": seat.name, "ready": lobby.is_ready(seat), "bot": seat.bot is not None}
            for seat in lobby.seats
        ],
        "colours": {seat.name: seat.colour for seat in lobby.seats},
        "settings": settings_record(lobby.settings),
        "protocol": VERSION,
        "outdated": [],  # all at a table speak one version now, but scripts may still read this key
        "missing": [seat.name for seat in lobby.seats if seat.key in lobby.missing],
    }


def nearby_record(tables: Sequence[NearbyTable]) -> JsonObject:
    listed = [{"address": str(table.address), "open": table.is_open} for table in tables]
    return {"event": "tables", "tables": listed}

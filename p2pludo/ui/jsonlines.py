"""`--ui json`: one object per event and line, for scripts. It is never translated."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from p2pludo.net.invitation import Listening
from p2pludo.protocol import events
from p2pludo.protocol.events import Event
from p2pludo.ui import stdin, wording
from p2pludo.ui.console import Console
from p2pludo.ui.parser import Query

Record = dict[str, Any]

# The events whose fields are their JSON keys.
_SIMPLE: dict[type, str] = {
    events.Begins: "begins",
    events.Passed: "pass",
    events.Home: "home",
    events.Away: "away",
    events.Back: "back",
    events.Removed: "removed",
    events.Left: "left",
    events.NewHost: "host",
    events.Cheated: "cheat",
    events.Unwitnessed: "unwitnessed",
    events.RollDisturbed: "disturbed",
    events.Stalled: "stalled",
    events.Waiting: "waiting",
    events.Paused: "paused",
    events.KickWanted: "vote",
    events.Rewound: "rewound",
    events.SplitOff: "split",
    events.RematchOffered: "rematch",
    events.Spoke: "chat",
}


def write(record: Record) -> None:
    print(json.dumps(record), flush=True)


def record_of(event: Event, log: Path | None) -> Record:
    match event:
        case Listening(address, code):
            return {"event": "listening", "address": str(address), "code": code}
        case events.LobbyView():
            return _lobby(event)
        case events.Started(game, charter):
            players = [seat.name for seat in charter.seats]
            return {"event": "started", "game": game.hex(), "players": players, "log": str(log)}
        case events.Rolled(number, player, die):
            return {"event": "roll", "number": number, "player": player, "die": die}
        case events.Choice(number, player, game):
            name = "choose" if game.moves else "roll-due"
            return {"event": name, "moves": game.moves, "player": player, "number": number}
        case events.Moved(player, move, captured):
            return {"event": "move", "player": player, **move._asdict(), "captured": captured}
        case events.Penalised(player, progress):
            return {"event": "penalty", "player": player, "source": progress}
        case events.Confirm():
            return {"event": "confirm", "message": wording.sentence(event)}
        case events.Failed(problem):
            return {"event": "error", "message": str(problem)}
        case events.Over(ranking, head, unwitnessed):
            ending = {"ranking": ranking, "head": head.hex(), "log": str(log)}
            return {"event": "over", **ending, "unwitnessed": unwitnessed}
    return {"event": _SIMPLE[type(event)], **asdict(event)}  # type: ignore[call-overload]


def _lobby(lobby: events.LobbyView) -> Record:
    return {
        "event": "lobby",
        "host": lobby.name(lobby.host),
        "players": [
            {"name": seat.name, "ready": lobby.is_ready(seat), "bot": seat.bot is not None}
            for seat in lobby.seats
        ],
        "colours": {seat.name: seat.colour for seat in lobby.seats},
        "settings": asdict(lobby.settings),
    }


class JsonLines(Console):
    def show(self, event: Event) -> None:
        write(record_of(event, self.peer.log))

    def answer(self, query: Query, lines: list[str]) -> None:
        write({"event": query.value, "lines": lines})

    async def read(self) -> None:
        await stdin.feed(self.submit)

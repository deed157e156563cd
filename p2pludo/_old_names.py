"""The module paths and names of earlier releases, which programs may still use.

Whoever moves a module adds it to `MOVED`, and whoever renames something adds it to `RENAMED`.
`_old_names_hook` does the rest. Paths are relative to the package, and `old>new` is one entry.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# For each old package and new package, the modules that went from the one to the other.
MOVED = {
    ("bots", "bots"): "judge>evaluation",
    ("net", "net"): "directory>address_book gate>admission",
    ("net", "session"): "peer",
    ("protocol", "protocol.wire"): "charter claims codec crypto errors messages statement",
    ("protocol", "protocol.log"): "audit changes>change_steps dice ledger play>play_steps proofs "
    "seating state",
    ("protocol", "protocol.room"): "clock context gossip pool",
    ("protocol", "protocol.lobby"): "founding>charter_signing hosting plans",
    ("protocol", "protocol.table"): "agenda>change_policy council>view_change departures "
    "intake>log_builder notices pauses pen>signer turns watch>failure_detector wishes>local_votes",
    ("ui", "ui"): "logs>pages",
    ("ui", "ui.words"): "hints invite language nearby rulebook spoken text wording",
    ("ui", "ui.drawing"): "board canvas layout marks spans",
    ("ui", "ui.pages"): "reports tally",
    ("ui", "ui.input"): "offers parser prompt stdin",
    ("ui", "ui.screens"): "attention>turn_alert bridge console>screen frames full jsonlines output "
    "plain playback repl",
    ("ui.logs", "ui.pages"): "course>step_list luck verdict",
    ("ui.full", "ui.screens.full"): "ending feed game guide lobby palette panel picture replay "
    "scene shell>app status surface talk>remarks travel>animation",
}

# For each of today's modules, its old names:
#     old>new          a name in that module; `new` may be `other.module:name`
#     Class.old>new    an attribute of the instances; `new` may be `part.name`, or `module:function`
#     Class()          its constructor takes the old `KEYWORDS` too
RENAMED = {
    "bots.analysis": "Moment>Highlight MOMENTS>HIGHLIGHTS",
    "bots.course": "Player>Chooser Roll>PlayedRoll",
    "bots.evaluation": "Judge>Evaluator",
    "cli.dispatch": "complain>cli.failures:complain",
    "cli.game": "USUAL_TABLE>cli.options:USUAL_TABLE",
    "cli.simulate": "BAR>cli.progress:BAR BASELINE>scripting.matches:BASELINE "
    "BATCH>scripting.matches:BATCH Match>scripting.matches:Match Result>scripting.matches:Result",
    "net.address": "read_invitation>_old_names:address_and_code",
    "net.address_book": "Directory>AddressBook",
    "net.admission": "Gate>Admission Visit()",
    "net.limits": "GUEST>UNSEATED GUESTS_SHARE>UNSEATED_TIME",
    "net.mesh": "QUIET_AFTER>STALE_AFTER Mesh._accept>accept",
    "net.network": "Network()",
    "net.sockets": "calling>net.dialling:calling CONNECT_SECONDS>net.dialling:CONNECT_SECONDS "
    "HANDSHAKE_SECONDS>net.dialling:HANDSHAKE_SECONDS",
    "protocol.lobby": "Lobby>protocol.lobby.lobby:Lobby REJECTIONS>protocol.lobby.lobby:REJECTIONS",
    "protocol.lobby.charter_signing": "Founding>CharterSigning",
    "protocol.lobby.hosting": "VANISHED>LOBBY_SILENCE",
    "protocol.lobby.lobby": "Lobby.founding>signing",
    "protocol.log.ledger": "judge>apply_step are_enough>has_enough_seals",
    "protocol.node": "MAX_GUESTS>MAX_UNSEATED Node.patience>next_tick_in",
    "protocol.room.clock": "TICK>protocol.timeouts:TICK Clock.reached>_old_names:clock_reached",
    "protocol.room.gossip": "BEAT>protocol.timeouts:PULSE_INTERVAL",
    "protocol.table": "Table>protocol.table.table:Table",
    "protocol.table.change_policy": "Agenda>ChangePolicy SITTING>UNTIMED_CHOICE ChangePolicy() "
    "ChangePolicy.is_pressing>_old_names:policy_is_pressing "
    "ChangePolicy.is_quiet>host_may_remove",
    "protocol.table.departures": "Departures()",
    "protocol.table.failure_detector": "Watch>FailureDetector GRACE>protocol.timeouts:CHOICE_GRACE "
    "MARGIN>protocol.timeouts:CLOCK_MARGIN PATIENCE>protocol.timeouts:STATEMENT_DEADLINE "
    "FailureDetector.condemned>silent_by_majority FailureDetector.epoch_of>stances.epoch_of "
    "FailureDetector.hears>stances.is_heard FailureDetector.is_routine>stances.is_routine "
    "FailureDetector.stance>stances.of",
    "protocol.table.local_votes": "Wishes>LocalVotes LocalVotes()",
    "protocol.table.log_builder": "Intake>LogBuilder LogBuilder.cheats>reports.cheats "
    "LogBuilder.report>reports.report LogBuilder.act>held_act LogBuilder()",
    "protocol.table.notices": "Notices()",
    "protocol.table.pauses": "Pauses()",
    "protocol.table.signer": "Pen>Signer",
    "protocol.table.stances": "Stances.__call__>of_voters",  # `Watch.stances` was a method
    "protocol.table.table": "Table.agenda>policy Table.council>view_change Table.intake>builder "
    "Table.pen>signer Table.watch>detector Table.wishes>votes",
    "protocol.table.turns": "Turns() LONGEST_HOLD>protocol.timeouts:LONGEST_HOLD",
    "protocol.table.view_change": "Council>ViewChange ViewChange()",
    "protocol.wire.claims": "Consent>CharterSignature",
    "protocol.wire.codec": "frozen>protocol.wire.records:frozen T>protocol.wire.records:T",
    "rules.board": "Board.__getitem__>_old_names:board_item Board.__len__>_old_names:board_length "
    "Board._asdict>_old_names:board_as_dict Board._replace>_old_names:board_replaced",
    "rules.moves": "judge>_old_names:judge occupant>_old_names:occupant",
    "rules.notation": "GOAL>_old_names:GOAL",
    "session.peer": "Peer.show>_old_names:peer_show",
    "store.logfile": "EXPORT_TITLE>store.wrong_files:EXPORT_TITLE",
    "store.savedgame": "reserve>lock_for_resume",
    "store.settings": "LONGEST_PACE>protocol.commands:LONGEST_PACE",
    "ui.words.language": "catalogue>_old_names:catalogue",
    "ui.words.wording": "colour_name>ui.words.terms:colour_name field>ui.words.field_numbers:field "
    "option>_old_names:move_option route>_old_names:move_route",
    "ui.input.prompt": "Stamp>ChoiceStamp",
    "ui.pages.reports": "lobby>_old_names:lobby_report warnings>_old_names:warnings_report",
    "ui.screens.full.feed": "rule>divider",
    "ui.screens.frames": "frames>_old_names:whole_frames",
    "ui.screens.full.animation": "Travel>MoveAnimation",
    "ui.screens.full.app": "Shell>TerminalApp",
    "ui.screens.full.game": "Full>FullScreen FullScreen()",
    "ui.screens.full.remarks": "Talk>Remarks",
    "ui.screens.jsonlines": "Record>JsonObject",
    "ui.screens.repl": "Repl()",
    "ui.screens.screen": "Console>Screen Screen() Screen.peer>session "
    "HISTORY>ui.screens.answers:HISTORY",
    "ui.screens.turn_alert": "Attention>TurnAlert",
}

KEYWORDS = (
    "agenda>policy directory>address_book gate>admission intake>builder peer>session pen>signer "
    "watch>detector wishes>votes"
)


# What has no single successor.

GOAL = "abcd"


def board_as_dict(self: "Any") -> "Any":
    """A `Board` was a named tuple of these three."""
    return {"colours": self.colours, "lap": self.lap, "spacing": self.spacing}


def board_item(self: "Any", index: "Any") -> "Any":
    return tuple(board_as_dict(self).values())[index]


def board_length(self: "Any") -> int:
    return len(board_as_dict(self))


def board_replaced(self: "Any", **changes: int) -> "Any":
    from dataclasses import replace

    return replace(self, **changes)


def judge(rules: "Any", pieces: "Any", colour: int, die: int) -> "Any":
    from p2pludo.rules import Game, choices

    game = Game(rules, pieces, colour)
    return choices.legal(*game.outlook(colour), die), game.held_back(die)


def occupant(pieces: "Any", colour: int, progress: int) -> "Any":
    from p2pludo.rules import Game, Move, Rules

    return Game(Rules(), pieces, colour).victim(Move(0, progress)) if progress >= 0 else None


def catalogue(language: str) -> dict[str, str]:
    from p2pludo.languages import translations

    entries = getattr(translations(language), "_catalog", {}).items()
    return {english: text for english, text in entries if english and isinstance(english, str)}


def move_option(game: "Any", move: "Any") -> str:
    from p2pludo.ui.words.field_numbers import FieldNumbers

    return FieldNumbers().option(game, move)


def move_route(game: "Any", move: "Any") -> str:
    from p2pludo.ui.words.field_numbers import FieldNumbers

    return FieldNumbers().route(game, move)


def clock_reached(self: "Any", moment: float) -> bool:
    self.wake_at(moment)
    return bool(self.has_reached(moment))


def policy_is_pressing(self: "Any") -> bool:
    return any(self.reasons())


def address_and_code(text: str) -> "Any":
    from p2pludo.net import join_line

    return join_line.read(text)[:2]


def lobby_report(view: "Any") -> list[str]:
    from p2pludo.store.acquaintances import with_new_keys
    from p2pludo.ui.pages.reports import lobby_lines

    return lobby_lines(with_new_keys(view))


def warnings_report(view: "Any") -> list[str]:
    from p2pludo.store.acquaintances import with_new_keys
    from p2pludo.ui.pages.reports import lobby_warnings

    return lobby_warnings(with_new_keys(view))


def whole_frames(ledger: "Any", width: int = 80, height: int = 24) -> "Any":
    from dataclasses import replace

    from p2pludo.ui.screens.frames import redraw, scenes
    from p2pludo.ui.screens.full.picture import picture
    from p2pludo.ui.screens.full.scene import RECENT

    for scene in scenes(ledger):
        yield redraw([], picture(replace(scene, told=RECENT), width, height), width)


def _get_show(self: "Any") -> "Any":
    listeners = tuple(self._listeners)
    return lambda event: [listener(event) for listener in listeners]


def _set_show(self: "Any", listener: "Any") -> None:
    self._listeners = [listener]


peer_show = property(_get_show, _set_show)

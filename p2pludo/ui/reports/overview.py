"""Reports on a table: the lobby, the position, the moves on offer, who is here, the result."""

from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

from p2pludo.analysis.places import Tally, tallies
from p2pludo.protocol.events import Choice, LobbyView
from p2pludo.protocol.log.chronicle import Chronicle
from p2pludo.protocol.log.state import State
from p2pludo.protocol.timeouts import PULSE_INTERVAL
from p2pludo.protocol.views import Route, TableView, View, is_own
from p2pludo.protocol.wire.charter import Seat, Settings
from p2pludo.protocol.wire.crypto import Key
from p2pludo.rules import Board, Game, Move, sides
from p2pludo.ui.drawing import board
from p2pludo.ui.drawing.canvas import USUAL
from p2pludo.ui.drawing.marks import letter
from p2pludo.ui.reports import story
from p2pludo.ui.text import rulebook
from p2pludo.ui.text.characters import listed
from p2pludo.ui.text.language import _, explain, ngettext
from p2pludo.ui.text.listener import READER
from p2pludo.ui.text.terms import bot_of, colour_name

_NOT_HEARD_AFTER = 2.5 * PULSE_INTERVAL  # seconds: two heartbeats in a row were missed


def lobby_lines(view: LobbyView) -> list[str]:
    return [
        _("At the table:"),
        *("  " + seat_line(view, seat) for seat in view.seats),
        *terms(view.settings),
        *lobby_warnings(view),
        next_in_lobby(view),
    ]


def terms(settings: Settings) -> list[str]:
    """What a player agrees to by saying ready."""
    return [
        _("Rules: {title}", title=rulebook.title(settings.rules)),
        *("  " + line for line in rulebook.differences(settings.rules)),
        "  " + " ".join(rulebook.table_settings(settings)),
    ]


def lobby_warnings(view: LobbyView) -> list[str]:
    found = [
        _("{name} has a new key: a new machine, or someone else. Ask before you play.", name=name)
        for name in view.new_keys
    ]
    if view.hub:
        hub = view.name(view.hub)
        found.append(
            _(
                "All links pass through {name}, who could cut a player off. "
                "If they drop out, the table stops.",
                name=hub,
            )
        )
    if view.start and view.start.purpose == "unwitnessed":
        found.append(_("Without a majority of its players, the result will be unwitnessed."))
    return found


def next_in_lobby(view: LobbyView) -> str:
    if view.missing:
        return _(
            "Waiting for {names} to upgrade p2pludo and resume this game. "
            "To let a bot take a seat instead: kick NAME",
            names=listed(map(view.name, view.missing)),
        )
    if view.start and view.me not in view.ready:
        return _("Type ready to go on with these seats.")
    rules, taken = view.settings.rules, len(view.seats)
    if free := _size(view) - taken:
        why = sides.objection(rules, taken) if taken > 1 and not view.size else None
        return (explain(why) + " " if why else "") + _more_players(view, free)
    if not view.name(view.me):
        return _("You are watching. To take a seat, type ready.")
    if view.me in view.ready:
        return _("The game starts when everyone is ready.")
    if view.me == view.host:
        return _("Is everyone here? Then type ready. Latecomers can only have a bot's seat.")
    return _("Type ready to play by these rules.")


def advice_for_phones(view: LobbyView, has_invitation: bool) -> list[str]:
    own = [seat.name for seat in view.seats if is_own(view, seat)]
    leave = [_("To give up a seat here, type kick and its name.")] * (len(own) > 1)
    if has_invitation:
        return [*leave, _("Esc shows the rules, and the invitation for other homes.")]
    return [*leave, _("Esc shows the rules.")]


def _more_players(view: LobbyView, free: int) -> str:
    waiting = ngettext("Waiting for one more player.", "Waiting for {n} more players.", free)
    if view.me == view.host:
        return waiting + " " + _("To add a bot, type bot.")
    return waiting if view.name(view.me) else waiting + " " + _("To take a seat, type ready.")


def colours_of(view: View, seat: Seat) -> tuple[int, ...]:
    return sides.colours_of(view.settings.rules, seat.colour)


def side_of(view: View, seat: Seat) -> int:
    rules = view.settings.rules
    return sides.side_of(rules, Board.seating(_size(view), rules).colours, seat.colour)


def partner_of(view: View, seat: Seat) -> Seat | None:
    others = (other for other in view.seats if other != seat and view.settings.rules.teams)
    return next((other for other in others if side_of(view, other) == side_of(view, seat)), None)


def seat_line(view: View, seat: Seat) -> str:
    painted = "+".join(f"({letter(c)}) {colour_name(c)}" for c in colours_of(view, seat))
    to_move = [_("to move")] * is_to_move(view, seat)
    notes = ", ".join([*seat_notes(view, seat), *partner_notes(view, seat), *to_move])
    return f"{painted:<11} {seat.name}" + (f" [{notes}]" if notes else "")


def seat_notes(view: View, seat: Seat, is_brief: bool = False) -> list[str]:
    """The notes beside a seat's name, such as "away" or "host", the most important first.

    Brief notes leave out "you" and "host". Both go by the key, which all people at one keyboard
    share, so they would be said of each person who plays on a phone.
    """
    names_host = not is_brief and (isinstance(view, LobbyView) or view.has_company)
    notes = {
        **(_standing(view, seat) if isinstance(view, TableView) else {}),
        _("you"): is_own(view, seat) and not is_brief,
        _("host"): seat.key == view.host and names_host,
        bot_of(seat.bot): seat.bot is not None,
    }
    if isinstance(view, LobbyView):
        notes[_("ready") if view.is_ready(seat) else _("not ready")] = seat.key is not None
        notes[_("not here")] = seat.key in view.missing
    return [note for note, applies in notes.items() if applies]


def partner_notes(view: View, seat: Seat) -> list[str]:
    partner = partner_of(view, seat)
    return [_("with {name}", name=partner.name)] if partner else []


def is_to_move(view: View, seat: Seat) -> bool:
    return isinstance(view, TableView) and not view.state.game.over and seat == view.state.seat


def position(view: TableView) -> list[str]:
    """The board, with the seats beside it."""
    lines = board.draw(view.state.game, numbered=view.choice is not None)
    width = max(*map(len, lines), USUAL.width) + 1
    for row, seat in enumerate(view.seats, 1):
        lines[row] = f"{lines[row]:<{width}}{seat_line(view, seat)}"
    return lines


def question(
    choice: Choice,
    countdown: float | None,
    option: Callable[[Game, Move], str] = READER.moves.option,
) -> list[str]:
    game = choice.game
    timer = " " + _("({n} s)", n=round(countdown)) if countdown else ""
    if not game.moves:
        return [_("{name}, press Enter to roll.", name=choice.player) + timer]
    return [
        _(
            "{name}, you rolled a {die}. Type the number of your move:",
            name=choice.player,
            die=game.die,
        )
        + timer,
        *(f"  {n}) {option(game, move)}" for n, move in enumerate(game.moves, 1)),
    ]


def who(view: View, routes: Mapping[Key, Route], spectators: Sequence[str] = ()) -> list[str]:
    seats = [
        seat_line(view, seat)
        + (f" - {_route(routes[seat.key])}" if seat.key and seat.key in routes else "")
        for seat in view.seats
    ]
    return seats + [_("Watching: {names}", names=listed(spectators))] * bool(spectators)


def result(
    ledger: Chronicle, log: Path | None, me: Key | None = None, left_to_auto: Collection[Game] = ()
) -> list[str]:
    """The places and, for a game that was played here, its key moments.

    `log` is the file of such a game, and None in a replay. The file is named only if a player
    missed the end, and so needs a copy. `left_to_auto` is as for `story.key_moments`.
    """
    missed = missed_the_end(ledger.state, me) if log else []
    return [
        _("The game is over."),
        *("  " + _tally_line(tally) for tally in tallies(ledger)),
        *([_("The result is unwitnessed.")] if ledger.state.unwitnessed else []),
        *story.practice(ledger.state),
        *(story.key_moments(ledger, me, left_to_auto) if log else []),
        *missed,
        *([_("The log is in {path}", path=log)] if missed else []),
    ]


def after_the_game(view: TableView) -> str:
    if view.is_playing:
        return _("Type rematch or quit.")
    if view.me in view.state.charter.keys:
        return _("You have left the table. Type quit.")
    return _("Type rematch to play in the next game, or quit.")


def missed_the_end(state: State, me: Key | None) -> list[str]:
    absent = state.names(set(state.seating.members) - {*state.seating.present, me})
    advice = _(
        "The game ended without {names}. With your log they get the end: p2pludo resume FILE",
        names=listed(absent),
    )
    return [advice] if absent else []


def _size(view: View) -> int:
    """How many seats the game has, or will have if it begins as soon as it can."""
    wanted = view.size if isinstance(view, LobbyView) else 0
    return sides.next_size(view.settings.rules, len(view.seats), wanted)


def _tally_line(tally: Tally) -> str:
    return (f"{tally.place}. " if tally.place else "-  ") + _(
        "{name}: captured {captures}, lost {losses}",
        name=tally.seat.name,
        captures=tally.captures,
        losses=tally.losses,
    )


def _standing(view: TableView, seat: Seat) -> dict[str, bool]:
    game, is_away = view.state.game, not view.state.seating.can_play(seat)
    side, racing = game.side(seat.colour), seat.colour in game.seats_racing
    place = game.ranking.index(side) + 1 if side in game.ranking else 0
    return {
        _("place {n}", n=place): place > 0,
        _("out"): side in game.retired,
        _("home"): side in game.racing and not racing,
        _("returning") if is_own(view, seat) else _("away"): racing and is_away,
        _("not here"): seat.name in view.missing and not is_away and not view.finished,
    }


def _route(route: Route) -> str:
    if route.silence > _NOT_HEARD_AFTER or route.delay is None:
        return _("not heard")
    delay = round(route.delay * 1000)
    if route.relayed:
        return _("relayed, {n} ms", n=delay)
    return _("direct, {n} ms", n=delay) if route.direct else _("forwarded, {n} ms", n=delay)

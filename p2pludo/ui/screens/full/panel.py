"""The panel beside the board: the players, the die, the moves to choose from, recent events."""

import math
from functools import lru_cache

from p2pludo.analysis.places import Tally, tallies
from p2pludo.protocol.log.chronicle import Chronicle
from p2pludo.protocol.views import TableView
from p2pludo.protocol.wire.charter import Seat
from p2pludo.protocol.wire.crypto import Key
from p2pludo.rules import Game
from p2pludo.ui.drawing import marks, spans
from p2pludo.ui.drawing.spans import (
    BOLD,
    FAINT,
    LOUD,
    PLAIN,
    Line,
    clickable,
    ink,
    padded,
    paragraph,
    paragraphs,
    solid,
    wrapped,
)
from p2pludo.ui.reports import overview, story, winning
from p2pludo.ui.reports.winning import wins
from p2pludo.ui.screens.full.feed import divider, feed, talk
from p2pludo.ui.screens.full.scene import Scene
from p2pludo.ui.text.characters import cache_key
from p2pludo.ui.text.landmarks import Landmarks
from p2pludo.ui.text.language import _

_PIPS = {
    0: ("     ", "     ", "     "),
    1: ("     ", "  ●  ", "     "),
    2: ("    ●", "     ", "●    "),
    3: ("    ●", "  ●  ", "●    "),
    4: ("●   ●", "     ", "●   ●"),
    5: ("●   ●", "  ●  ", "●   ●"),
    6: ("●   ●", "●   ●", "●   ●"),
}
_DIE_WIDTH = 11  # with the gap after it
_ROOM_FOR_DIE = 18  # lines
_HURRY = 10  # seconds

_WIDEST = 44


def panel(scene: Scene, view: TableView, width: int, height: int) -> list[Line]:
    """The panel's lines. If height is short, the roll and the moves are kept before all else."""
    banner = _banner(view, width)
    if view.finished and scene.ledger and scene.hop is None:
        lines = banner + _ending(scene, view, scene.ledger, width)
        if view.me and not scene.is_autoplay:
            advice = [*overview.missed_the_end(view.state, view.me), *story.offers()]
            lines += paragraphs(advice, width)
        chat = talk(scene, width, max(height - len(lines), 2))
        return lines[: height - len(chat)] + chat
    players, moves = _players(view, width), _moves(scene, view, width)
    lines = [*banner, *players, *_die(scene, view, width), *moves, *marks.legend(view.state.game)]
    if height >= max(_ROOM_FOR_DIE, len(lines)):
        lines.append(divider(width))
    else:
        lines = [*banner, *roll_line(scene, width), *moves, *_countdown(view, width)]
        lines += players if len(lines) + len(players) + 2 <= height else []
    return lines + feed(scene, view, width, height - len(lines))


def roll_line(scene: Scene, width: int) -> list[Line]:
    """The last roll as one line of text, for when there is no room to draw the die."""
    if (roll := scene.roll) is None:
        return []
    rolled = " " + _("rolled a {die}", die=roll.die)
    name = padded(roll.player, max(width - len(rolled), 1)).rstrip()
    return [[(BOLD, name + rolled)]]


def _banner(view: TableView, width: int) -> list[Line]:
    if (place := winning.own_place(view)) is None:
        return []
    text, colour = winning.own_result(view) or "", view.state.game.ranking[place - 1]
    stars = " ".join(marks.STAR * 3)
    if place == 1 and spans.width(text) + 2 * len(stars) + 4 <= width:
        text = f"{stars}  {text}  {stars}"
    return [[(solid(colour), padded(line.center(width), width))] for line in wrapped(text, width)]


def _players(view: TableView, width: int) -> list[Line]:
    """A heading, and a line for each seat. If room is short, the bar goes and the name is cut."""
    notes = {seat: ", ".join(overview.seat_notes(view, seat)) for seat in view.seats}
    braces = "╭╰" * (len(view.seats) // 2) if view.settings.rules.teams else ""
    room = width - 3 * len(overview.colours_of(view, view.seats[0])) - len("►  100% " + braces[:1])
    longest = max(spans.width(spans.steady(seat.name)) for seat in view.seats)
    noted = max(map(spans.width, notes.values()))
    named = min(longest, max(room - noted, 8))
    bar = min(room - named - len("place 1, normal bot "), 20)
    percent_ends = width - room + named + (bar if bar >= 5 else 0) - 1
    lines: list[Line] = [[(FAINT, _("way done").rjust(percent_ends))]]
    for row, seat in enumerate(sorted(view.seats, key=lambda seat: overview.side_of(view, seat))):
        moving, share = overview.is_to_move(view, seat), _progress(view, seat)
        lines.append(
            [
                (BOLD, "►" if moving else " "),
                (PLAIN, braces[row : row + 1]),  # a brace joins the rows of two partners
                *map(marks.piece, overview.colours_of(view, seat)),
                (BOLD if moving else PLAIN, " " + padded(seat.name, named) + " "),
                *(_bar(share, bar, ink(seat.colour)) if bar >= 5 else []),
                (PLAIN, f"{math.floor(share * 100):>3}% " + padded(notes[seat], room - named)),
            ]
        )
    return lines


def _progress(view: TableView, seat: Seat) -> float:
    """The part of the whole way that a seat's pieces have behind them."""
    game, colours = view.state.game, overview.colours_of(view, seat)
    home = game.board.at_far_end(game.rules.pieces)
    if all(map(game.is_home, colours)):  # though there may be gaps in its goal
        return 1.0
    gone = sum(progress + 1 for colour in colours for progress in game.pieces[colour] or ())
    return gone / (len(colours) * sum(progress + 1 for progress in home))


def _die(scene: Scene, view: TableView, width: int) -> list[Line]:
    roll, room = scene.roll, width - _DIE_WIDTH
    colours = {seat.name: seat.colour for seat in view.seats}
    colour = roll.game.turn if roll and roll.game else colours.get(roll.player if roll else "")
    edge = FAINT if colour is None else ink(colour)
    face: list[Line] = [
        [(edge, " ╭───────╮ ")],
        *([(edge, " │ "), (BOLD, row), (edge, " │ ")] for row in _PIPS[roll.die if roll else 0]),
        [(edge, " ╰───────╯ ")],
    ]
    if roll:
        face[1].append((BOLD, padded(roll.player, room)))
        face[2].append((PLAIN, _("rolled a {die}", die=roll.die)))
    for line in _countdown(view, room):
        face[3] += line
    return face


def _countdown(view: TableView, width: int) -> list[Line]:
    if view.countdown is None:
        return []
    seconds = math.ceil(view.countdown)
    left = _bar(seconds / view.settings.timer, min(width - 6, 20), PLAIN)
    return [[(LOUD if seconds <= _HURRY else BOLD, f"{seconds:>2} s"), (PLAIN, " "), *left]]


def _moves(scene: Scene, view: TableView, width: int) -> list[Line]:
    if not view.choice:
        return []
    game, lines = view.choice.game, []
    for number, move in enumerate(game.moves, 1):
        selected = move == scene.preview
        lead = [(PLAIN, " "), marks.numbered(game.turn, number, selected), (PLAIN, " ")]
        style = clickable(BOLD if selected else PLAIN, [number])
        lines += paragraph(Landmarks().option(game, move), width, style, lead)
    return lines


def _bar(share: float, width: int, style: str) -> Line:
    filled = round(share * width)
    return [(style, "━" * filled), (FAINT, "─" * (width - filled))]


def _ending(scene: Scene, view: TableView, ledger: Chronicle, width: int) -> list[Line]:
    """What stands beside the final position: the places, the captures and the key moments."""
    rows, moments = _tallies_and_moments(ledger, view.me, scene.left_to_auto, cache_key())
    room, width, winners = width, min(width, _WIDEST), scene.winners
    name, *partner = winning.first_placed(view.state)
    headline = (
        _("The game is over. {name} and {partner} win!", name=name, partner=partner[0])
        if partner
        else _("The game is over. {name} wins!", name=name)
    )
    lines = paragraph(headline, width, BOLD)
    if view.state.unwitnessed:
        lines += paragraph(_("The result is unwitnessed."), width, BOLD)

    took, lost = " " + _("captured"), " " + _("lost")
    won, counts = " " + _("wins") if len(winners) > 1 else "", wins(winners)
    named = max(width - len("1. (R) ") - len(took + lost + won), 4)
    lines += [[], [(FAINT, " " * (len("1. (R) ") + named) + took + lost + won)]]
    for row in rows:
        lines.append(
            [
                (BOLD, f"{row.place}. " if row.place else "-  "),
                marks.piece(row.seat.colour),
                (BOLD if row.place == 1 else PLAIN, " " + padded(row.seat.name, named)),
                (PLAIN, f"{row.captures:>{len(took)}}{row.losses:>{len(lost)}}"),
                (BOLD, f"{counts[row.seat.name]:>{len(won)}}" if won else ""),
            ]
        )
    return [*lines, [], *paragraphs(moments, room)]


@lru_cache(maxsize=1)  # each redraw of the end screen would weigh the whole game again
def _tallies_and_moments(
    ledger: Chronicle, me: Key | None, left_to_auto: frozenset[Game], _key: object
) -> tuple[tuple[Tally, ...], list[str]]:
    return tallies(ledger), [
        *story.practice(ledger.state),
        *story.key_moments(ledger, me, left_to_auto),
    ]

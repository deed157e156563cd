"""What `verify` proved, in plain words, and what in a valid log still deserves a look."""

from collections import Counter
from itertools import groupby

from p2pludo.analysis import stalls
from p2pludo.protocol import events
from p2pludo.protocol.legacy.events import HoldEnded, RollDisturbed
from p2pludo.protocol.log import dice
from p2pludo.protocol.log.chronicle import Chronicle, Comparison, Derivation, Restart
from p2pludo.protocol.log.state import State
from p2pludo.protocol.wire import crypto
from p2pludo.protocol.wire.charter import Seat
from p2pludo.protocol.wire.start import Start
from p2pludo.ui.reports import stall_report
from p2pludo.ui.text import rulebook, terms, wording
from p2pludo.ui.text.characters import listed
from p2pludo.ui.text.language import _

_NOTABLE = (
    events.Away,
    events.Back,
    events.Removed,
    events.Seated,
    events.Undone,
    events.Cheated,
    events.Unwitnessed,
    RollDisturbed,
    HoldEnded,
)


def proved(ledger: Chronicle) -> list[str]:
    state = ledger.state
    rolls = ledger.rolls()
    notable = notes(ledger)
    return [
        _("Game {id}", id=state.id.hex()),
        *("  " + _who(seat) for seat in (*state.charter.seats, *state.former_seats)),
        _("Rules: {title}", title=rulebook.title(state.charter.settings.rules)),
        _("Protocol: version {n}", n=state.charter.version),
        *_origin(state.charter.start),
        outcome(ledger),
        _(
            "All {rolls} rolls, every move and all {signatures} signatures hold.",
            rolls=rolls,
            signatures=ledger.signatures(),
        ),
        _("Worth a look:") if notable else _("Nobody timed out, was away or cheated."),
        *("  " + note for note in notable),
    ]


def outcome(ledger: Chronicle) -> str:
    if suspects := stall_report.suspects(ledger, stalls.find(ledger)):
        hint = _("Look at what {names} did, below.", names=listed(suspects))
        return f"{_result(ledger)} {hint}"
    return _result(ledger)


def _result(ledger: Chronicle) -> str:
    state = ledger.state
    if not ledger.finished:
        return _(
            "No result: the log ends at position {n}, without the final signatures.",
            n=state.position,
        )
    sides = (listed(seat.name for seat in state.seats_of(side)) for side in state.game.ranking)
    places = ", ".join(f"{place}. {names}" for place, names in enumerate(sides, 1))
    sealers = listed(state.name(seal.author) for seal in ledger.seals)
    parts = [
        _("Result, unwitnessed: {places}.", places=places)
        if state.unwitnessed
        else _("Result: {places}. Signed by {names}.", places=places, names=sealers)
    ]
    if unsealed := ledger.unsealed():
        names = listed(map(state.name, unsealed))
        parts.append(_("Every move was signed, but {names} did not seal the end.", names=names))
    return " ".join(parts)


def notes(ledger: Chronicle) -> list[str]:
    state = ledger.state
    found = [
        _("Position {n}: {text}", n=step, text=wording.sentence(event))
        for step, event in ledger.happenings(events.Event)
        if isinstance(event, _NOTABLE)
    ]
    found += (_restart(restart, state) for restart in ledger.restarts())
    found += stall_report.lines(ledger, stalls.find(ledger))
    passes = ledger.happenings(events.Passed)
    timeouts = Counter(passed.player for _step, passed in passes if passed.reason == "timeout")
    found += (_("Time-outs of {name}: {n}.", name=name, n=n) for name, n in timeouts.items())
    found += (
        _(
            "{name} had no share in these rolls: {numbers}.",
            name=state.name(key),
            numbers=_ranges(numbers),
        )
        for key, numbers in ledger.rolls_without().items()
    )
    if not state.charter.has_known_bots and any(seat.bot for seat in state.seating.seats):
        found.append(
            _("The bots are of another version. Their moves are legal, but may not be their own.")
        )
    return found


def how_rolled(found: Derivation, state: State) -> list[str]:
    rolled, faces = found.rolled, found.faces
    lines = [
        _(
            "Roll {n}, at position {step}: {name} rolled a {die}.",
            n=rolled.number,
            step=found.position,
            name=rolled.player,
            die=rolled.die,
        )
    ]
    if found.draw:
        lines.append(_("That die comes from draw {n}.", n=found.draw))
    if found.drawn_in != rolled.number:
        lines.append(_("That die was held from roll {n}, and drawn like this.", n=found.drawn_in))
    for key, value in found.values.items():
        lines += [
            "  " + _("{name} had committed to", name=state.name(key)),
            "    " + found.commitments[key].hex(),
            "  " + (_("and revealed, last of all,") if key == found.last else _("and revealed")),
            "    " + value.hex(),
        ]
    if found.seed:
        lines += [
            _("With the game's id and the draw's number, these values hash to the seed"),
            "    " + found.seed.hex(),
            _("With the roll's number, that hashes to"),
        ]
    else:
        lines.append(_("With the game's id and the roll's number, these values hash to"))
    index = dice.index(found.block, len(faces))
    return [
        *lines,
        "    " + found.block.hex(),
        _(
            "Its first byte below {limit}, divided by {count}, leaves {index}.",
            limit=dice.limit(len(faces)),
            count=len(faces),
            index=index,
        ),
        _(
            "Counting from 0 among the faces {faces}, that is the {die}.",
            faces=" ".join(map(str, faces)),
            die=faces[index],
        ),
    ]


def agreement(files: tuple[str, str], states: tuple[State, State], found: Comparison) -> list[str]:
    (one, other), (ours, theirs) = files, states
    if ours.head == theirs.head:
        return [_("{one} and {other} agree.", one=one, other=other)]
    if not found.forked:
        short, long = files if ours.length < theirs.length else (other, one)
        return [
            _(
                "{short} is the same as {long} up to position {n}, and ends there.",
                short=short,
                long=long,
                n=found.common,
            )
        ]
    lines = [_("{one} and {other} fork at position {n}.", one=one, other=other, n=found.common + 1)]
    if found.on_both_sides:
        lines.append(
            _("Signed on both sides: {names}.", names=listed(ours.names(found.on_both_sides)))
        )
    if found.cheats:
        lines.append(
            _(
                "Signed two things at one position, which is cheating: {names}.",
                names=listed(ours.names(found.cheats)),
            )
        )
    else:
        cause = (
            _("Logs also fork when one side goes on unwitnessed.")
            if ours.unwitnessed or theirs.unwitnessed
            else _("Logs also fork when the table goes on without a player who was cut off.")
        )
        lines += [_("These logs cannot tell who is honest."), cause]
    return lines


def _origin(start: Start | None) -> list[str]:
    if start and start.continues:
        return [
            _("It continues game {id}, whose own log proves that part.", id=start.continues.hex())
        ]
    return [_("It is practice, from a position that was set up.")] if start else []


def _restart(restart: Restart, state: State) -> str:
    where = {"n": restart.position, "roll": restart.roll}
    if restart.was_dealt:
        return _(
            "Position {n}: The dice from roll {roll} on had been dealt, and were drawn again.",
            **where,
        )
    if restart.without:
        return _(
            "Position {n}: The draw for roll {roll} began again, without {names}.",
            names=listed(state.names(restart.without)),
            **where,
        )
    return _("Position {n}: The draw for roll {roll} began again, for the new table.", **where)


def _who(seat: Seat) -> str:
    holder = (
        _("key {print}", print=crypto.fingerprint(seat.key)) if seat.key else terms.bot_of(seat.bot)
    )
    return f"{terms.colour_name(seat.colour):<8}{seat.name} ({holder})"


def _ranges(numbers: list[int]) -> str:
    runs = (
        [n for _i, n in run] for _gap, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])
    )
    return ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)

"""The one-screen report of `analyze`: who was lucky, a chart, figures and the key moments."""

from collections import Counter
from collections.abc import Mapping, Sequence

from p2pludo.analysis.dice import Dice
from p2pludo.analysis.luck import Account, Analysis, Highlight
from p2pludo.bots.evaluation import CERTAIN
from p2pludo.protocol.events import Undone
from p2pludo.protocol.log.chronicle import Chronicle
from p2pludo.protocol.log.state import State
from p2pludo.protocol.wire.charter import MAX_NAME
from p2pludo.ui.drawing.spans import padded, wrapped
from p2pludo.ui.text import hints, landmarks
from p2pludo.ui.text.characters import listed
from p2pludo.ui.text.language import _, ngettext

ROWS = 23  # of a screen, less the shell's prompt
COLUMNS = 80
_NAME = 10
_ROW = "{} {:>12} {:>12}  {:<22} {}"
_CHART = 62
_BLOCKS, _ASCII_BLOCKS = " ▁▂▃▄▅▆▇█", " .,:-=+*#"
_SURPRISING = 0.05
_LUCKY = CERTAIN // 20  # the least lead in luck that is mentioned
_BETTER = 0.05  # the least lead in play (cost as a share of `at_stake`) that is mentioned
_ENOUGH_CHOICES = 5  # to judge somebody's play


def report(analysis: Analysis, ledger: Chronicle, ascii_only: bool, rows: int = ROWS) -> list[str]:
    state = ledger.state
    preface = "" if ledger.finished else _("The game is unfinished. So far:")
    accounts, blocks = analysis.accounts, _ASCII_BLOCKS if ascii_only else _BLOCKS
    names = {a.side: padded(_name(state, a.side, _NAME // 2), _NAME) for a in accounts}
    height = 2 if len(accounts) <= 3 else 1
    lines = [f"{preface} {answer(analysis, state)}".strip(), *take_backs(ledger)]
    lines.append(_("Chance of winning, from the start to position {n}", n=state.position))
    for account in accounts:
        *upper, base = _chart(account.chances, height, blocks)
        lines += [f"{'':<{_NAME}} |{row}|" for row in upper]
        lines.append(f"{names[account.side]} |{base}| {account.chances[-1] / CERTAIN:>4.0%}")

    lines.append(_("What the dice added to it, in percentage points, and how well each one chose:"))
    titles = _("own dice"), _("others' dice"), _("chose the best move"), _("rolls of 1 to 6")
    lines.append(_ROW.format(" " * _NAME, *titles))
    lines += [_account(names[account.side], account) for account in accounts]
    lines.append(dice_verdict(accounts, state))

    # As many highlights as the screen has room for, but at least one of each kind.
    pages = [_broken([*lines, *_highlights(analysis, state, count)]) for count in (3, 2, 1)]
    return next((page for page in pages if len(page) <= rows), pages[-1])


def answer(analysis: Analysis, state: State) -> str:
    """A sentence that says who was lucky, and who played better.

    Play is judged by what a side's choices cost, as a share of what the worst choices would have
    cost. The cost alone would count against whoever leads, since they have the most to lose.
    """
    accounts = analysis.accounts
    most_turns = max(account.turns for account in accounts)
    judged = [account for account in accounts if _can_be_judged(account, most_turns, state)]
    lucky = _leaders({a.side: a.luck + a.luck_from_others for a in accounts}, _LUCKY, state)
    best = _leaders({a.side: -a.cost / a.at_stake for a in judged}, _BETTER, state)
    dice = _("The dice favoured nobody")
    if lucky:
        dice = ngettext(
            "{names} had the most luck",
            "{names} had the most luck",
            len(lucky),
            names=listed(lucky),
        )
    if len(judged) < 2 and sum(map(_has_chosen_enough, accounts)) >= 2:
        return f"{dice}."  # the choices were enough, but people came or went, so none is compared
    if len(judged) < 2:
        return _("{dice}, and there were too few choices to say who played better.", dice=dice)
    if not best:
        return _("{dice}, and nobody played better than the others.", dice=dice)
    if best == lucky:
        return ngettext(
            "{dice}, and played best too.", "{dice}, and played best too.", len(best), dice=dice
        )
    if set(best) & set(lucky):
        return ngettext(
            "{dice}, and {names} played best.",
            "{dice}, and {names} played best.",
            len(best),
            dice=dice,
            names=listed(best),
        )
    return ngettext(
        "{dice}, but {names} played best.",
        "{dice}, but {names} played best.",
        len(best),
        dice=dice,
        names=listed(best),
    )


def _can_be_judged(account: Account, most_turns: int, state: State) -> bool:
    """Whether a side made enough choices, was there for half the game, and kept its player."""
    was_there = 2 * account.turns >= most_turns
    seats = state.seats_of(account.side)
    is_replaced = all(seat.name in state.replaced or seat.key in state.seated_in for seat in seats)
    return _has_chosen_enough(account) and was_there and not is_replaced


def _has_chosen_enough(account: Account) -> bool:
    return account.choices >= _ENOUGH_CHOICES and account.at_stake > 0


def _leaders(scores: Mapping[int, float], margin: float, state: State) -> list[str]:
    """The names of the best side and of those within the margin of it, unless that is all sides."""
    sides = [side for side, score in scores.items() if score > max(scores.values()) - margin]
    names = [seat.name for side in sides for seat in state.seats_of(side)]
    return names if len(sides) < len(scores) else []


def _highlights(analysis: Analysis, state: State, count: int) -> list[str]:
    turning = [
        _("  position {step}: {what}", step=found.roll.step, what=turning_point(found, state))
        for found in analysis.turning_points[:count]
    ]
    worst = [
        _("  position {step}: {what}", step=found.roll.step, what=mistake(found))
        for found in analysis.worst_moves[:count]
    ]
    return [
        _("Turning points (see one with: p2pludo replay LOG --step N)"),
        *turning,
        _("Mistakes") if worst else _("No person made a move that cost anything."),
        *worst,
    ]


def _broken(lines: list[str]) -> list[str]:
    return [part for line in lines for part in wrapped(line, COLUMNS)]


def _chart(chances: Sequence[int], height: int, blocks: str) -> list[str]:
    """Bars from 0 to 100%, the top row first."""
    steps = len(blocks) - 1
    samples = (chances[column * (len(chances) - 1) // (_CHART - 1)] for column in range(_CHART))
    levels = [round(chance * height * steps / CERTAIN) for chance in samples]
    return [
        "".join(blocks[max(0, min(level - row * steps, steps))] for level in levels)
        for row in reversed(range(height))
    ]


def _points(millionths: int) -> str:
    points = round(100 * millionths / CERTAIN)
    return f"{points:+}" if points else "0"


def _account(name: str, account: Account) -> str:
    luck, others = map(_points, (account.luck, account.luck_from_others))
    counts = " ".join(f"{count:>2}" for count in account.dice.counts)
    best = _("{n} of {choices} times", n=account.best_choices, choices=account.choices)
    return _ROW.format(name, luck, others, best, counts)


def dice_verdict(accounts: Sequence[Account], state: State) -> str:
    if state.game.rules.dice == "balanced":
        return _("The dice came from bags, so everyone got each number about equally often.")
    judged: dict[int, Dice] = {a.side: a.dice for a in accounts if a.dice.as_uneven is not None}
    if not judged:
        return _("There were too few rolls to judge the dice.")
    side = min(judged, key=lambda side: judged[side].as_uneven or 0)
    chance = 1 - (1 - (judged[side].as_uneven or 0)) ** len(judged)  # for any of the sides
    name = _name(state, side)
    if chance >= _SURPRISING:
        return _("Everyone's rolls are as even as a fair die makes them.")
    return _(
        "Fair dice give someone rolls as uneven as {name}'s in 1 game of {n}.",
        name=name,
        n=round(1 / max(chance, 1e-9)),
    )


def turning_point(highlight: Highlight, state: State) -> str:
    roll = highlight.roll
    captures = roll.move and roll.game.victim(roll.move)
    name = roll.player
    what = (
        _("{name} captures with a {die}", name=name, die=roll.die)
        if captures
        else _("{name} rolls a {die}", name=name, die=roll.die)
    )
    affected = [seat.name for seat in state.seats_of(highlight.affected)]
    return ngettext(
        "{what}; {names} goes from {before:.0%} to {after:.0%}",
        "{what}; {names} go from {before:.0%} to {after:.0%}",
        len(affected),
        what=what,
        names=listed(affected),
        before=highlight.before / CERTAIN,
        after=highlight.after / CERTAIN,
    )


def mistake(highlight: Highlight) -> str:
    """A mistake in words: which move would have been better, why, and by how much."""
    roll, better = highlight.roll, highlight.better
    assert better
    rolled = roll.game.roll(roll.die)
    advice = _(
        "{name} should have played the {die} with {piece}: {reason}.",
        name=_("{name} (timed out)", name=roll.player) if roll.passed else roll.player,
        die=roll.die,
        piece=landmarks.piece(rolled, better),
        reason=hints.reason_for(rolled, better),
    )
    if games := round(100 * highlight.cost / CERTAIN):
        gain = ngettext(
            "That wins about one game more in 100.", "That wins about {n} games more in 100.", games
        )
    else:
        gain = _("That is only a little better.")
    return f"{advice} {gain}"


def take_backs(ledger: Chronicle) -> list[str]:
    counts = Counter(undone.player for _step, undone in ledger.happenings(Undone))
    return [
        ngettext("{name} took one move back.", "{name} took {n} moves back.", count, name=name)
        for name, count in counts.items()
    ]


def _name(state: State, side: int, first: int = MAX_NAME) -> str:
    """A side's name, such as Ann+Bob. The first partner's name is cut to `first` characters."""
    *partner, last = (seat.name for seat in state.seats_of(side))
    return "+".join([*(name[:first] for name in partner), last])

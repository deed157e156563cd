"""Every preset and every option in a line each, for those who look for the rules that they know."""

from p2pludo.protocol.wire.charter import MAX_TIMER, MIN_TIMER, Settings
from p2pludo.rules import Rules
from p2pludo.rules.options import OPTIONS, PRESETS, Value, spell, values_of
from p2pludo.ui.text.language import _


def of_rules(rules: Rules) -> list[str]:
    """The presets and the options, as the command line spells them."""
    return [
        _("Presets, for --rules NAME:"),
        *_presets(),
        _("Options, for --rule OPTION=VALUE. The present value comes first:"),
        *_options(rules),
    ]


def of_table(settings: Settings) -> list[str]:
    """The presets and the options for `set` in the lobby, with the table's own settings."""
    timers = f"{settings.timer or 'off'}|{'off|' * bool(settings.timer)}{MIN_TIMER}-{MAX_TIMER}"
    return [
        _("Presets, for: set preset NAME"),
        *_presets(),
        _("Options, for: set OPTION VALUE. The present value comes first:"),
        *_options(settings.rules),
        _line(f"timer {timers}", _("seconds for a choice")),
        _line(_choice("auto_move", settings.auto_move), _("your only move is played for you")),
        _line(_choice("hints", settings.hints), _("hint is allowed")),
        _line("seats 2-6|any", _("how many the table waits for")),
    ]


def presets() -> dict[str, str]:
    """Each preset's description, in a few words."""
    return {
        "official": _("Mensch ärgere Dich nicht, by the rules in the box"),
        "casual": _("the same with fewer musts and fairer dice, until the first is home"),
        "quick": _("two pieces each and three tries: a quarter as long"),
        "ludo": _("the English game, with barriers and the rule of three sixes"),
        "mobile": _("Ludo as phone apps play it, with stars and extra rolls"),
    }


def _presets() -> list[str]:
    return [f"  {name:<10}{presets()[name]}" for name in PRESETS]


def _options(rules: Rules) -> list[str]:
    meanings = {
        "start_out": _("one piece begins on the start"),
        "must_enter": _("a six must bring a piece out"),
        "clear_start": _("the start must be cleared"),
        "capture": _("whether you may leave a capture out"),
        "capture_bonus": _("a capture earns another roll"),
        "safe_starts": _("nobody lands on an occupied start"),
        "three_tries": _("three tries for a six"),
        "goal_jump": _("pieces in the goal may be passed"),
        "play_on": _("the others play on for places"),
        "two_colours": _("two players, with two colours each"),
        "dice": _("an ordinary die, or a bag of twelve"),
        "board": _("the German board, or the English one"),
        "pieces": _("for each colour"),
        "stacks": _("two on a field are safe, or bar the way"),
        "stars": _("starts and stars shelter everyone"),
        "three_sixes": _("a third six ends the turn"),
        "goal_bonus": _("a piece that arrives earns another roll"),
        "backward_capture": _("you may also capture backward"),
        "teams": _("opposite colours play together"),
    }
    return [_line(_choice(option, getattr(rules, option)), meanings[option]) for option in OPTIONS]


def _choice(option: str, present: Value) -> str:
    return option + " " + "|".join(dict.fromkeys([spell(present), *values_of(option)]))


def _line(choice: str, meaning: str) -> str:
    return f"  {choice:<31}{meaning}"

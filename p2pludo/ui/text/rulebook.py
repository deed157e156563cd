"""The rules as one table plays them, in plain words and on one screen."""

from p2pludo.protocol.wire.charter import Settings
from p2pludo.rules import Rules
from p2pludo.rules.options import OPTIONS, PRESETS, spell
from p2pludo.ui.text.language import _

_GOES_WITHOUT_SAYING = {
    *("board=classic", "board=ludo", "pieces=4", "stacks=off", "stars=off"),
    *("capture_bonus=off", "safe_starts=off", "three_tries=off", "two_colours=off", "teams=off"),
    *("three_sixes=off", "goal_bonus=off", "backward_capture=off"),
}


def title(rules: Rules) -> str:
    """The nearest preset, and how these rules differ from it."""
    preset = rules.nearest_preset()
    changes = (f"{name}={value}" for name, value in rules.differences(PRESETS[preset]).items())
    return ", ".join([preset, *changes])


def differences(rules: Rules) -> list[str]:
    changed = rules.differences(PRESETS[rules.nearest_preset()])
    return [_meaning_under(rules, option, value) for option, value in changed.items()]


def table_settings(settings: Settings) -> list[str]:
    return [
        _("You have {n} s for a choice, or your turn passes.", n=settings.timer)
        if settings.timer
        else _("There is no timer."),
        _("Your only legal move is played for you.")
        if settings.auto_move
        else _("You make every move yourself."),
        *([] if settings.hints else [_("Hints are off.")]),
    ]


def aim(rules: Rules = PRESETS["official"]) -> str:
    if rules.board == "ludo":
        return _("Race your pieces once round the track, clockwise, up your lane to the centre.")
    return _("Race your pieces once round the track, clockwise, and into your goal.")


def teach(settings: Settings) -> list[str]:
    rules = settings.rules
    changed = rules.differences(PRESETS[rules.nearest_preset()])
    values = {option: spell(getattr(rules, option)) for option in OPTIONS}
    # With further options the page has no room to say that the die is an ordinary one.
    unsaid = _GOES_WITHOUT_SAYING | (set() if rules.is_basic else {"dice=uniform"})
    return [
        _("Rules: {title}", title=title(rules)),
        "",
        aim(rules),
        _("The highest roll begins. A roll moves one piece by the whole number."),
        _("Only a six brings a piece from your yard to your start. A six rolls again."),
        _("Land on another's piece to send it back to its yard; never on your own.")
        if rules.stacks == "off"
        else _("Land on another's single piece to send it back to its yard."),
        _("You must move if you can. The centre takes the exact number.")
        if rules.board == "ludo"
        else _("You must move if you can, but not beyond goal field d."),
        "",
        *(
            ("* " if option in changed else "- ") + _meaning_under(rules, option, value)
            for option, value in values.items()
            if option in changed or f"{option}={value}" not in unsaid
        ),
        *("- " + line for line in table_settings(settings)),
        *([_("(* differs from the preset)")] if changed else []),
    ]


def _meaning_under(rules: Rules, option: str, value: str) -> str:
    """An option's sentence, adapted where the board or another option changes its meaning."""
    match option, value, rules.board:
        case "goal_jump", "on", "ludo":
            return _("Pieces in the lane may be passed.")
        case "goal_jump", "off", "ludo":
            return _("Pieces in the lane may not be passed.")
        case "stars", "on", "classic":
            return _("Starts are shelters: all may share them, and nobody is captured.")
        case "safe_starts", _value, _board if rules.stars:
            return _("safe_starts does not apply, since the starts are shelters.")
    return meaning(option, value)


def meaning(option: str, value: str) -> str:
    return {
        "start_out=on": _("One piece begins on your start field."),
        "start_out=off": _("All pieces begin in the yard."),
        "must_enter=on": _("If a six can bring a piece out, it must."),
        "must_enter=off": _("A six may bring a piece out or move another."),
        "clear_start=on": _("While pieces wait in your yard, your start must be cleared first."),
        "clear_start=off": _("A piece may stay on your start field."),
        "capture=optional": _("You may capture, but need not."),
        "capture=must": _("If you can capture, you must. That comes before all other rules."),
        "capture=penalty": _("Miss a capture, and the piece that could have made it goes back."),
        "capture_bonus=on": _("A capture earns another roll."),
        "capture_bonus=off": _("A capture earns no extra roll."),
        "safe_starts=on": _("A piece on any start field is safe: nobody may land there."),
        "safe_starts=off": _("No field of the track is safe."),
        "three_tries=on": _("With no piece that could move, you have three tries for a six."),
        "three_tries=off": _("You have one try for a six."),
        "goal_jump=on": _("Pieces in the goal may be passed."),
        "goal_jump=off": _("Pieces in the goal may not be passed."),
        "play_on=on": _("The first one home wins, and the others play on for places."),
        "play_on=off": _("The first one home wins, and the game ends."),
        "two_colours=on": _("Each player has two colours, as partners, and needs both home."),
        "two_colours=off": _("Each player has one colour."),
        "dice=uniform": _("The die is an ordinary one."),
        "dice=balanced": _(
            "Each colour draws from a bag with two of each number: no long droughts."
        ),
        "board=classic": _("The board is the German one, with a goal field for each piece."),
        "board=ludo": _("The board is the English one, with lanes and a centre."),
        "pieces=2": _("Each colour has two pieces."),
        "pieces=3": _("Each colour has three pieces."),
        "pieces=4": _("Each colour has four pieces."),
        "stacks=off": _("Your pieces may not share a field."),
        "stacks=safe": _("Your pieces may share a field. Nobody else can land on two or more."),
        "stacks=barrier": _(
            "Two of your pieces on one field are a barrier: no rival gets on or past."
        ),
        "stars=on": _("Starts and stars are shelters: all may share them, and nobody is captured."),
        "stars=off": _("There are no shelters."),
        "three_sixes=on": _("A third six in a row is not played, and ends your turn."),
        "three_sixes=off": _("Any number of sixes may follow each other."),
        "goal_bonus=on": _("A piece that arrives earns another roll."),
        "goal_bonus=off": _("A piece that arrives earns no extra roll."),
        "backward_capture=on": _("You may go backward to capture, but not behind your start."),
        "backward_capture=off": _("Pieces go forward only."),
        "teams=on": _("Opposite colours are partners: they win together, and spare each other."),
        "teams=off": _("Nobody has a partner."),
    }[f"{option}={value}"]

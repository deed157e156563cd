"""The house rules: every option, the presets, and how people spell them."""

from dataclasses import dataclass, fields, replace
from typing import Literal, get_args

from p2pludo.problem import Problem, nearest

Value = bool | int | str

_SWITCH = {"on": True, "yes": True, "true": True, "off": False, "no": False, "false": False}


@dataclass(frozen=True, slots=True)
class Rules:
    """One combination of options. The defaults are the `official` preset.

    An option is a switch, or else its annotation lists the values that it takes.
    """

    start_out: bool = True
    must_enter: bool = True
    clear_start: bool = True
    capture: Literal["optional", "must", "penalty"] = "optional"
    capture_bonus: bool = False
    safe_starts: bool = False
    three_tries: bool = False
    goal_jump: bool = True
    play_on: bool = True
    two_colours: bool = False
    dice: Literal["uniform", "balanced"] = "uniform"
    board: Literal["classic", "ludo"] = "classic"
    pieces: Literal[2, 3, 4] = 4
    stacks: Literal["off", "safe", "barrier"] = "off"
    stars: bool = False
    three_sixes: bool = False
    goal_bonus: bool = False
    backward_capture: bool = False
    teams: bool = False

    def __post_init__(self) -> None:
        for option in OPTIONS:
            object.__setattr__(self, option, read_value(option, getattr(self, option)))
        if self.teams and self.two_colours:
            raise Problem(
                "teams and two_colours exclude each other: one is for 4 or 6 players, one for 2."
            )

    @staticmethod
    def preset(name: str = "official", /, **options: Value) -> "Rules":
        """One of the `PRESETS`, with any options changed."""
        rules = PRESETS.get(name.strip().lower())
        if rules is None:
            raise Problem(
                "There is no preset {name!r}. Choose from: {good}.",
                name=name,
                good=", ".join(PRESETS),
            )
        return rules.changed(**options)

    def changed(self, /, **options: Value) -> "Rules":
        """These rules with some options changed. Names and values may be spelled as typed."""
        return replace(self, **{read_option(name): value for name, value in options.items()})  # type: ignore[arg-type]

    def differences(self, other: "Rules") -> dict[str, str]:
        """The options in which these rules differ from `other`, with their values here."""
        return {
            option: spell(getattr(self, option))
            for option in OPTIONS
            if getattr(self, option) != getattr(other, option)
        }

    def nearest_preset(self) -> str:
        """The most similar preset. If these rules are `is_basic`, only basic presets count."""
        names = [name for name in PRESETS if PRESETS[name].is_basic or not self.is_basic]
        return min(names, key=lambda name: len(self.differences(PRESETS[name])))

    @property
    def is_basic(self) -> bool:
        """Whether every option but the `BASIC_OPTIONS` is as in `official`."""
        return self.differences(PRESETS["official"]).keys() <= set(BASIC_OPTIONS)


OPTIONS = tuple(field.name for field in fields(Rules))
BASIC_OPTIONS = OPTIONS[: OPTIONS.index("board")]
"""The first release's options. Rules with only these keep their names and their bots' play."""

_CHOICES: dict[str, dict[str, Value]] = {
    field.name: {str(value): value for value in values}
    for field in fields(Rules)
    if (values := get_args(field.type))
}


def values_of(option: str) -> tuple[str, ...]:
    return tuple(_CHOICES.get(option, ("on", "off")))


def spell(value: Value) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else str(value)


def read_option(text: str, known: tuple[str, ...] = OPTIONS) -> str:
    """The option that `text` names, in any letter case and with `-` or `_`."""
    option = text.strip().lower().replace("-", "_")
    if option in known:
        return option
    if guess := nearest(option, known):
        raise Problem("There is no option {name!r}. Did you mean {guess}?", name=text, guess=guess)
    raise Problem(
        "There is no option {name!r}. Choose from: {good}.", name=text, good=", ".join(known)
    )


def read_value(option: str, value: Value) -> Value:
    """Parse a value for an option. Any option without a list of choices is a switch."""
    word = str(value).strip().lower()
    word = spell(_SWITCH.get(word, word))  # `stacks=no` is as good as `stacks=off`
    if word in (values := _CHOICES.get(option, _SWITCH)):
        return values[word]
    raise Problem(
        "{option} cannot be {value!r}. Choose from: {good}.",
        option=option,
        value=value,
        good=", ".join(values_of(option)),
    )


_CASUAL = Rules(
    start_out=False, must_enter=False, clear_start=False, play_on=False, dice="balanced"
)
_LUDO = replace(_CASUAL, dice="uniform", board="ludo", stacks="barrier", three_sixes=True)

PRESETS = {
    "official": Rules(),
    "casual": _CASUAL,
    "quick": Rules(pieces=2, three_tries=True, play_on=False),
    "ludo": _LUDO,
    "mobile": replace(_LUDO, stacks="safe", stars=True, capture_bonus=True, goal_bonus=True),
}

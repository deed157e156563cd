"""The house rules: every option, the two presets, and how people spell them."""

from dataclasses import dataclass, fields, replace
from typing import Literal

from p2pludo.rules.problem import Problem, nearest

Value = bool | str

_SWITCH = {"on": True, "yes": True, "true": True, "off": False, "no": False, "false": False}
_CHOICES = {"capture": ("optional", "must", "penalty"), "dice": ("uniform", "balanced")}


@dataclass(frozen=True, slots=True)
class Rules:
    """One combination of options. The defaults are the `official` preset."""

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

    def __post_init__(self) -> None:
        for option in OPTIONS:
            object.__setattr__(self, option, read_value(option, getattr(self, option)))

    @staticmethod
    def preset(name: str = "official", /, **options: Value) -> "Rules":
        """The preset `official` or `casual`, with any options changed."""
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
        return min(PRESETS, key=lambda name: len(self.differences(PRESETS[name])))


OPTIONS = tuple(field.name for field in fields(Rules))


def values_of(option: str) -> tuple[str, ...]:
    return _CHOICES.get(option, ("on", "off"))


def spell(value: Value) -> str:
    return value if isinstance(value, str) else "on" if value else "off"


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
    """The value that an option takes. Any option without a list of choices is a switch."""
    word = str(value).strip().lower()
    if word in _CHOICES.get(option, ()):
        return word
    if word in _SWITCH and option not in _CHOICES:
        return _SWITCH[word]
    raise Problem(
        "{option} cannot be {value!r}. Choose from: {good}.",
        option=option,
        value=value,
        good=", ".join(values_of(option)),
    )


PRESETS = {
    "official": Rules(),
    "casual": Rules(
        start_out=False, must_enter=False, clear_start=False, play_on=False, dice="balanced"
    ),
}

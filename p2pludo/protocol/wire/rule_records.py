"""The two forms that `Rules` take on the wire. Neither changes when the game gains an option."""

from dataclasses import asdict, astuple, dataclass
from typing import Annotated, Any, Literal

from p2pludo.problem import Problem
from p2pludo.protocol.wire import versions
from p2pludo.protocol.wire.codec import Size, reader
from p2pludo.protocol.wire.errors import Malformed, TooNew
from p2pludo.rules import Rules
from p2pludo.rules.options import PRESETS, read_option, read_value


@dataclass(frozen=True, slots=True)
class FixedRules:
    """The rules as version 1 writes them: exactly these options, in this order."""

    start_out: bool
    must_enter: bool
    clear_start: bool
    capture: Literal["optional", "must", "penalty"]
    capture_bonus: bool
    safe_starts: bool
    three_tries: bool
    goal_jump: bool
    play_on: bool
    two_colours: bool
    dice: Literal["uniform", "balanced"]


@dataclass(frozen=True, slots=True)
class NamedOption:
    """An option in version 2, which lists by name just those that differ from `official`."""

    name: Annotated[str, Size(1, 32)]
    value: Annotated[str, Size(1, 32)]


def least_version(rules: Rules) -> int:
    """The first version whose records can hold these rules."""
    return versions.FIRST if rules.is_basic else versions.SECOND


def write(rules: Rules, version: int) -> tuple[Any, ...]:
    if version == versions.FIRST:
        return tuple(getattr(rules, name) for name in FixedRules.__match_args__)
    return tuple(sorted(rules.differences(PRESETS["official"]).items()))


def read(raw: tuple[Any, ...], version: int | None) -> Rules:
    """Decode the rules. With no `version`, as in a lobby, they must be in the earliest form."""
    is_fixed = version == versions.FIRST if version else bool(raw) and type(raw[0]) is bool
    rules = Rules(**asdict(reader(FixedRules)(raw))) if is_fixed else _read_named(raw)
    if write(rules, version or least_version(rules)) != raw:
        raise Malformed("the rules are not written in their one form")
    return rules


def _read_named(raw: tuple[Any, ...]) -> Rules:
    options = {}
    for name, value in map(astuple, reader(tuple[NamedOption, ...])(raw)):
        try:
            option = read_option(name)
            options[option] = read_value(option, value)
        except Problem:
            raise TooNew(
                "This game needs a newer p2pludo, for the rule {rule!r}. Upgrade, and try again.",
                rule=f"{name}={value}",
            ) from None
    return PRESETS["official"].changed(**options)

"""`Rules` on the wire: just the options that differ from `official`, by name.

So adding an option to the program changes the bytes of no charter that does not use it.
"""

from dataclasses import astuple, dataclass
from typing import Annotated, Any

from p2pludo.problem import Problem
from p2pludo.protocol.wire.codec import Size, reader
from p2pludo.protocol.wire.errors import Malformed, TooNew
from p2pludo.rules import Rules
from p2pludo.rules.options import PRESETS, read_option, read_value


@dataclass(frozen=True, slots=True)
class NamedOption:
    name: Annotated[str, Size(1, 32)]
    value: Annotated[str, Size(1, 32)]


def write(rules: Rules) -> tuple[Any, ...]:
    return tuple(sorted(rules.differences(PRESETS["official"]).items()))


def read(raw: tuple[Any, ...]) -> Rules:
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
    rules = PRESETS["official"].changed(**options)
    if write(rules) != raw:
        raise Malformed("the rules are not written in their one form")
    return rules

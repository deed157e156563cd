"""`frozen` makes a class an immutable record. It behaves as a frozen dataclass with slots does.

It is one, too, so `replace`, `fields` and `match` work on it. But `dataclass` compiles six methods
for each class, which for our hundred classes takes longer than all the rest of our start. Here
the classes share their methods' code.
"""

from collections.abc import Callable
from dataclasses import MISSING, FrozenInstanceError, dataclass, fields
from operator import attrgetter
from typing import Any, NoReturn, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True)
def frozen(cls: type[T]) -> type[T]:
    """A field may have a plain default, and `__post_init__` may check the values."""
    cls.__doc__ = cls.__doc__ or cls.__name__  # or else `dataclass` works one out, slowly
    record: Any = dataclass(init=False, repr=False, eq=False, slots=True)(cls)
    record.__dataclass_params__.frozen = True  # so that a frozen dataclass may inherit from it
    contents = attrgetter("__class__", *record.__match_args__)

    def equals(self: object, other: object) -> Any:
        is_alike = type(other) is type(self)
        return contents(self) == contents(other) if is_alike else NotImplemented

    record.__init__ = _initialiser(record)
    record.__eq__ = equals
    record.__hash__ = lambda self: hash(contents(self))
    record.__repr__ = _written_out
    record.__reduce__ = lambda self: (type(self), tuple(_values(self).values()))
    record.__setattr__ = record.__delattr__ = _refuse_change
    return record  # type: ignore[no-any-return]


def _initialiser(cls: Any) -> Callable[..., None]:
    names, is_checked = cls.__match_args__, hasattr(cls, "__post_init__")
    setters = [getattr(cls, name).__set__ for name in names]
    defaults = {field.name: field.default for field in fields(cls) if field.default is not MISSING}
    usual = tuple(defaults.values())
    tails = {len(names) - count: usual[-count:] for count in range(1, len(usual) + 1)}

    def missing(given: int, named: dict[str, Any]) -> tuple[Any, ...]:
        """The values that follow those given by position."""
        if not named and given in tails:
            return tails[given]
        rest = [named.pop(name, defaults.get(name, MISSING)) for name in names[given:]]
        if named or given > len(names) or any(value is MISSING for value in rest):
            raise TypeError(f"{cls.__name__} takes one value for each of: {', '.join(names)}")
        return tuple(rest)

    def initialise(self: Any, /, *values: Any, **named: Any) -> None:
        if named or len(values) != len(setters):
            values += missing(len(values), named)
        for put, value in zip(setters, values):  # noqa: B905
            put(self, value)
        if is_checked:
            self.__post_init__()

    return initialise


def _values(record: Any) -> dict[str, Any]:
    return {name: getattr(record, name) for name in record.__match_args__}


def _written_out(self: Any) -> str:
    values = (f"{name}={value!r}" for name, value in _values(self).items())
    return f"{type(self).__qualname__}({', '.join(values)})"


def _refuse_change(self: object, name: str, value: object = None) -> NoReturn:
    raise FrozenInstanceError(f"{name} of a {type(self).__name__} cannot be changed")

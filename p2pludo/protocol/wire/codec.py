"""Frozen records to msgpack and back, in exactly one encoding and within declared sizes.

A record is the array of its fields. If its class has a `kind`, that string comes first. The members
of a union are told apart by their kind and their number of fields. The annotations are the schema:
a reader is built from them once, and lets nothing else through.
"""

import dataclasses
import itertools
import operator
from collections.abc import Callable, Iterator
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

import msgpack

from p2pludo.problem import Problem
from p2pludo.protocol.wire.errors import Malformed

Reader = Callable[[Any], Any]

MAX_BYTES = 1 << 20
MAX_ITEMS = 256
MAX_ARRAYS = 4096
MAX_INTEGER = (1 << 53) - 1


class Size(NamedTuple):
    """Annotates bytes, a string or a tuple with its least and greatest length."""

    least: int
    most: int


def encode(value: object) -> bytes:
    encoded: bytes = _packer.pack(value)
    return encoded


def decode(schema: Any, data: bytes) -> Any:
    """The value of type `schema` that `data` encodes. Raises `Malformed` if there is none."""
    return reader(schema)(unpack(data))


def unpack(data: bytes) -> Any:
    try:
        raw = msgpack.unpackb(
            data,
            use_list=False,
            max_array_len=MAX_ITEMS,
            max_bin_len=MAX_BYTES,
            max_str_len=MAX_BYTES,
            max_map_len=0,
            max_ext_len=0,
            list_hook=_array_counter() if len(data) > MAX_ARRAYS else None,
        )
        canonical = _packer.pack(raw) == data
    except (ValueError, msgpack.UnpackException):
        raise Malformed("the bytes are not msgpack within the size limits") from None
    if not canonical:
        raise Malformed("the bytes are not in msgpack's shortest form")
    return raw


@cache
def reader(schema: Any) -> Reader:
    """A function that checks unpacked msgpack against a type, and builds the value.

    A class may bring its own: `wire_reader(*type_arguments)`, with `to_wire()` for the way back.
    """
    origin, arguments = get_origin(schema), get_args(schema)
    if origin is Annotated and arguments[0] in (bytes, str):
        return _string(*arguments)
    if origin is Annotated:
        return _sized(reader(arguments[0]), arguments[1])
    if origin is Literal:
        return _scalar(str, lambda text: text in arguments)
    if origin is tuple:
        read_item, read_array = reader(arguments[0]), _scalar(tuple)
        return lambda raw: tuple(map(read_item, read_array(raw)))
    if hasattr(origin or schema, "wire_reader"):
        own_reader: Reader = (origin or schema).wire_reader(*arguments)
        return own_reader
    if type(None) in arguments:
        read_some = reader(arguments[0])
        return lambda raw: None if raw is None else read_some(raw)
    if arguments or hasattr(schema, "kind"):
        return _tagged(arguments or (schema,))
    if schema is None:
        return _scalar(type(None))
    if dataclasses.is_dataclass(schema):
        return _record(schema)
    return _scalar(int, lambda n: 0 <= n <= MAX_INTEGER) if schema is int else _scalar(schema)


def _as_array(record: Any) -> object:
    return _writer(record.__class__)(record)


@cache
def _writer(cls: Any) -> Callable[[Any], Any]:
    if hasattr(cls, "to_wire"):
        return operator.methodcaller("to_wire")
    names = ["kind"] * hasattr(cls, "kind") + [*cls.__match_args__]
    if len(names) == 1:  # `attrgetter` would give the bare value
        return lambda record: (getattr(record, names[0]),)
    return operator.attrgetter(*names)


_packer = msgpack.Packer(default=_as_array)


def _array_counter() -> Reader:
    """A hook that limits the number of arrays: an empty one is a byte to send, many to hold."""
    count = itertools.count(1)

    def note(array: object) -> object:
        if next(count) > MAX_ARRAYS:
            raise ValueError
        return array

    return note


def _scalar(expected: type, allowed: Callable[[Any], bool] | None = None) -> Reader:
    def read(raw: Any) -> Any:
        if type(raw) is not expected or (allowed and not allowed(raw)):
            raise Malformed("a field has the wrong type, or is out of range")
        return raw

    return read


def _string(expected: type[bytes | str], size: Size) -> Reader:
    """Checks the type and the length in one call, for speed: most fields are of this kind."""
    least, most = size

    def read(raw: Any) -> Any:
        if type(raw) is not expected or not least <= len(raw) <= most:
            raise Malformed("a field has the wrong type, or is too long or too short")
        return raw

    return read


def _sized(read_value: Reader, size: Size) -> Reader:
    least, most = size

    def read(raw: Any) -> Any:
        value = read_value(raw)
        if not least <= len(value) <= most:
            raise Malformed("a field is too long or too short")
        return value

    return read


def fields_reader(*schemas: Any) -> Callable[[Any], Iterator[Any]]:
    """A reader of an array that holds one value of each of these types."""
    readers = [reader(schema) for schema in schemas]

    def read(raw: Any) -> Iterator[Any]:
        if type(raw) is not tuple or len(raw) != len(readers):
            raise Malformed("a record has the wrong number of fields")
        return map(operator.call, readers, raw)

    return read


def _record(cls: Any) -> Reader:
    return building(cls, fields_reader(*[field.type for field in dataclasses.fields(cls)]))


def building(make: Callable[..., Any], read_fields: Callable[[Any], Iterator[Any]]) -> Reader:
    """A reader that calls `make` with the fields, which may check more than their types."""

    def read(raw: Any) -> Any:
        try:
            return make(*read_fields(raw))
        except Malformed:
            raise
        except Problem as problem:
            raise Malformed(problem.template, **problem.values) from None

    return read


def _tagged(classes: tuple[Any, ...]) -> Reader:
    readers = {(cls.kind, 1 + len(cls.__match_args__)): _record(cls) for cls in classes}
    kinds = {cls.kind for cls in classes}

    def read(raw: Any) -> Any:
        if type(raw) is not tuple or not raw or type(raw[0]) is not str or raw[0] not in kinds:
            raise Malformed("a record is of an unknown kind")
        if (read_record := readers.get((raw[0], len(raw)))) is None:
            raise Malformed("a record has the wrong number of fields")
        return read_record(raw[1:])

    return read

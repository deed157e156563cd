"""A record behaves as the frozen dataclass that programs written for the first release expect."""

import copy
import pickle
from dataclasses import FrozenInstanceError, astuple, dataclass, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from p2pludo.protocol.wire.records import frozen


@frozen
class Record:
    a: int
    b: int
    c: int = 3
    d: int = 4

    def __post_init__(self):
        if self.a < 0:
            raise ValueError


@dataclass(frozen=True, slots=True)
class Model:
    a: int
    b: int
    c: int = 3
    d: int = 4

    __post_init__ = Record.__post_init__


def outcome(kind, values, named):
    try:
        return repr(kind(*values, **named)).removeprefix(kind.__name__)
    except (TypeError, ValueError) as error:
        return type(error)


@given(st.lists(st.integers(-1, 9), max_size=5), st.sets(st.sampled_from("abcde"), max_size=3))
def test_it_takes_and_refuses_the_same_arguments(values, names):
    named = {name: ord(name) for name in names}
    assert outcome(Record, values, named) == outcome(Model, values, named)


def test_it_equals_only_its_own_kind_with_the_same_values():
    @frozen
    class Empty:
        pass

    assert len({Record(1, 2), Record(1, 2, 3, 4), Record(1, 2, d=5)}) == 2
    assert Record(1, 2) not in (Model(1, 2), (1, 2, 3, 4), Empty())
    assert Empty() == Empty()


def test_it_can_be_copied_but_not_changed():
    record = Record(1, 2, d=5)
    assert copy.deepcopy(record) == pickle.loads(pickle.dumps(record)) == record
    assert astuple(replace(record, b=7)) == (1, 7, 3, 5)
    with pytest.raises(FrozenInstanceError):
        record.a = 2
    with pytest.raises(FrozenInstanceError):
        del record.a


def test_a_frozen_dataclass_may_inherit_from_it():
    @dataclass(frozen=True)
    class Longer(Record):
        e: int = 5

    assert astuple(Longer(1, 2)) == (1, 2, 3, 4, 5)

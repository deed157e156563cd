"""Both verifiers read the same files, and the second does so without the program's help."""

import ast
import sys

import msgpack
import pytest

from tests.spec.encoding import InvalidLogError
from tests.spec.handmade import ANN, BOB, Writer, is_over, start_at
from tests.spec.pages import ROOT
from tests.spec.signing import pack_file
from tests.spec.verifier import verify


def imports_of(module):
    source = (ROOT / f"{module.replace('.', '/')}.py").read_text(encoding="utf-8")
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield "." * node.level + (node.module or "")


def test_imports_nothing_of_the_program():
    modules = ["tests.spec.verifier", "tests.spec.handmade", "tests.spec.older.handmade"]
    packages = set()
    for module in modules:  # The list grows by each of the verifier's modules that is found.
        for name in imports_of(module):
            if not name.startswith("tests.spec."):
                packages.add(name.split(".")[0])
            elif name not in modules:
                modules.append(name)
    assert packages - sys.stdlib_module_names == {"msgpack", "cryptography"}


def test_agrees_on_the_samples(assert_agrees):
    samples = sorted((ROOT / "tests" / "samples").glob("*.ludo"))
    assert samples
    for path in samples:
        assert_agrees(path)


def short_game():
    start = start_at([(39, 43), (39, 43), (), ()])
    writer = Writer([ANN, BOB], {"pieces": 2}, start=start).play_until(is_over)
    return writer.add(writer.end())


SHORT = short_game()


@pytest.mark.parametrize("header", [0, 1, 2, 4])
def test_refuses_a_header_that_differs_from_the_charter(header, judge):
    with pytest.raises(InvalidLogError, match="header"):
        judge(pack_file(SHORT.records, header))


SPOILT = {
    "nothing": (lambda log: [], "no charter"),
    "no charter": (lambda log: log[1:], "malformed"),
    "a second charter": (lambda log: [log[0], *log], "malformed"),
    "a step left out": (lambda log: [log[0], *log[2:]], "another head"),
    "a step twice": (lambda log: [*log[:2], *log[1:]], "another head"),
    "a long form": (lambda log: [*log[:2], b"\xdc\0\4" + msgpack.packb(log[2])[1:]], "shortest"),
    "a byte after a value": (lambda log: [log[0], msgpack.packb(log[1]) + b"\0"], "not msgpack"),
    "a field too many": (lambda log: [*log[:2], [*log[2], None]], "malformed"),
    "a huge record": (lambda log: [log[0], bytes(64 * 1024 + 1)], "too large"),
    "a record after the end": (lambda log: [*log, b""], "follows the end"),
    "a second end": (lambda log: [*log, log[-1]], "follows the end"),
}


@pytest.mark.parametrize(("spoil", "complaint"), SPOILT.values(), ids=SPOILT)
def test_refuses_spoilt_records(spoil, complaint, judge):
    with pytest.raises(InvalidLogError, match=complaint):
        judge(pack_file(spoil(SHORT.records), version=3))


def test_refuses_another_format(judge):
    with pytest.raises(InvalidLogError, match="format"):
        judge(b"\x88" + SHORT.file()[1:])


def test_refuses_a_byte_after_the_end(judge):
    with pytest.raises(InvalidLogError, match="follows the end"):
        judge(SHORT.file() + b"\0")


def test_a_cut_file_is_valid_and_unfinished(judge):
    whole = judge(SHORT.file())
    assert whole.finished
    assert judge(SHORT.file()[:-1]) == whole._replace(finished=False)


def test_a_flipped_bit_never_yields_a_die():
    data = pack_file(SHORT.records[:3], version=3)
    assert verify(data).dice
    for offset in range(0, len(data), 5):
        try:
            result = verify(data[:offset] + bytes([data[offset] ^ 1]) + data[offset + 1 :])
        except InvalidLogError:
            continue
        assert not result.dice  # A record that claims to be longer looks like a cut file.

"""Finds the guards in a module, and gives its source without each one in turn."""

import ast
import re
from typing import NamedTuple

# Calls that only check something, or only make something last.
_GUARDING_CALL = re.compile(r"^_?(check|sync|remember|read_greeting|gave_wrong|wait_for_turn)")


class Removal(NamedTuple):
    line: int
    guard: str
    source: str  # of the whole module, without that guard


def removals(source, predicates=()):
    """A guard is a condition for raising an error, a `Sync()`, or a call that checks or syncs.

    In the functions named in `predicates`, each part of any condition is a guard.
    """
    tree = ast.parse(source)
    found = dict(_guards(tree, predicates))
    for node in sorted(found, key=lambda node: (node.lineno, node.col_offset)):
        yield Removal(node.lineno, ast.unparse(node), _replaced(source, node, found[node]))


def _guards(tree, predicates):
    """Each guard's expression, with the text that switches it off."""
    for node in ast.walk(tree):
        match node:
            case ast.If(test=test, body=[*_, ast.Raise()]):
                yield from _parts(test, neutral=False)
            case ast.Expr(ast.Call(func) | ast.Await(ast.Call(func))):
                if _GUARDING_CALL.match(getattr(func, "attr", None) or getattr(func, "id", "")):
                    yield node.value, "None"
            case ast.Call(ast.Name("Sync")):
                yield node, "None"
            case ast.FunctionDef(name=name) if name in predicates:
                for inner in ast.walk(node):
                    if isinstance(inner, ast.BoolOp) and isinstance(inner.op, ast.And):
                        yield from _parts(inner, neutral=True)
                    elif isinstance(inner, ast.If) and not isinstance(inner.test, ast.BoolOp):
                        yield inner.test, "False"


def _parts(test, neutral):
    """The conditions that each suffice to make `test` differ from `neutral`."""
    match test:
        case ast.UnaryOp(ast.Not(), ast.BoolOp() as inner):
            yield from _parts(inner, not neutral)
        case ast.BoolOp(op, values) if isinstance(op, ast.And) == neutral:
            for value in values:
                yield from _parts(value, neutral)
        case _:
            yield test, str(neutral)


def _replaced(source, node, text):
    lines = source.encode().splitlines(keepends=True)  # columns are counted in bytes
    before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
    after = lines[node.end_lineno - 1][node.end_col_offset :] + b"".join(lines[node.end_lineno :])
    return (before + text.encode() + after).decode()

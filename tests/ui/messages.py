"""Finds the package's messages in its own way, as a check on `make messages`."""

import ast
from pathlib import Path

import p2pludo


def messages():
    """The context and the English of each. A `Problem` of any kind takes a message too."""
    nodes = [
        node
        for path in Path(p2pludo.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    ]
    problems = _subclasses("Problem", [node for node in nodes if isinstance(node, ast.ClassDef)])
    speakers, found = {"_", "ngettext", *problems}, set()
    for call in (node for node in nodes if isinstance(node, ast.Call) and node.args):
        if _name(call.func) in speakers:
            found.update((None, text) for text in _literals(call.args[0]))
        elif _name(call.func) == "pgettext":
            found.update((call.args[0].value, text) for text in _literals(call.args[1]))
    return found


def _subclasses(name, classes):
    yield name
    for definition in classes:
        if name in map(_name, definition.bases):
            yield from _subclasses(definition.name, classes)


def _name(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)


def _literals(node):
    if isinstance(node, ast.IfExp):
        return _literals(node.body) + _literals(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) else []

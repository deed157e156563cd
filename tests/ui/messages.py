"""Finds the package's messages. `python -m tests.ui.messages` lists what `de.toml` lacks."""

import ast
import json
from pathlib import Path

import p2pludo
from p2pludo.ui.words.language import catalogue


def messages():
    """Each literal that is given to `_`, to `Problem` or to a subclass of it, with its file."""
    package = Path(p2pludo.__file__).parent
    nodes = [
        (path.relative_to(package).as_posix(), node)
        for path in sorted(package.rglob("*.py"))
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    ]
    speakers = {"_", *_subclasses("Problem", [n for _, n in nodes if isinstance(n, ast.ClassDef)])}
    found = {}
    for file, node in nodes:
        if isinstance(node, ast.Call) and node.args and _name(node.func) in speakers:
            for literal in _literals(node.args[0]):
                found.setdefault(literal, file)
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


if __name__ == "__main__":
    used, german, heading = messages(), catalogue("de"), None
    for message, file in used.items():
        if message not in german:
            if file != heading:
                print(f"\n# {(heading := file)}")
            print(json.dumps(message, ensure_ascii=False), '= ""')
    for message in sorted(german.keys() - used.keys()):
        print("# no longer used:", json.dumps(message, ensure_ascii=False))

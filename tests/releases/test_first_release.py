"""Programs that were written against the first release keep working."""

import ast
import inspect
from importlib import import_module

import pytest

from p2pludo._old_names import KEYWORDS
from p2pludo._old_names_hook import pairs

pytestmark = pytest.mark.slow


def public(name):
    return not name.startswith("_") or name == "__init__"


def definitions(body):
    """Each public name that these statements define, with its node."""
    for node in body:
        targets = getattr(node, "targets", None) or [getattr(node, "target", None)]
        stored = (n for target in filter(None, targets) for n in ast.walk(target))
        names = [node.name] if hasattr(node, "name") else [getattr(n, "id", "_") for n in stored]
        yield from ((name, node) for name in names if public(name))


def attributes(class_node):
    """The public attributes that a class's methods set on `self`."""
    return {
        node.attr
        for node in ast.walk(class_node)
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        if getattr(node.value, "id", None) == "self" and public(node.attr)
    }


def has_member(cls, name):
    if hasattr(cls, name) or name in getattr(cls, "__annotations__", ()):
        return True
    return name in attributes(ast.parse(inspect.getsource(cls)))


def takes_old_arguments(function, node):
    """Whether every call that the old definition allowed is still allowed, and means the same."""
    if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) or not callable(function):
        return True
    renamed = (
        pairs(KEYWORDS) if hasattr(function, "__wrapped__") and node.name == "__init__" else {}
    )
    positional = [renamed.get(a.arg, a.arg) for a in (*node.args.posonlyargs, *node.args.args)]
    required = positional[: len(positional) - len(node.args.defaults)]
    now = inspect.signature(function).parameters
    needed = [n for n, p in now.items() if p.default is p.empty and p.kind < p.VAR_POSITIONAL]
    return (
        list(now)[: len(positional)] == positional
        and len(needed) <= len(required)
        and all(argument.arg in now for argument in node.args.kwonlyargs)
    )


def losses(path, tree):
    module = import_module(path)
    for name, node in definitions(tree.body):
        thing = getattr(module, name, None)
        if not hasattr(module, name) or not takes_old_arguments(thing, node):
            yield f"{path}.{name}"
        elif isinstance(node, ast.ClassDef):
            for member, part in [*definitions(node.body), *((a, None) for a in attributes(node))]:
                kept = has_member(thing, member)
                if not kept or not takes_old_arguments(getattr(thing, member, None), part):
                    yield f"{path}.{name}.{member}"


def test_each_module_name_and_argument_is_still_there(first_release):
    lost, files = [], sorted(first_release.rglob("*.py"))
    for file in files:
        path = ".".join(file.relative_to(first_release).with_suffix("").parts)
        if not path.endswith("__main__"):
            lost += losses(path.removesuffix(".__init__"), ast.parse(file.read_text("utf-8")))
    assert len(files) > 150 and lost == []

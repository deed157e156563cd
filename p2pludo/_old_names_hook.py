"""The import hook that serves the tables in `_old_names`."""

import sys
from collections.abc import Callable, Sequence
from functools import partial, wraps
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from operator import attrgetter
from types import ModuleType

from p2pludo._old_names import KEYWORDS, MOVED, RENAMED

TYPE_CHECKING = False  # importing `typing` would slow down `--help`
if TYPE_CHECKING:
    from typing import Any

_PACKAGE = "p2pludo."


def pairs(text: str) -> dict[str, str]:
    """The new name for each old one."""
    parts = (word.partition(">") for word in text.split())
    return {old: new or old for old, _, new in parts}


NEW_PATHS = {
    f"{source}.{old}": f"{target}.{new}"
    for (source, target), modules in MOVED.items()
    for old, new in pairs(modules).items()
}


def _old_names() -> dict[str, dict[str, str]]:
    """For each of today's modules, its old names. A package's include those of its modules."""
    names = {path: pairs(text) for path, text in RENAMED.items()}
    for old, new in NEW_PATHS.items():
        package, _, module = old.rpartition(".")
        names.setdefault(NEW_PATHS.get(package, package), {})[module] = f"{new}:"
    return names


_OLD_NAMES = _old_names()


class Finder:
    """It has no say in any module that the tables do not name."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        inner = name.removeprefix(_PACKAGE) if name.startswith(_PACKAGE) else ""
        loader: Any
        if inner in NEW_PATHS:
            loader = _Alias(NEW_PATHS[inner])
            return ModuleSpec(name, loader)
        if inner in _OLD_NAMES and (spec := PathFinder.find_spec(name, path)):
            loader = _WithOldNames(spec.loader, _OLD_NAMES[inner])
            spec.loader = loader
            return spec
        return None


class _Alias:
    """Loads an old path as the very same module as the new one, so the two cannot drift apart."""

    def __init__(self, new_path: str) -> None:
        self._new_path = new_path

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        """A placeholder. Another thread may get hold of it, so it answers for the real module."""
        placeholder, module = ModuleType(spec.name), import_module(_PACKAGE + self._new_path)
        vars(placeholder)["__getattr__"] = partial(getattr, module)
        return placeholder

    def exec_module(self, placeholder: ModuleType) -> None:
        sys.modules[placeholder.__name__] = import_module(_PACKAGE + self._new_path)


class _WithOldNames:
    """Loads a module as usual, then adds its old names."""

    def __init__(self, loader: "Any", names: dict[str, str]) -> None:
        self._loader = loader
        self._names = names

    def __getattr__(self, name: str) -> "Any":
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        self._loader.exec_module(module)
        vars(module)["__getattr__"] = lambda name: self._look_up(module, name)
        for old, new in self._names.items():
            if old.endswith("()"):
                cls = getattr(module, old.removesuffix("()"))
                cls.__init__ = _taking_old_keywords(cls.__init__)
            elif "." in old:
                owner, attribute = old.split(".")
                member = _resolve(module, new) if ":" in new else _forwarding(new)
                setattr(getattr(module, owner), attribute, member)

    def _look_up(self, module: ModuleType, name: str) -> "Any":
        """An old name is resolved only when it is used, since it may lead to a higher layer."""
        if name in self._names:
            return _resolve(module, self._names[name])
        if name == "__all__":  # for `import *`
            old = [name for name, new in self._names.items() if not new.endswith(":")]
            return [n for n in (*vars(module), *old) if n.isidentifier() and n[0] != "_"]
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")


def _resolve(module: ModuleType, new: str) -> "Any":
    path, _, name = new.rpartition(":")
    home = import_module(_PACKAGE + path) if path else module
    return getattr(home, name) if name else home


def _forwarding(path: str) -> property:
    *through, last = path.split(".")

    def assign(instance: object, value: object) -> None:
        for name in through:
            instance = getattr(instance, name)
        setattr(instance, last, value)

    return property(attrgetter(path), assign)


def _taking_old_keywords(init: Callable[..., None]) -> Callable[..., None]:
    new_names = pairs(KEYWORDS)

    @wraps(init)
    def renaming(*arguments: object, **keywords: object) -> None:
        init(*arguments, **{new_names.get(name, name): value for name, value in keywords.items()})

    return renaming

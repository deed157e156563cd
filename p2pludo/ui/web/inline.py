"""Puts a page's style and script into its HTML, with a security policy that allows only those."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from string import Template
from typing import NamedTuple


class Inlined(NamedTuple):
    template: Template
    style: str
    script: str

    @staticmethod
    def of(package: str, name: str, *scripts: str) -> "Inlined":
        """Read `name`.html, .css and .js from a package.

        The board's style and script come first, then the further `scripts`, then the page's own.
        """
        return Inlined(
            Template(_file(package, f"{name}.html")),
            _file(__package__, "board.css") + _file(package, f"{name}.css"),
            _file(__package__, "board.js")
            + "".join(_file(package, f"{script}.js") for script in (*scripts, name)),
        )

    @property
    def policy(self) -> str:
        """The Content Security Policy: fetch nothing, and allow only this style and script."""
        allowed = f"style-src {_digest(self.style)}; script-src {_digest(self.script)}"
        return f"default-src 'none'; img-src data:; {allowed}"

    def filled(self, **parts: str) -> str:
        return self.template.substitute(parts, style=self.style, script=self.script)


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def _file(package: str, name: str) -> str:
    return files(package).joinpath(name).read_text("ascii")

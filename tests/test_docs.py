"""The examples in the README and the docs are run.

In a `console` block a line with `$` is a command. The lines below it must occur in its output.
"""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from p2pludo.cli import arguments
from tests.processes import run

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}


def pages(holding):
    return sorted(name for name, page in PAGES.items() if holding in page.read_text("utf-8"))


@pytest.mark.parametrize("name", pages(">>> "))
def test_python_examples(name):
    failed, tried = doctest.testfile(str(PAGES[name]), module_relative=False, encoding="utf-8")
    assert tried and not failed


@pytest.mark.parametrize("name", pages("```console"))
def test_console_examples(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for block in re.findall(r"```console\n(.*?)```", PAGES[name].read_text("utf-8"), re.S):
        for example in block.split("$ p2pludo ")[1:]:
            command, *expected = example.splitlines()
            done = run(*shlex.split(command))
            assert done.returncode == 0, done.stderr
            assert all(line in done.stdout for line in expected), done.stdout


@pytest.mark.parametrize("name", pages("\np2pludo "))
def test_the_other_commands_are_at_least_well_formed(name):
    for block in re.findall(r"```sh\n(.*?)```", PAGES[name].read_text("utf-8"), re.S):
        for command in re.findall(r"^p2pludo (.*)", block, re.M):
            assert arguments.build().parse_args(shlex.split(command, comments=True))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("name", pages("]("))
def test_links_lead_somewhere(name):
    page = PAGES[name]
    for path, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_leads_to_every_page():
    readme = PAGES["README.md"].read_text("utf-8")
    assert [name for name in PAGES if f"{name})" not in readme] == ["README.md"]

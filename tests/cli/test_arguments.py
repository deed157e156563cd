import os
import re
import shlex
import shutil
import subprocess

import pytest

from p2pludo import __version__
from p2pludo.cli import arguments
from tests.processes import run

COMMANDS = (
    "play host join watch resume games replay verify analyze export rules simulate completion"
)


@pytest.mark.parametrize("command", COMMANDS.split())
def test_each_help_has_an_example_that_parses(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        arguments.build().parse_args([command, "--help"])
    example = capsys.readouterr().out.partition("example: p2pludo ")[2].partition(">")[0]
    words = shlex.split(example)
    assert arguments.build().parse_args(words).command == command
    assert arguments.build(words).parse_args(words) == arguments.build().parse_args(words)


def test_version():
    assert run("--version").stdout == f"p2pludo {__version__}{os.linesep}"


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_bash_completes_a_command():
    ask = 'COMP_WORDS=(p2pludo ver); COMP_CWORD=1; _shtab_p2pludo; echo "${COMPREPLY[@]}"'
    script = run("completion", "bash").stdout + ask
    assert (
        subprocess.run(["bash"], input=script, capture_output=True, text=True).stdout == "verify\n"
    )


@pytest.mark.parametrize("words", [["help"], ["help", "join"], ["--help"], ["join", "-h"]])
def test_the_help_is_german_throughout(words):
    english, german = run(*words), run("--lang", "de", *words)
    assert english.returncode == german.returncode == 0 and "usage: p2pludo" in english.stdout
    assert not re.search(r"\b(usage|options|the|and|for|default|show)\b", german.stdout)


def test_the_help_goes_by_its_german_name_too():
    assert "Aufruf: p2pludo join" in run("--lang", "de", "hilfe", "join").stdout


def test_a_mistake_is_reported_in_german_but_not_to_a_script():
    assert "es fehlt: LOG" in run("verify", "--lang", "de").stderr
    assert "arguments are required" in run("verify", "--lang", "de", "--json").stderr

"""What is settled before a command runs: its defaults, its language, and its imports."""

import subprocess
import sys

import pytest

from p2pludo.cli.main import main
from tests.processes import run


@pytest.fixture
def settings(home):
    home.mkdir()
    return home / "settings.toml"


@pytest.mark.parametrize(
    ("flags", "title"),
    [
        ([], "Rules: casual, three_tries=on"),
        (["--rule", "three_tries=off"], "Rules: casual"),
        (["--rules", "official"], "Rules: official"),
    ],
)
def test_house_rules_give_way_to_flags(settings, capsys, flags, title):
    settings.write_text('[rules]\npreset = "casual"\nthree_tries = true\n')
    assert main(["rules", *flags]) == 0
    assert capsys.readouterr().out.splitlines()[0] == title


def test_the_language_comes_from_flag_then_file_then_locale(settings, capsys, monkeypatch):
    def heading(*flags):
        main(["rules", *flags])
        return capsys.readouterr().out.split(":")[0]

    monkeypatch.setenv("LANGUAGE", "de_DE:en")
    assert heading() == "Regeln"
    settings.write_text('language = "en"')
    assert (heading(), heading("--lang", "de")) == ("Rules", "Regeln")


@pytest.mark.parametrize(
    ("flags", "environment", "word"),
    [
        ([], {}, "Würfel"),
        (["--ascii"], {}, "Wuerfel"),
        ([], {"LC_ALL": "C"}, "Wuerfel"),
        ([], {"LC_ALL": "", "LC_CTYPE": "", "LANG": "C"}, "Wuerfel"),
        ([], {"LC_ALL": "", "LC_CTYPE": "C.utf8", "LANG": "C", "PYTHONUTF8": "1"}, "Würfel"),
        ([], {"LC_ALL": "C.UTF-8", "LANG": "C", "PYTHONUTF8": "1"}, "Würfel"),
    ],
)
def test_ascii_by_flag_or_locale(monkeypatch, flags, environment, word):
    if environment and sys.platform == "win32":
        pytest.skip("its console does not go by these variables")
    for name, value in {"TERM": "xterm", **environment}.items():
        monkeypatch.setenv(name, value)
    assert word in run("rules", "--lang", "de", *flags).stdout


@pytest.mark.parametrize(
    ("environment", "heading"),
    [
        ({"LC_ALL": "C", "LANGUAGE": "de"}, "Rules"),
        ({"LC_ALL": "", "LC_MESSAGES": "de_AT.UTF-8", "LANG": "C"}, "Regeln"),
    ],
)
def test_the_locale_is_read_as_gettext_does(monkeypatch, capsys, environment, heading):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    main(["rules"])
    assert capsys.readouterr().out.startswith(heading)


def test_a_mistake_in_the_file_is_wrong_usage(settings, capsys):
    settings.write_text("\npase = 1")
    assert main(["rules"]) == 2
    assert "line 2: There is no option 'pase'. Did you mean pace?" in capsys.readouterr().err


def test_the_saved_name_and_the_screen_reader(settings):
    settings.write_text("name = Zoe\nscreen_reader = true")
    printed = run("play", stdin=b"board\n").stdout
    assert "Zoe, red: 3 in the yard and start." in printed and "---" not in printed


@pytest.mark.parametrize("arguments", [["--help"], ["rules", "--lang", "de"], ["verify", "none"]])
def test_light_commands_import_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "p2pludo", *arguments]
    lines = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "argparse" in imported and not imported & {"trio", "prompt_toolkit"}


def test_a_program_that_calls_main_keeps_its_garbage_collector():
    script = "import gc; from p2pludo.cli.main import main; main(['rules']); print(gc.isenabled())"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.endswith("True\n")

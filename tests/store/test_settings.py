import re
import sys
from dataclasses import replace

import pytest

from p2pludo.rules import Rules
from p2pludo.store import settings
from p2pludo.store.settings import BadSettings, Saved

TEXT = """\
name = "Zoë"  # not the login name
language = "de"
pace = 0.5
bell = false

[rules]
three_tries = true
preset = "casual"
"""
SAVED = Saved("Zoë", "de", 0.5, bell=False, rules=Rules.preset("casual", three_tries=True))


@pytest.fixture
def write(home):
    home.mkdir()
    return lambda data: settings.path().write_bytes(data.encode() if type(data) is str else data)


def test_no_file_means_the_defaults():
    assert settings.load() == Saved()


@pytest.mark.parametrize(
    "data",
    [
        TEXT,
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        re.sub(r"pace = ([\d.]+)", r'pace = "\1"', TEXT),
        TEXT.upper().replace("ZOË", "Zoë"),
        TEXT.replace("three_tries = true", "Three-Tries = On").replace('"', ""),
    ],
    ids=["plain", "bom", "utf-16", "crlf", "cr", "quoted", "upper", "unquoted"],
)
def test_read_alike(write, data):
    write(data)
    assert settings.load() == SAVED


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ('# mine\nname = "Ann', "line 2: This is not TOML"),
        ("pace = 1\npace = 2\n\n", "line 2: This is not TOML"),
        ("\n\nlangauge = de", "line 3: .*Did you mean language"),
        ("# pace = 1\npace = -1", "line 2: The pace is 0 to 3600"),
        ("pace = nan", "line 1: The pace is"),
        ("language = xx", "line 1: There is no language 'xx'"),
        ('relays = ["a.bell.example"]\nbell = loud', "line 2: bell cannot be"),
        ("\nrules.capture = never", "line 2: capture cannot be"),
        ("name = [7]", "line 1: A name has 1 to 20"),
        ('\nname = "a\\u001b"', "line 2: A name has 1 to 20"),
        ("bell = loud", "line 1: bell cannot be 'loud'"),
        ("\n[house]\nx = 1", "line 2: There is no option 'house'"),
        ("[rules]\npreset = casual\ncapture = never", "line 3: capture cannot be 'never'"),
        ("\nrules = {dice = 6}", "line 2: dice cannot be"),
        ("pace = 1\n[rules]\npace = 2", "line 3: There is no option 'pace'"),
        ("\nname = Zoë".encode("latin-1"), "line 2: This is not UTF-8"),
    ],
)
def test_a_mistake_names_its_line(write, data, message):
    write(data)
    with pytest.raises(BadSettings, match=message):
        settings.load()


def test_saving_a_name_keeps_the_rest(write):
    settings.save_name("Ann")
    assert settings.load() == Saved(name="Ann")
    write("# mine\n[rules]\ndice = balanced")
    for name in "Ann", 'Zoë "Z" \\':
        settings.save_name(name)
        assert settings.load() == Saved(name, rules=Rules(dice="balanced"))
    assert "# mine" in settings.path().read_text()


def test_a_file_of_another_version_is_refused(write):
    write("version = 1\npace = 2")
    assert settings.load().pace == 2
    write("version = 2\npace = 2")
    with pytest.raises(ValueError, match="newer p2pludo"):
        settings.load()


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("name = \u201cAnn\u201d", {"name": "Ann"}),
        ('name = "Ann\u201d  # me', {"name": "Ann"}),
        ("name = Ann-Marie", {"name": "Ann-Marie"}),
        ("name = Oma O'Neil  # me", {"name": "Oma O'Neil"}),
        ("name = \u201cAnn #1\u201d # me", {"name": "Ann #1"}),
        ("name = 1860", {"name": "1860"}),
        ("pace = 0,5", {"pace": 0.5}),
        ("pace\u00a0=\u00a0.5\u200b", {"pace": 0.5}),
        ("\u00a0bell\u00a0= false", {"bell": False}),
        ("language = de-AT", {"language": "de"}),
        ("relays = [\n  \u201ea:1\u201c,\n]\npace = 1", {"relays": ("a:1",), "pace": 1}),
        ("relays = a.example:1", {"relays": ("a.example:1",)}),
        ('version = "1"', {}),
        ("Version = 1.0", {}),
    ],
)
def test_what_is_not_quite_toml_is_read_as_meant(write, text, meant):
    write(text)
    assert settings.load() == Saved(**meant)


def test_a_line_with_an_invisible_sign_is_the_one_that_is_saved_over(write):
    write("name\u200b = Ann")
    settings.save_name("Bob")
    assert settings.load().name == "Bob"


@pytest.mark.parametrize("version", ["0", "one"])
def test_a_wrong_version_is_no_newer_one(write, version):
    write(f"\nversion = {version}")
    with pytest.raises(BadSettings, match="line 2: The version is 1"):
        settings.load()


@pytest.mark.skipif(sys.platform == "win32", reason="a link needs special rights there")
def test_a_file_that_is_a_link_stays_one(write, tmp_path):
    settings.path().symlink_to(tmp_path / "dotfile")
    write(TEXT)
    settings.save_name("Ann")
    assert settings.path().is_symlink() and '"Ann"' in (tmp_path / "dotfile").read_text()


OWN_RELAY = """\
# name = "commented out"
relays = [
    "relay.internet.example:4001",  # ours
    "my.name.example", "a.language.example",
]
Pace = 0,5   # loose

[rules]
preset = casual
"""


@pytest.mark.parametrize("text", [OWN_RELAY, OWN_RELAY.replace("0,5", "0.5")])
@pytest.mark.parametrize("setting", [("internet", True), ("name", "Zoë"), ("language", "de")])
def test_saving_one_setting_leaves_every_other_line(write, text, setting):
    write(text)
    before = settings.load()
    settings.save(*setting)
    assert settings.load() == replace(before, **dict([setting]))
    lines = settings.path().read_text("utf-8").splitlines()
    kept = [line for line in lines if not line.startswith(setting[0])]
    assert kept == text.splitlines()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("old", ['"Zoë"', "Zoë", "\u201cZoë\u201d", "Zoë Marie"])
def test_only_the_value_changes(write, encoding, line_end, old):
    def data(name):
        text = TEXT.replace('name = "Zoë"', f"Name = {name}")
        return text.replace("\n", line_end).encode(encoding)

    write(data(old))
    settings.save_name("Ann")
    assert settings.path().read_bytes() == data('"Ann"')


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_saving_keeps_the_permissions(write):
    write(TEXT)
    settings.path().chmod(0o644)
    settings.save_name("Ann")
    assert settings.path().stat().st_mode & 0o777 == 0o644


def test_a_file_with_a_mistake_is_not_written_to(write):
    write('relays = ["a:1",\nname = "Ann"')
    with pytest.raises(BadSettings, match="line 2"):
        settings.save_name("Bob")
    assert settings.path().read_text() == 'relays = ["a:1",\nname = "Ann"'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nrelays = " + "[" * 600, "line 2: A setting is nested at most 24 deep"),
        ("relays = " + "[\n" * 600, "line 25: A setting is nested"),
        ("rules = " + "{a = " * 600, "line 1: A setting is nested"),
        ("a." * 20_000 + "b = 1", "line 1: A setting is nested"),
        ("[" + "a." * 20_000 + "b]", "line 1: A setting is nested"),
        ('relays = ["#", ' + "[" * 600, "line 1: A setting is nested"),
        ("'#'." + "a." * 20_000 + "b = 1", "line 1: A setting is nested"),
        ("#" * (settings.MAX_BYTES + 1), "at most 1 MiB"),
    ],
    ids=["lists", "lines", "tables", "key", "heading", "hash", "hash in a key", "size"],
)
def test_a_file_past_a_limit_is_refused(write, text, message):
    write(text)
    with pytest.raises(BadSettings, match=message):
        settings.load()


def test_comments_and_many_relays_are_within_the_limits(write):
    relays = [f"r{n}.a.example" for n in range(50)]
    write(f"# {'.' * 70}\n# {'[' * 70}\nrelays = {relays}")
    assert settings.load().relays == tuple(relays)

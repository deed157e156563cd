"""One keyboard: the pace, the mouse, winning, and what is asked first."""

import json

import pytest

from tests.processes import run
from tests.terminal.emulator import CTRL_D, ENTER, ESCAPE
from tests.terminal.family import ALMOST_HOME, AT_THE_START

PLAY = ("play", "--name", "Ann", "--pace", "0")
CHOOSE = "{name}, you rolled a {die}. Type the number of your move:"


def has_just_won(person, *flags):
    """The pace is then so slow that the bots never get on."""
    start = ALMOST_HOME, AT_THE_START, AT_THE_START
    ann = person(*PLAY, "--bots", 2, "--rule", "pieces=2", "--no-auto-move", *flags, pieces=start)
    ann.reads(CHOOSE)
    ann.commands("pace", "3000")
    ann.enter("1")
    ann.reads("You won!")
    ann.reads("To see the end now, type skip.")
    return ann


@pytest.mark.parametrize("flags", [(), ("--ui", "plain"), ("--screen-reader",)], ids=str)
def test_whoever_wins_and_quits_has_a_finished_game(person, flags):
    ann = has_just_won(person, *flags)
    ann.commands("quit")
    assert ann.wait() == 0 and "p2pludo resume" not in ann.text
    ann.reads("The game is over.")
    game = json.loads(run("games", "--json").stdout)
    assert game["finished"] and game["place"] == 1 and len(game["ahead_of"]) == 2


def test_skip_and_the_score_over_a_rematch_and_a_resume(person):
    ann = has_just_won(person)
    ann.commands("skip")
    ann.reads("Type rematch or quit.")
    ann.reads("You won!")
    ann.commands("rematch")
    ann.reads("Everyone rolls once, and the highest begins.")
    ann.type(CTRL_D)
    assert ann.wait() == 0

    ann = person("resume", "--pace", 0, pieces=(ALMOST_HOME, AT_THE_START, AT_THE_START))
    ann.reads(CHOOSE)
    ann.enter("1")
    ann.reads("wins")
    ann.see(r"1\. \(R\) Ann +\d+ +\d+ +2$")
    ann.commands("score")
    ann.see("^  Ann +2 (wins|Siege)$")


def test_the_keys_change_the_pace_and_auto_plays_on(person):
    ann = person(*PLAY, "--no-auto-move")
    ann.reads(CHOOSE)
    for key, seconds in ("-", "0.1"), ("-", "0.25"), ("+", "0.1"):
        ann.type(key)
        ann.reads("The pace is {seconds:g} s.", seconds=seconds)
    ann.commands("skip")
    ann.reads("There are still moves to choose, so the rest cannot be skipped.")
    ann.commands("auto")
    ann.reads("A bot ({level}) plays for you until you type auto off.", level="normal")
    ann.no_longer_reads(CHOOSE)
    ann.commands("auto", ann.word("off", "switch"))
    ann.reads(CHOOSE)


@pytest.mark.parametrize("where", [r"\[1\](?! \w)", r"(?<=\[1\] )\w"], ids=["piece", "list"])
def test_a_click_plays_a_move(person, where):
    flags = "--bots", 1, "--rule", "pieces=2", "--no-auto-move"
    ann = person(*PLAY, *flags, pieces=(ALMOST_HOME, AT_THE_START), size=(80, 24))
    ann.reads(CHOOSE)
    assert ann.has_mouse
    ann.click(where)
    ann.reads("You won!")
    ann.until(lambda: not ann.has_mouse)


def test_resign_asks_first_and_so_does_kicking_oneself(person):
    ann = person(*PLAY)
    question = "{name}, give up this game for good? Type yes or no."
    ann.reads(CHOOSE)
    for line, refusal in (
        ("resign", ann.word("no") + ENTER),
        ("kick Ann", ENTER),
        ("resign", ESCAPE),
    ):
        ann.enter(line)
        ann.reads(question, name="Ann")
        ann.reads(CHOOSE)
        ann.type(refusal)
        ann.no_longer_reads(question, name="Ann")
    ann.commands("resign")
    ann.reads(question)
    ann.commands("yes")
    ann.see(r"4\. \(R\) Ann")


def test_a_script_is_asked_nothing():
    printed = run(*PLAY, "--no-auto-move", stdin=b"good luck to you all\nresign\n").stdout
    assert "To chat, begin with: say" in printed and "Ann resigned." in printed


def test_a_script_that_leaves_only_bots_hears_the_end():
    lines = run(*PLAY, "--pace", 60, "--ui", "json", stdin=b"resign\nquit\n").stdout.splitlines()
    assert json.loads(lines[-1])["ranking"][-1] == "Ann"


def test_a_screen_reader_hears_the_position_only_on_request(person):
    ann = person("--screen-reader", *PLAY)
    ann.reads(CHOOSE)
    counted = (
        ann.sentence("Fields are counted from the start of {colour}, whose goal follows field {n}.")
        .partition("{")[0]
        .encode()
    )
    assert ann.raw.count(counted) == 1
    ann.commands("board")
    ann.until(lambda: ann.raw.count(counted) == 2)


@pytest.mark.parametrize("flags", [("--ui", "plain"), ("--screen-reader",)], ids=str)
def test_resume_keeps_the_language_and_the_screen(terminal, flags):
    for arguments in (*PLAY, "--lang", "de", "--manual-roll", *flags), ("resume",):
        ann = terminal(*arguments)
        ann.see("drücke Enter zum Würfeln")
        assert b"\x1b[?1049h" not in ann.raw and ("im Haus" in ann.text) == (len(flags) == 1)
        ann.enter("ende")
        assert ann.wait() == 0
    assert "press Enter" not in run("resume", "--lang", "en", "--pace", 60).stdout
    terminal("resume").see("drücke Enter zum Würfeln")


def test_a_move_is_shown_on_the_board_also_after_the_word_for_it(person):
    ann = person(*PLAY, "--no-auto-move")
    ann.reads(CHOOSE)
    ann.type(f"{ann.word('move').title()} 1")
    ann.see("»1«")

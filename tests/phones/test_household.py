"""Several people at one peer, some of them on phones."""

import json
import shutil
import stat
from pathlib import Path

import pytest

from p2pludo.problem import Problem
from p2pludo.store import phones
from tests.phones.handsets import EVERY_MOVE, SHORT, make_first_moves, play_until
from tests.processes import LOCAL, verify

SAMPLE = Path(__file__).parents[1] / "samples" / "phones-1.json"


@pytest.fixture
def family(laptop, handset):
    """Ann at the terminal and two phones, in a game that waits for one of Oma's moves."""
    ann = laptop("play", *EVERY_MOVE)
    oma, kid = handset(ann.url).sit("Oma"), handset(ann.url).sit("Kid")
    make_first_moves(ann, "Ann")
    ann.type("ready")
    for phone in (oma, kid):
        phone.tap("ready")
    play_until(lambda: oma.offers("move"), kid)
    ann.react = lambda event: None
    return ann, oma, kid


def test_the_game_begins_when_each_person_is_ready_and_the_laptop_needs_no_seat(laptop, handset):
    ann = laptop("play", *SHORT)
    people = [handset(ann.url).sit("Oma")]
    colour = people[0].tap("colour")["colour"]
    people += [handset(ann.url).sit(name) for name in ("Kid", "Ben")]
    for phone in people:
        phone.tap("ready")
    assert people[0].see(lambda frame: frame["status"] == "Waiting for Ann...")
    later = len(people[0].frames) + 3  # frames, by when the laptop has had a tick of its own
    people[0].see(lambda frame: len(people[0].frames) >= later)
    assert not ann.all("started")
    ann.type("kick Ann")
    # Those who have picked no colour get another now, and so are asked again.
    shifted = [p for p in people if p.see(lambda f: len(f["seats"]) == 3) and p.offers("ready")]
    assert shifted and people[0] not in shifted
    for phone in shifted:
        phone.tap("ready")
    started = ann.expect("started")
    assert (
        sorted(started["players"]) == ["Ben", "Kid", "Oma"] and started["colours"]["Oma"] == colour
    )
    play_until(lambda: all(phone.frame.get("result") for phone in people), *people)
    over = ann.expect("over")
    assert people[1].frame["result"]["headline"] == f"{over['ranking'][0]} won!"
    assert verify(over["log"])["finished"]

    late = handset(ann.url)
    late.send(name="Pal")
    late.see(lambda frame: frame["you"] == "Pal")
    for phone in (*people[:2], late):
        phone.tap("rematch")
    ann.type("kick Ben")
    ann.expect("left", player="Ben")
    assert sorted(ann.expect("started")["players"]) == ["Kid", "Oma", "Pal"]
    people[2].see(lambda frame: frame["you"] is None)


def test_a_new_rule_takes_a_new_ready_and_the_terminal_can_say_it_for_all(laptop, handset):
    ann = laptop("play")
    oma = handset(ann.url).sit("Oma")
    outdated = oma.tap("ready")
    ann.type("set timer 30")
    oma.see(lambda frame: oma.offers("ready"))
    oma.send(tap=outdated["id"])
    oma.settle()
    ann.type("ready")
    assert ann.expect("awaiting-phones")["players"] == ["Oma"] and not ann.all("started")
    ann.type("ready")
    ann.expect("started")


def test_a_tap_answers_only_its_own_choice_and_only_for_its_own_seat(family, handset):
    ann, oma, kid = family
    offer, watcher = oma.offers("move")[0], handset(ann.url)
    for other in (kid, watcher):
        other.send(tap=offer["id"])
    kid.settle()
    assert "No seat can be taken" in watcher.refusal(name="Pal")
    oma.settle()
    assert oma.offers("move")[0] == offer and watcher.frame["offers"] == []

    make_first_moves(ann, "Ann")
    oma.tap("move")
    play_until(lambda: oma.offers("move"), kid)
    later = oma.offers("move")
    oma.send(tap=offer["id"])
    oma.settle()
    assert oma.offers("move") == later


def test_an_undo_needs_a_yes_from_each_of_the_others(family):
    ann, oma, kid = family
    before, tapped = sorted(oma.frame["placing"]), oma.tap("move")
    oma.see(lambda frame: oma.offers("undo"))
    assert not kid.offers("undo")
    oma.tap("undo")
    assert ann.expect("confirm")["player"] == "Oma"
    ann.type("yes")
    assert ann.expect("awaiting-phones")["players"] == ["Kid"] and not ann.all("undone")
    assert kid.see(lambda frame: frame.get("question")).startswith("Oma wants to take back")
    kid.tap("yes")
    ann.expect("undone", player="Oma")
    oma.see(lambda frame: sorted(frame["placing"]) == before and oma.offers("move"))
    assert oma.offers("move")[0]["id"] != tapped["id"]  # though the roll is the same


def test_after_a_no_the_move_stands_and_cannot_be_asked_for_again(family):
    ann, oma, kid = family
    oma.tap("move")
    oma.tap("undo")
    kid.tap("no")
    assert ann.expect("declined")["players"] == ["Kid"]
    oma.hears("Kid said no. Oma's move stands.")
    assert not oma.offers("undo") and not ann.all("undone")


def test_the_terminal_moves_for_a_phone_and_gives_its_seat_to_another(family, handset):
    ann, oma, kid = family
    ann.type("phones oma")
    link = ann.expect("phones", player="Oma")["url"]
    spare = handset(link)
    assert link != ann.url and spare.frame["you"] == "Oma" and spare.offers("move")
    oma.see(lambda frame: frame["you"] is None and not frame["offers"])
    offer = spare.offers("move")[0]
    ann.type("1")
    spare.see(lambda frame: offer not in spare.offers("move"))
    assert kid.frame["you"] == "Kid"
    ann.type("phones Oma")
    ann.expect("phones")
    assert handset(link).frame["you"] is None


def test_phones_have_their_seats_back_when_the_game_is_resumed(family, laptop, handset, home):
    ann, oma, _kid = family
    before = oma.frame
    (saved,) = (home / "phones").iterdir()
    assert stat.S_IMODE(saved.stat().st_mode) & 0o077 == 0
    ann.kill()
    again = laptop("resume")
    assert again.url.rpartition("/")[2] == ann.url.rpartition("/")[2]
    back = handset(again.url, seat=before["seat"])
    back.see(lambda frame: back.offers("move"))
    assert (back.frame["you"], sorted(back.frame["placing"])) == ("Oma", sorted(before["placing"]))
    back.send(tap=before["offers"][0]["id"])  # which was for the run before
    back.settle()
    assert back.offers("move")
    again.type("auto")
    again.expect("over")
    assert not saved.exists()


def test_phones_in_two_homes_play_chat_and_answer_for_themselves(laptop, handset, tmp_path):
    ann = laptop("host", "--port", 0, "--code", "c", *EVERY_MOVE, *SHORT)
    address = ann.all("listening")[0]["address"]
    ben = laptop("join", address, "--port", 0, "--code", "c", name="Ben", home=tmp_path / "ben")
    oma, kid = handset(ann.url).sit("Oma"), handset(ben.url, language="de").sit("Kid")
    for phone in (oma, kid):
        phone.see(lambda frame: len(frame["seats"]) == 4)
    oma.send(say="Hello")
    assert ann.expect("chat") == {"event": "chat", "player": "Oma", "text": "Hello"}
    assert ben.expect("chat") == {"event": "chat", "player": "Ann", "text": "Oma: Hello"}
    for peer, phone, name in (ann, oma, "Ann"), (ben, kid, "Ben"):
        make_first_moves(peer, name)
        peer.type("ready")
        phone.tap("ready")
    play_until(lambda: oma.offers("move"), kid)
    ann.react = lambda event: None
    oma.tap("move")
    oma.tap("undo")
    ann.expect("confirm")
    assert not ben.all("confirm")  # the people at Oma's keyboard come first
    ann.type("yes")
    ben.expect("confirm")
    assert kid.see(lambda frame: frame.get("question")).startswith("Oma möchte")
    kid.tap("yes")
    assert not ann.all("undone")
    ben.type("yes")
    ann.expect("undone", player="Oma")
    make_first_moves(ann, "Ann")
    play_until(lambda: oma.frame.get("result") and kid.frame.get("result"), oma, kid)
    assert ann.expect("over")["head"] == ben.expect("over")["head"]

    told = json.dumps(oma.frames)
    private = address, ann.all("started")[0]["log"], ann.url.rpartition("/")[2], kid.frame["seat"]
    assert not any(secret in told for secret in private)


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("ann", "Ann has a seat already. If it is yours, type this at the laptop: phones Ann"),
        ("Botho", "The name Botho is taken at this table."),
        ("x" * 21, "A name has 1 to 20 visible characters"),
        ("\x1b[2J", "A name has 1 to 20 visible characters"),
        ("x --bot", "A name cannot end in --bot."),
        ("Oma", "The table is full."),
    ],
)
def test_a_name_that_gets_no_seat_is_told_why_and_the_terminal_is_not(laptop, handset, name, why):
    ann = laptop("play", "--bots", 5)
    phone = handset(ann.url)
    assert why in phone.refusal(name=name) and phone.frame["you"] is None
    ann.type("who")
    ann.expect("who")
    assert not ann.all("error")


def test_the_sample_of_saved_phones_opens_and_a_damaged_one_is_named(home):
    (home / "phones").mkdir(parents=True)
    path = Path(shutil.copy(SAMPLE, home / "phones" / "ab-cd.json"))
    access = phones.load("ab", "cd")
    assert (access.port, list(access.seats), len(access.link)) == (47407, ["Oma", "Jürgen"], 22)
    path.write_text(path.read_text().replace(access.link, ""))
    with pytest.raises(Problem, match="is damaged"):
        phones.load("ab", "cd")


def test_an_early_ready_at_the_terminal_does_not_shut_the_next_phone_out(laptop, handset):
    ann = laptop("play")
    ann.type("ready")
    ann.expect("lobby", lambda lobby: lobby["players"][0]["ready"])
    oma = handset(ann.url).sit("Oma")
    oma.tap("ready")
    oma.see(lambda frame: frame["status"] == "Waiting for Ann...")


def test_a_guests_laptop_gives_up_its_seat_and_another_homes_no_is_final(laptop, handset, spawn):
    ann = spawn("host", *LOCAL, "--open", "--name", "Ann", "--pace", 0, *EVERY_MOVE)
    ben = laptop("join", ann.expect("listening")["address"], "--port", 0, name="Ben")
    kid = handset(ben.url).sit("Kid")
    kid.tap("colour")
    kid.tap("ready")
    ben.type("kick Ben")
    ann.expect("lobby", lambda lobby: [p["ready"] for p in lobby["players"]] == [False, True])
    make_first_moves(ann, "Ann")
    ann.type("ready")
    kid.tap("move")
    kid.tap("undo")
    ann.expect("confirm")
    ann.type("no")
    kid.hears("Ann said no.")
    assert not kid.offers("undo")


def test_chat_has_its_writers_name_whoever_has_the_first_colour(laptop, handset):
    ann = laptop("play", *EVERY_MOVE)
    oma = handset(ann.url).sit("Oma")
    ann.type("colour yellow")
    oma.see(lambda frame: any(offer["label"] == "red" for offer in frame["offers"]))
    oma.tap("colour")
    for line in ("ready", "ready", "say Hello"):
        ann.type(line)
    assert ann.expect("started")["colours"] == {"Oma": 0, "Ann": 3}
    assert ann.expect("chat") == {"event": "chat", "player": "Ann", "text": "Hello"}


def test_one_connection_gets_one_seat_and_none_while_a_bot_plays_for_the_room(laptop, handset):
    oma = handset(laptop("play").url).sit("Oma")
    oma.send(language="en", seat="")
    oma.send(name="Twin")
    oma.settle()
    assert len(oma.frame["seats"]) == 2 and oma.frame["you"] == "Oma"
    watcher = handset(laptop("host", "--port", 0, "--autoplay", "easy", name="Ben").url)
    assert "No seat can be taken" in watcher.refusal(name="Kid")


def test_a_spectators_link_is_not_saved_and_stays_when_they_take_a_seat(laptop, spawn, home):
    ann = spawn("host", *LOCAL, "--open", "--name", "Ann", "--bots", 1, *EVERY_MOVE)
    address = ann.expect("listening")["address"]
    ann.type("ready")
    ann.expect("started")
    ben = laptop("watch", address, "--port", 0, name="Ben")
    ben.type("who")
    ben.expect("who")
    assert not (home / "phones").exists()
    ben.type("sit")
    assert ben.expect("phones")["url"].rpartition("/")[2] == ben.url.rpartition("/")[2]


def test_a_phone_is_told_of_a_pause_at_the_laptop_and_of_the_rules(family):
    ann, _oma, kid = family
    ann.type("pause")
    kid.see(lambda frame: frame["status"] == "The game is paused at the laptop.")
    assert any("A six rolls again" in line for line in kid.frame["rules"])

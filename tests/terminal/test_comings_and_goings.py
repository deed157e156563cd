"""Several terminals: people step away, come late, and look on."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.processes import LOCAL
from tests.terminal.emulator import ENTER
from tests.terminal.family import ALMOST_HOME, AT_THE_START, begin, gathered

pytestmark = pytest.mark.slow

SLOW = "--no-auto-move", "--timer", "off"  # so the game stands still at the first move
WAITING = "Waiting for {names} to come back. To play on, type continue."
PAUSED = (
    "Paused by {names}, until they or a majority type continue. "
    "After 5 minutes the others can end it."
)


def leave(*people):
    for one in people:
        one.commands("quit")
        assert one.wait() == 0


def resumed(person, *names, **options):
    return [person("resume", "--name", name, **options) for name in names]


def test_a_pause_outlasts_the_evening(person):
    (ann, bob, cy), _ = gathered(person, "Ann", "Bob", "Cy", table=SLOW)
    begin([ann, bob, cy])
    cy.commands("pause")
    for one in ann, bob:
        one.reads(PAUSED, names="Cy")
    leave(cy, ann, bob)
    for one in resumed(person, "Ann", "Bob"):
        one.see("(Paused by|Pause von) .*Cy")
        one.see("Cy .*% " + one.sentence("not here"))


def test_the_table_offers_to_wait_and_so_does_one_that_all_had_left(person):
    (ann, bob, cy), _ = gathered(person, "Ann", "Bob", "Cy", table=SLOW)
    begin([ann, bob, cy])
    leave(cy)
    ann.reads("To hold the game for {names}, type wait.", names="Cy")
    ann.commands("wait")
    ann.reads(WAITING, names="Cy")
    bob.see("Ann (is waiting for|wartet auf) Cy")
    leave(ann, bob)
    ann, bob = resumed(person, "Ann", "Bob")
    for one in ann, bob:
        one.reads(WAITING, names="Cy")
    resumed(person, "Cy")
    ann.reads("{name} is back.", name="Cy")
    ann.no_longer_reads(WAITING)


def test_the_invitation_can_be_selected_and_a_sentence_is_offered_as_chat(person):
    (ann, bob), _ = gathered(person, "Ann", "Bob")
    assert not ann.has_mouse
    bob.enter("no cheating, Ann")
    bob.reads("That is no command. To send it as chat, press Enter.")
    bob.type(ENTER)
    ann.see("<Bob> no cheating, Ann")


def test_a_latecomer_watches_chats_and_takes_a_seat_at_the_rematch(person):
    start = {"pieces": (ALMOST_HOME, AT_THE_START, AT_THE_START)}
    (ann, bob), way = gathered(person, "Ann", "Bob", table=(*SLOW, "--rules", "quick"), **start)
    begin([ann, bob])
    late = person("join", *way, "--name", "Zoe", *LOCAL)
    assert late.wait() == 1
    arguments = late.see("p2pludo (watch .*)$")[1].split()
    assert arguments == ["watch", *way]

    zoe = person(*arguments, "--name", "Zoe", *LOCAL, **start)
    bob.reads("{name} is watching.", name="Zoe")
    zoe.commands("say", "go on")
    bob.see("<Zoe, .*> go on")
    ann.commands("who")
    ann.reads("Watching: {names}", names="Zoe")
    zoe.commands("rematch")
    zoe.reads("The game is running. When it is over, type rematch to take a seat.")

    for one in ann, bob:
        one.commands("auto")
    zoe.reads("Type rematch to play in the next game, or quit.")
    zoe.commands("rematch")
    for one in ann, bob:
        one.reads("{name} wants a rematch. Type rematch to play again.", name="Zoe")
        one.commands("auto", "off")
        one.commands("rematch")
    for one in ann, bob, zoe:
        one.see(r"\) Zoe .*%")


def test_whoever_misses_the_end_is_told_how_to_get_it(person):
    start = {"pieces": (ALMOST_HOME, AT_THE_START, AT_THE_START)}
    (ann, bob, cy), _ = gathered(
        person, "Ann", "Bob", "Cy", table=(*SLOW, "--rules", "quick"), **start
    )
    begin([ann, bob, cy])
    leave(cy)
    ann.reads("A bot plays for {names}.", names="Cy")
    ann.reads("To hold the game for {names}, type wait.", names="Cy")
    for one in ann, bob:
        one.commands("auto")
    with ThreadPoolExecutor() as readers:  # a terminal that nobody reads would stop its peer
        list(readers.map(lambda one: one.reads("Type rematch or quit."), (ann, bob)))
    leave(ann, bob)
    ann.reads(
        "The game ended without {names}. With your log they get the end: p2pludo resume FILE",
        names="Cy",
    )
    (cy,) = resumed(person, "Cy", **start)
    cy.see("(Nobody else is here|Noch ist niemand da).*p2pludo resume")

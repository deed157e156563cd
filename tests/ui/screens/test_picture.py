from dataclasses import replace

import pytest

from p2pludo.protocol.events import Choice, Confirm
from p2pludo.protocol.views import TableView
from p2pludo.protocol.wire.charter import Seat
from p2pludo.rules import notation
from p2pludo.store import acquaintances
from p2pludo.ui.drawing import spans
from p2pludo.ui.reports import overview
from p2pludo.ui.screens.full.picture import BELOW, picture, scale_for
from p2pludo.ui.screens.full.scene import Scene, Sheet
from p2pludo.ui.screens.full.status import toolbar
from p2pludo.ui.text import characters, language
from tests.tables import Signers
from tests.ui.games import lobby, played

WIDE = "李小龍" * 6
NASTY = "\x1b[2J\x9b1m\u202e\n"
ENGLISH_TEAMS = {"board": "ludo", "stars": True, "stacks": "safe", "teams": True}
SIZES = [(1, 1), (9, 4), (40, 12), (50, 14), (79, 24), (80, 23), (80, 24), (100, 36), (200, 60)]


def seen(scene, columns=80, rows=24):
    return ["".join(text for _, text in line).rstrip() for line in picture(scene, columns, rows)]


def choosing(ledger, **more):
    """The scene in which the person has the most moves."""
    states = [entry.state for entry in ledger.positions if entry.state.is_choice]
    state = max(states, key=lambda state: len(state.game.moves))
    choice = Choice(state.number, state.seat.name, state.game)
    return Scene(TableView(state, state.seat.key, choice, countdown=42, **more), ledger)


@pytest.mark.parametrize("ascii_only", [False, True])
@pytest.mark.parametrize("tongue", ["en", "de"])
def test_every_scene_fits_every_window_and_is_harmless(tongue, ascii_only):
    language.use(tongue)
    characters.keep_to_ascii(ascii_only)
    six, partners = played(5, WIDE), played(1, NASTY, two_colours=True)
    teams = played(3, WIDE, **ENGLISH_TEAMS)
    scenes = [
        Scene(),
        Scene(lobby(5, NASTY).view(), invitation=("p2pludo join " + "x" * 200,), talk=(NASTY,)),
        replace(choosing(six), talk=(WIDE * 11, NASTY), offers=("hint", "quit")),
        replace(choosing(partners), error=NASTY * 40),
        replace(choosing(six), sheet=Sheet((NASTY, WIDE * 9) * 20, beside_board=True, page=3)),
        choosing(partners, question=Confirm((NASTY, WIDE))),
        Scene(TableView(six.state, finished=True), six),
        choosing(teams),
        Scene(TableView(teams.state, finished=True), teams),
    ]
    for scene in scenes:
        for columns, rows in SIZES:
            lines = [*picture(scene, columns, rows), toolbar(scene, columns)]
            assert len(lines) == max(rows - BELOW, 1) + 1
            assert max(map(spans.length, lines)) <= columns
            whole = "".join(text for line in lines for _, text in line)
            assert whole.isprintable()
            assert whole.isascii() or not ascii_only


@pytest.mark.parametrize(("bots", "options"), [(1, {}), (5, {}), (1, {"board": "ludo"})])
def test_80_by_24_holds_all_that_a_choice_needs(bots, options):
    scene = replace(choosing(played(bots, **options)), talk=("<Bob> hello",))
    screen, game = "\n".join(seen(scene)), scene.view.choice.game
    assert all(seat.name in screen for seat in scene.view.seats)
    assert screen.count("●") == game.die
    assert all(screen.count(f"[{n + 1}]") == 2 for n in range(len(game.moves)))
    assert all(part in screen for part in ("►(R) Ann", "42 s", "<Bob> hello", "Ann rolls"))


@pytest.mark.parametrize("bots", [1, 5])
def test_the_end_shows_places_captures_the_turning_point_and_ones_worst_move(bots):
    ledger = played(bots)
    view = TableView(ledger.state, ledger.state.charter.keys[0], finished=True)
    screen = " ".join(" ".join(line[45:] for line in seen(Scene(view, ledger))).split())
    wanted = "wins!", "1. (", "captured lost", "The turning point: ", "Ann should have", "in 100."
    assert [part for part in wanted if part not in screen] == []


def test_a_long_join_line_is_continued_for_the_shell():
    line = f'p2pludo join "[{"2001:" * 7}db80]:47406" --code {"otter-" * 20}wolf'
    lines = seen(Scene(lobby().view(), invitation=("  " + line,)))
    assert "\n".join(lines[: lines.index("")]).replace("\\\n", "") == line


def test_later_addresses_give_way_to_the_table():
    joins = [f"  p2pludo join 10.0.0.{n}" for n in range(30)]
    lines = seen(Scene(lobby(5).view(), invitation=("To join:", *joins, "The code: x")))
    assert joins[0] in lines and joins[-1] not in lines
    assert {"The code: x", "Rules: casual"} <= set(lines)


def test_the_lobby_warns_of_a_known_name_with_a_new_key(home):
    home.mkdir()
    acquaintances.note([Seat("Bob", 1, b"1" * 32)])
    view = lobby().view()
    assert not overview.lobby_warnings(
        acquaintances.with_new_keys(replace(view, seats=(Seat("Bob", 1, b"1" * 32),)))
    )
    (warning,) = overview.lobby_warnings(
        acquaintances.with_new_keys(replace(view, seats=(Seat("Bob", 1, b"2" * 32),)))
    )
    assert warning.startswith("Bob has a new key")


def test_partners_are_listed_together_and_win_together():
    ledger = played(3, **ENGLISH_TEAMS)
    panel = [line[47:53].lstrip("► ") for line in seen(choosing(ledger))[1:5]]
    assert [line[:4] for line in panel] == ["╭(R)", "╰(G)", "╭(B)", "╰(Y)"]
    (winner,), (partner,) = ledger.state.ranking, ledger.state.partners
    ending = seen(Scene(TableView(ledger.state, finished=True), ledger), 160, 50)
    assert f"{winner} and {partner} win!" in ending[0]


def test_the_english_board_grows_with_the_window():
    board = played(board="ludo").state.game.board
    windows = [(80, 24), (100, 36), (130, 50), (160, 64)]
    assert [scale_for(board, *window).height for window in windows] == [15, 31, 46, 61]


@pytest.mark.parametrize("window", [(80, 24), (60, 16), (40, 12)])
def test_the_roll_is_never_pushed_out_of_view(window):
    scene = choosing(played(5), paused=("Bob",))
    for more in (
        {"error": "No."},
        {"talk": ("chat " * 40,) * 9},
        {"sheet": Sheet(("a hint",) * 40, beside_board=True)},
        {"sheet": Sheet(("the rules",) * 40)},
    ):
        shown = "\n".join(seen(replace(scene, **more), *window))
        assert f"rolled a {scene.view.choice.game.die}" in shown


def test_the_percentage_is_labelled_and_a_solo_game_has_no_host():
    heading, first, *_ = lines = seen(choosing(played(3)))
    assert heading.endswith("way done") and len(heading) == first.index("%") + 1
    assert "host" not in " ".join(lines)


@pytest.mark.parametrize("options", [{}, {"board": "ludo", "stacks": "safe"}])
@pytest.mark.parametrize("window", [(80, 24), (160, 50)])
def test_each_move_can_be_clicked_on_the_board_and_in_the_list(window, options):
    scene = choosing(played(3, **options))
    edge = scale_for(scene.view.state.game.board, *window).width
    found = {True: set(), False: set()}
    for line in picture(scene, *window):
        for number, (style, _text) in enumerate(line):
            found[spans.length(line[:number]) < edge] |= spans.moves_in(style)
    assert found[True] == found[False] == set(range(1, len(scene.view.choice.game.moves) + 1))


def test_whoever_is_home_has_done_the_whole_way_and_is_told_so():
    ledger = played(3)
    game = notation.read("official,pieces=2 a,b/y,0/y,0/y,0 blue")
    state = ledger.positions[30].state._replace(game=game)
    banner, _heading, ann, *_ = seen(Scene(TableView(state, state.charter.host), ledger))
    assert "You won!" in banner and "100% place 1" in ann


def test_one_who_missed_the_end_is_named_to_the_others_only():
    state = Signers(3).state
    ann, _, cy = keys = state.seating.members
    state = state._replace(seating=state.seating._replace(present=keys[:2]))
    assert "without Cy" in overview.missed_the_end(state, ann)[0]
    assert overview.missed_the_end(state, cy) == []


def test_what_is_cached_does_not_outlast_the_language_or_the_characters():
    scene = choosing(played())
    assert " rolls " in "\n".join(seen(scene))
    language.use("de")
    german = "\n".join(seen(scene))
    assert " rolls " not in german and not german.isascii()
    characters.keep_to_ascii(True)
    assert "\n".join(seen(scene)).isascii()


@pytest.mark.parametrize("words", [2, 20, 35])
@pytest.mark.parametrize(("bots", "options"), [(1, {}), (5, {}), (1, {"board": "ludo"})])
def test_a_notice_hides_neither_the_board_nor_the_choice(bots, options, words):
    scene = choosing(played(bots, **options))
    wide = scale_for(scene.view.state.game.board, 80, 24).width
    usual, noticed = seen(scene), seen(replace(scene, error="oops " * words))
    assert "\n".join(noticed).count("oops") == words and noticed[-1] == usual[-1]
    for with_notice, without in zip(noticed, usual, strict=True):
        assert with_notice[:wide].rstrip() == without[:wide].rstrip() or not without[:wide].strip()
    moves = range(1, len(scene.view.choice.game.moves) + 1)
    assert all("\n".join(noticed).count(f"[{n}]") == 2 for n in moves)

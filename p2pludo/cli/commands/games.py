"""`p2pludo games`: the saved games, and one's record against each opponent."""

import time
from collections import Counter, defaultdict

from p2pludo.analysis import places
from p2pludo.cli.errors import complain
from p2pludo.cli.options import GamesOptions
from p2pludo.store.games import game_list
from p2pludo.store.games.bookmarks import Bookmark
from p2pludo.ui.json.results import game_record
from p2pludo.ui.screens import output
from p2pludo.ui.text.characters import listed
from p2pludo.ui.text.language import _, ngettext


def run(options: GamesOptions) -> int:
    saved, problems, _continued = game_list.read()
    if options.display.is_json:
        for bookmark in saved:
            output.write_json(game_record(bookmark, game_list.people_in(bookmark)))
    elif saved:
        output.write([*(f"{b.game[:8]}  {game_line(b)}" for b in saved), *against_opponents(saved)])
    elif not problems:
        output.write([_("There are no games yet. Start one with: p2pludo play")])
    for problem in problems:
        complain(problem)
    return 0


def game_line(bookmark: Bookmark) -> str:
    date = time.strftime("%Y-%m-%d %H:%M", time.localtime(bookmark.started))
    winners = [
        _("a bot in {name}'s seat", name=name) if name in bookmark.replaced else name
        for name, place in places.places_of_seats(bookmark).items()
        if place == 1
    ]
    won = ngettext("{names} won", "{names} won", len(winners), names=listed(winners))
    notes = {
        won: bool(winners),
        _("can be resumed") if bookmark.resumable else _("unfinished"): not bookmark.ranking,
        _("unwitnessed"): bookmark.unwitnessed,
        _("practice"): bookmark.practice,
    }
    result = ", ".join(note for note, applies in notes.items() if applies)
    people = game_list.people_in(bookmark)
    role = _("as {name}", name=listed(people)) if people else _("watched")
    return f"{date}  {', '.join(bookmark.players)} ({role}): {result}"


def against_opponents(saved: list[Bookmark]) -> list[str]:
    tally: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for bookmark in saved:
        for name in game_list.people_in(bookmark):
            standing = places.standing(bookmark, name)
            for side, opponents in zip(("ahead", "behind"), standing, strict=True):
                for opponent in opponents:
                    tally[name, opponent][side] += 1
    lines = [
        _(
            "{name} against {other}: {ahead} ahead, {behind} behind",
            name=name,
            other=other,
            ahead=count["ahead"],
            behind=count["behind"],
        )
        for (name, other), count in sorted(tally.items())
    ]
    return ["", *lines] if lines else []

"""The menu's page for setting up a game. Each change is saved at once."""

from collections.abc import Callable

from p2pludo import languages
from p2pludo.cli.display import Display
from p2pludo.cli.game import names
from p2pludo.cli.menu.choosing import MenuItem, answer, pick, pick_value
from p2pludo.cli.options import read_names
from p2pludo.problem import Problem
from p2pludo.rules import Rules, sides
from p2pludo.rules.options import PRESETS
from p2pludo.rules.sides import usual_bots
from p2pludo.store import settings, setup
from p2pludo.store.settings import USUAL_PACE
from p2pludo.ui.screens import output
from p2pludo.ui.text import language, rule_list, rulebook, terms
from p2pludo.ui.text.characters import listed
from p2pludo.ui.text.language import _, explain, ngettext


class SetupMenu:
    def __init__(self, display: Display) -> None:
        self.display = display  # as the flags say, with any language that is chosen here
        self._settings = settings.load()
        try:
            self.setup = setup.load()
        except Problem as problem:  # that is no reason to have no game
            output.write([explain(problem)])
            self.setup = setup.Setup()

    @property
    def rules(self) -> Rules:
        return PRESETS[self.setup.preset] if self.setup.preset else self._settings.rules

    @property
    def game_display(self) -> Display:
        """The display for a new game, with the pace and the way of rolling that were set up."""
        return self.display._replace(pace=self.setup.pace, manual_roll=self.setup.manual_roll)

    @property
    def names(self) -> tuple[str, ...]:
        """The names of several people at this keyboard. Empty for one, who has the default name."""
        return read_names(self.setup.people)

    @property
    def people(self) -> list[str]:
        return self.setup.people or [names.default()]

    @property
    def bots(self) -> int:
        """The number of bots: as near to the chosen one as the rules and the people allow."""
        counts, wanted = self._bot_counts(), self.setup.bots
        if wanted is None:
            wanted = usual_bots(self.rules, len(self.people)) if counts else 0
        return min(counts, key=lambda count: abs(count - wanted), default=0)

    def headline(self) -> str:
        """The label of the main menu's entry for playing, which describes the game set up."""
        play = _("Play")
        if self.bots == 3:
            play = _("Play against three bots")
        elif self.bots:
            play = ngettext("Play against one bot", "Play against {n} bots", self.bots)
        notes = [
            *([listed(self.people)] if len(self.people) > 1 else []),
            *(
                [terms.levels()[self.setup.level]]
                if self.bots and self.setup.level != "normal"
                else []
            ),
            *([rulebook.title(self.rules)] if self.rules != Rules() else []),
        ]
        return f"{play} ({'; '.join(notes)})" if notes else play

    def run(self) -> bool:
        """Show the page until the person wants to play (True) or to go back (False)."""
        while callable(chosen := pick(self._items(), _("Type a number, or Enter to play:"), True)):
            try:
                chosen()
                self.setup.save()
            except Problem as problem:
                output.write([explain(problem)])
        return chosen

    def _items(self) -> list[MenuItem[Callable[[], None] | bool]]:
        rolling = self._ways_to_roll()[self._manual_roll]
        speed = self._speeds().get(self._pace, f"{self._pace:g} s")
        return [
            MenuItem(_("Rules: {title}", title=rulebook.title(self.rules)), self._choose_rules),
            MenuItem(_("Bots: {n}", n=self.bots), self._choose_bots),
            MenuItem(
                _("Their strength: {level}", level=terms.levels()[self.setup.level]),
                self._choose_level,
            ),
            MenuItem(
                _("At this keyboard: {names}", names=listed(self.people)), self._choose_people
            ),
            MenuItem(_("Speed: {speed}", speed=speed), self._choose_speed),
            MenuItem(_("Rolling: {how}", how=rolling), self._switch_rolling),
            MenuItem(
                _("Language: {name}", name=language.own_name(language.in_use())),
                self._choose_language,
            ),
            MenuItem(_("Back"), False, "back"),
        ]

    @property
    def _pace(self) -> float:
        return next(p for p in (self.setup.pace, self._settings.pace, USUAL_PACE) if p is not None)

    @property
    def _manual_roll(self) -> bool:
        chosen = self.setup.manual_roll
        return self._settings.manual_roll if chosen is None else chosen

    def _bot_counts(self) -> list[int]:
        people = len(self.people)
        return [size - people for size in sides.table_sizes(self.rules) if size >= people]

    def _speeds(self) -> dict[float, str]:
        return {1.8: _("leisurely"), USUAL_PACE: _("normal"), 0.8: _("brisk"), 0.5: _("fast")}

    def _ways_to_roll(self) -> dict[bool, str]:
        return {False: _("automatic"), True: _("by hand, with Enter")}

    def _choose_rules(self) -> None:
        items: list[MenuItem[str | None]] = [
            MenuItem(f"{name:<9}{meaning}", name, name)
            for name, meaning in rule_list.presets().items()
        ]
        house = self._settings.rules
        if house not in PRESETS.values():
            items.append(
                MenuItem(_("your house rules: {title}", title=rulebook.title(house)), None)
            )
        present = self.rules.nearest_preset() if self.rules in PRESETS.values() else None
        self.setup.preset = pick_value(items, present)

    def _choose_bots(self) -> None:
        counts = self._bot_counts() or [0]
        low, high = counts[0], counts[-1]
        if typed := answer(_("How many bots, from {low} to {high}?", low=low, high=high)):
            if typed not in map(str, counts):
                good = ", ".join(map(str, counts))
                raise Problem("This table has room for so many bots: {good}.", good=good)
            self.setup.bots = int(typed)

    def _choose_level(self) -> None:
        items = [MenuItem(name, level, level) for level, name in terms.levels().items()]
        self.setup.level = pick_value(items, self.setup.level)

    def _choose_people(self) -> None:
        if typed := answer(_("Who plays at this keyboard? Type the names, with commas between:")):
            people = list(read_names(typed.strip(", ").split(",")))
            sides.next_size(self.rules, len(people))  # which refuses too many
            self.setup.people = people if len(people) > 1 else []
            if len(people) == 1:
                settings.save_name(people[0])

    def _choose_speed(self) -> None:
        items = [MenuItem(name, pace) for pace, name in self._speeds().items()]
        self.setup.pace = pick_value(items, self._pace)

    def _switch_rolling(self) -> None:
        self.setup.manual_roll = not self._manual_roll

    def _choose_language(self) -> None:
        items = [MenuItem(language.own_name(code), code, code) for code in languages.LANGUAGES]
        chosen = pick_value(items, language.in_use())
        self.display = self.display._replace(language=chosen)
        language.use(chosen)
        settings.save("language", chosen)

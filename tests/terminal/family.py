"""People at terminals who speak one language. A test names sentences and commands in English."""

import re

from p2pludo.languages import translations
from tests.processes import LOCAL
from tests.terminal.emulator import Terminal

# Starts for two pieces each. Any move brings the first one home.
ALMOST_HOME, AT_THE_START = (39, 43), (-1, 0)


class Person(Terminal):
    def __init__(self, tongue, *arguments, **options):
        self._catalogue, self._tongue = translations(tongue), tongue
        super().__init__(*arguments, **{"size": (170, 30), "LANGUAGE": tongue, **options})

    def reads(self, english, **values):
        """Wait for a sentence. A value that is not given may be anything."""
        return self.see(self._pattern(english, values))

    def no_longer_reads(self, english, **values):
        self.until(lambda: not re.search(self._pattern(english, values), self.text))

    def commands(self, word, rest=""):
        self.enter(f"{self.word(word)} {rest}".strip())

    def word(self, english, context="command"):
        return self._catalogue.pgettext(context, english)

    def sentence(self, english):
        sentence = self._catalogue.gettext(english)
        assert self._tongue == "en" or sentence != english, f"no such message: {english}"
        return sentence

    def _pattern(self, english, values):
        parts = re.split(r"\{(\w+)[^}]*\}", self.sentence(english))
        parts[::2] = map(re.escape, parts[::2])
        parts[1::2] = [re.escape(str(values[n])) if n in values else ".+" for n in parts[1::2]]
        return "".join(parts)


def gathered(person, *names, table=(), **options):
    """The first hosts, and the others join. Gives them, and the arguments with which they did."""
    flags = "--pace", 0, *LOCAL
    host = person("host", "--name", names[0], "--code", "c", *flags, *table, **options)
    way = host.see(r"p2pludo join (\S+) --code c")[1], "--code", "c"
    people = [host, *(person("join", *way, "--name", n, *flags, **options) for n in names[1:])]
    for one in people:
        for name in names:
            one.see(rf"\) \w+ +{name}\b")
    return people, way


def begin(people):
    for one in people:
        one.commands("ready")
    for one in people:
        one.reads("way done")

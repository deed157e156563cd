"""`p2pludo rules`."""

from p2pludo.cli.options import RulesOptions
from p2pludo.protocol.wire.charter import Settings
from p2pludo.ui.screens import output
from p2pludo.ui.text import rule_list, rulebook


def run(options: RulesOptions) -> int:
    rules = options.rules
    output.write(rule_list.of_rules(rules) if options.as_list else rulebook.teach(Settings(rules)))
    return 0

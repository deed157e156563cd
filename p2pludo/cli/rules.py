"""`p2pludo rules`."""

from argparse import Namespace

from p2pludo.cli.options import rules_of
from p2pludo.protocol.wire.charter import Settings
from p2pludo.ui.screens import output
from p2pludo.ui.text import rule_list, rulebook


def run(args: Namespace) -> int:
    rules = rules_of(args)
    output.write(rule_list.of_rules(rules) if args.list else rulebook.teach(Settings(rules)))
    return 0

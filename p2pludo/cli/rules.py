"""`p2pludo rules`."""

from argparse import Namespace

from p2pludo.cli.options import rules_of
from p2pludo.protocol.wire.charter import Settings
from p2pludo.ui.screens import output
from p2pludo.ui.words import rulebook


def run(args: Namespace) -> int:
    output.write(rulebook.teach(Settings(rules_of(args))))
    return 0

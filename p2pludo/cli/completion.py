"""`p2pludo completion`."""

from argparse import Namespace

import shtab

from p2pludo.cli import arguments


def run(args: Namespace) -> int:
    print(shtab.complete(arguments.build(), args.shell))
    return 0

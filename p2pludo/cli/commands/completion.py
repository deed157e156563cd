"""`p2pludo completion`."""

import shtab

from p2pludo.cli import arguments
from p2pludo.cli.options import CompletionOptions


def run(options: CompletionOptions) -> int:
    print(shtab.complete(arguments.build(), options.shell))
    return 0

"""The entry point: picks the command, and turns what goes wrong into a line and an exit status."""

import sys
from collections.abc import Sequence

from p2pludo.cli import arguments, speaking


def main(argv: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    try:
        speaking.set_up_early(words)
        args = arguments.read(words)
        from p2pludo.cli import dispatch

        return dispatch.run(args)
    except KeyboardInterrupt:
        return 130

"""The entry point: picks the command, and turns what goes wrong into a line and an exit status."""

import sys
from collections.abc import Sequence

from p2pludo.cli import arguments


def main(argv: Sequence[str] | None = None) -> int:
    args = arguments.build().parse_args(sys.argv[1:] if argv is None else argv)
    try:
        from p2pludo.cli import dispatch

        return dispatch.run(args)
    except KeyboardInterrupt:
        return 130

"""The entry point: picks the command, and turns what goes wrong into a line and an exit status."""

import sys
from collections.abc import Sequence

from p2pludo.cli import arguments, speaking, streams


def main(argv: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    try:
        streams.set_up()
        speaking.set_up_early(words)
        args = arguments.read(words)
        from p2pludo.cli import dispatch

        return dispatch.run(args)
    except KeyboardInterrupt:
        return 130
    except Exception as error:  # noqa: BLE001
        from p2pludo.cli import failures

        return failures.report(error)

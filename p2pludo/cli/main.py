"""The entry point: parses the command line, and returns the exit status."""

import sys
from collections.abc import Sequence

from p2pludo.cli import arguments, display, terminal


def main(argv: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    try:
        terminal.set_up_streams()
        display.set_up_early(words)
        flags = arguments.read(words)
        from p2pludo.cli import dispatch  # only now, so that `--help` does without the game

        return dispatch.run(flags)
    except KeyboardInterrupt:
        return 130
    except Exception as error:  # noqa: BLE001
        from p2pludo.cli import errors

        return errors.report(error)

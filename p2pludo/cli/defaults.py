"""What the command line leaves open comes from the settings file, and then from the locale."""

from argparse import Namespace

from p2pludo.cli import speaking
from p2pludo.rules.options import PRESETS
from p2pludo.store import settings

_FROM_SETTINGS = ("pace", "manual_roll", "screen_reader")
_WITH_HOUSE_RULES = ("play", "host", "rules")  # not `simulate`, whose seed alone decides its games


def apply(args: Namespace) -> None:
    """Fill in `args`, and set the language and the characters of all that is printed."""
    speaking.set_up(args)  # so that a mistake in the settings file is told in their language
    saved = settings.load()
    speaking.set_up(args, saved.language, saved.ascii)
    args.bell = saved.bell
    args.unset_flags = [name for name in _FROM_SETTINGS if getattr(args, name, None) is None]
    for name in args.unset_flags:
        setattr(args, name, getattr(saved, name))
    if args.command in _WITH_HOUSE_RULES and args.rules is None:
        args.rules = saved.rules.nearest_preset()
        changes = saved.rules.differences(PRESETS[args.rules])
        args.rule = [*(f"{option}={value}" for option, value in changes.items()), *args.rule]

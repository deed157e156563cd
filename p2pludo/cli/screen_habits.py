"""A resumed game looks and goes as it did before, unless a flag says otherwise."""

from argparse import Namespace

from p2pludo.cli import screens, speaking
from p2pludo.store import settings
from p2pludo.store.games.bookmarks import ScreenSettings
from p2pludo.ui.text import language


def of(args: Namespace) -> ScreenSettings | None:
    """What to save with the game. None for a script, which must not overwrite a person's habits."""
    if speaking.is_for_scripts(args):
        return None
    is_read_aloud = args.screen_reader and args.ui != "full"
    screen = "reader" if is_read_aloud else "plain" if args.ui == "plain" else None
    by_hand = bool(args.manual_roll) and screens.is_attended(args)
    return ScreenSettings(language.spoken_now(), screen, args.ascii, by_hand)


def take_up(args: Namespace, habits: ScreenSettings) -> None:
    """Apply a game's saved screen settings. Those that could hold up a script need a terminal."""
    args.ascii |= habits.ascii
    speaking.set_up(args, habits.language, settings.load().ascii)
    if args.ui is None and "screen_reader" in args.unset_flags:
        args.screen_reader |= habits.screen == "reader"
        args.ui = "plain" if habits.screen == "plain" else None
    if screens.is_attended(args) and habits.pace is not None:
        for name in {"pace", "manual_roll"}.intersection(args.unset_flags):
            setattr(args, name, getattr(habits, name))

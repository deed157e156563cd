"""The files of a game: its log, its journal, and the bookmark that lists it."""

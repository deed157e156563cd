"""The screens: events in, commands out."""

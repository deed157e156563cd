"""The screens: events in, commands out. `screen.Screen` is what they have in common."""

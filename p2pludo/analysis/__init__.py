"""What a game or a position means: luck and skill, hints, dice statistics, places, standings."""

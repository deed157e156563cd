"""Who is there, who holds the game up, and whether it is paused, by this peer's own clock."""

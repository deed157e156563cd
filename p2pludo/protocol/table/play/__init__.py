"""Normal play: this player signs its deals and moves, and the log grows from everyone's."""

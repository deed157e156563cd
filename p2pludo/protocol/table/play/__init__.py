"""Normal play: this player signs its shares and moves, and the log grows from everyone's."""

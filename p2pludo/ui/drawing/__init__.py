"""The board and styled text, as lines of terminal cells."""

"""What the lobby and the table both need. A *room* is either of the two."""

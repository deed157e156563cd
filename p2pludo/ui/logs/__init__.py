"""What the commands that work on logs print."""

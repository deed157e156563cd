"""Reading typed lines, completing them, and turning them into commands."""

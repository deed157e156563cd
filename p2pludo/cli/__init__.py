"""The command line: reads arguments, and puts the pieces together."""

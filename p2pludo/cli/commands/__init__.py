"""One module for each command. Its `run` takes the options, and returns the exit status."""

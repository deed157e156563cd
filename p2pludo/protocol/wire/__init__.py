"""The records that peers exchange and store, their one encoding, and their signatures."""

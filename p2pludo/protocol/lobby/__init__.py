"""From the first guest to a charter that every player has signed. Begin with `lobby`."""

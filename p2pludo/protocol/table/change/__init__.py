"""How the players agree on a new table. Begin with `view_change`, which has the theory."""

"""Links, the mesh and the running peer: the only code that touches sockets."""

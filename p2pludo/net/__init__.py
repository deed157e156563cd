"""Encrypted links and the mesh that they make: the only code that touches sockets."""

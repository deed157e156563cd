"""One encrypted link over any stream: its handshake, its frames, and its limits."""

"""The running peer. `session.Session` is all of it that a screen may touch."""

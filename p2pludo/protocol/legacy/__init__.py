"""Reads and checks logs of versions 1 and 2, as `docs/older-logs.md` describes them.

This package is frozen: whatever it accepts today, it must accept for ever, with the same heads. So
it has its own copy of each rule that the live protocol may still change, and no live part of the
protocol imports it. Begin with `ledger`.
"""

"""Whether a log is valid, and what it says.

Nothing here depends on the time or on links, so every peer, `replay` and `verify` come to the same
result from the same steps. Begin with `ledger`, and with `draws` for why the dice are fair.
"""

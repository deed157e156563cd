"""The protocol of `protocol.md`, as a synchronous state machine.

Nothing here reads a clock, a socket, a file or a random source. `node.Node` takes commands,
messages and the time, and gives back effects. `ledger.Ledger` judges a log, whoever asks.
"""

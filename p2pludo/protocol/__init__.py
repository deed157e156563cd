"""The protocol of `protocol.md`, as a synchronous state machine.

Nothing here reads a clock, a socket, a file or a random source. `node.Node` takes `commands`,
messages and the time, and gives back `effects`, among them the `events` for a screen.

Each subpackage uses only those that are listed after it:

    lobby, table   the two rooms that a node can be in: before a game, and during it
    room           what both rooms need: the clock, the links, and gossip
    legacy         the frozen reader of older logs, for `best_log`, the saved games and the reports
    log            whether a log is valid, and what it says
    wire           the records, their bytes and their signatures
"""

"""One peer's part in a running game. `table` sets the other modules to work.

Playing:
    log_builder        takes in statements and steps, and grows the log
    fork_choice        which of two logs to keep
    cheat_reports      finds proofs of cheating, and passes them on
    turns              this player's shares, moves and seal
    tempo              how long each of those waits, so that people can follow
    catching_up        holds those back after a restart
    signer             signs them, and remembers what that commits the player to

Noticing that the table must change:
    stances            what each player wants
    local_votes        what the person here wants; `departures` and `pauses` do the rest of that
    absentees          pauses until those who dropped out are back
    debts              who owes a statement
    failure_detector   who counts as silent
    standstill         who holds the table up without ever being late
    change_policy      what a change should do about all this
    notices            tells the screen

Agreeing on the change:
    view_change        the phases, and why they cannot split the game
    proposals          making a proposal, and deciding whether to endorse one
    recovery           taking part again after the loss of the journal
"""

"""One peer's part in a running game. Begin with `table`.

Each part owns its state. The others may read what it shows, but change it only by its methods.

    table              takes in commands and messages, and sets the rest to work
    membership         reviews who is at the table, and starts a change if one is needed
    notices            tells the screen whom the table waits for
    catching_up        keeps a peer that has resumed from playing until it knows the game

    play/
      dealing          this player's part in each draw of the dice
      turns            what the person is asked, and this player's moves and seal
      playback         shows the log's positions one by one
      tempo            how long each position stays on the screen, so that people can follow
      signer           signs this player's statements, and remembers what they promise
      log_builder      takes in statements and steps, and grows the log
      fork_choice      which of two logs to keep
      cheat_reports    finds proofs of cheating, and passes them on

    liveness/
      stances          what each player wants
      debts            who owes a statement
      failure_detector who counts as silent
      standstill       who holds the table up without missing a deadline
      pauses           who has paused the table, and when that ends
      absentees        keeps the table paused until those who dropped out are back

    change/
      view_change      the phases of a change, and why they cannot split the game
      policy           whether the table should change, and how
      proposals        making a proposal, and deciding whether to endorse one
      local_votes      what the person here votes for
      motions          what people ask of the whole table, and the answers
      asking           makes the motions for `undo` and `sit`
      departures       what `resign`, `kick` and `quit` mean for a seat
      recovery         taking part again with a stale journal
"""

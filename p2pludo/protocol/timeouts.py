"""Every length of time in the protocol, in seconds, each with its reason.

A *pulse* is a player's sign of life. A *status* tells a neighbour what a peer holds.

Only `RECOVERY_LISTENING` bears on safety. Any other time that ends too early sets a player away or
wastes an epoch, but cannot split a game. The times of the links themselves are in `p2pludo.net`.
"""

# Keeping time.

TICK = 1.0
"""A node looks at the time at least this often, so it notices any timeout at most this late."""

LONGEST_CLOCK_STEP = 2 * TICK
"""A longer gap between two readings of the clock means that the machine slept or was frozen."""

CLOCK_MARGIN = 3.0
"""How far honest peers may differ about when a wait began. A statement that was lost on one link
reaches that peer with the next status, up to a `PULSE_INTERVAL` and a `TICK` later."""

# Hearing from the others.

PULSE_INTERVAL = 2.0
"""Between two pulses, and between two statuses. With the limits below, losing one changes
nothing, and losing a few sets nobody away."""

PULSE_DUE = PULSE_INTERVAL - TICK / 2
"""When the next pulse or status is due. It is half a tick early, so that a tick which comes a
moment too soon does not put it off by a whole tick."""

RELAYED_PING_INTERVAL = 10.0
"""A ping goes with each status, but through a relay only this often. It serves only to show the
delay, and would be a tenth of what the relay has to carry."""

LINK_SILENCE = 5.0
"""After this long without a message, a peer no longer lists a link in its pulse. The others then
forward to it, well before `PLAYER_SILENCE` has passed."""

PLAYER_SILENCE = 10.0
"""After this long without a pulse, by any path, a player counts as silent. It is long enough to
dial a broken link again, and short enough for the others to sit through."""

LOBBY_SILENCE = 15.0
"""After this long without a pulse, a peer counts as gone from the lobby. This is longer than
`PLAYER_SILENCE`, because no game is held up there, and because dropping a guest makes everyone say
`ready` again."""

FORK_MEMORY = 3 * PLAYER_SILENCE
"""How long a peer ignores a player who has shown another history. That outlasts the gap between two
calls of theirs, and ends in case they come back with better files."""

CHAT_INTERVAL = 1.0
"""In the long run a player may chat one line in this time, which is faster than people type."""

GALLERY_PULSE = 15.0
"""Between two pulses of a spectator. They are rare, because they go to everyone and nothing waits
for them."""

ASKING_PULSE = 2 * PULSE_INTERVAL
"""Between two pulses of a spectator who asks for a seat. The request lapses after `PLAYER_SILENCE`,
so that nobody is seated who has gone."""

GALLERY_SILENCE = 3 * GALLERY_PULSE
"""After this long without a pulse, a spectator is no longer listed."""

GALLERY_INTERVAL = 2.0
"""In the long run a spectator may send one statement in this time: enough to chat, not to flood."""

# Waiting for a statement.

STATEMENT_DEADLINE = 10.0
"""The time for a statement that needs no person, such as a deal. It is as long as
`PLAYER_SILENCE`, so that a player whose link broke is treated the same whether or not it was their
turn."""

CHOICE_GRACE = 2 * CLOCK_MARGIN
"""Added to the timer for a choice. The chooser may have learned of the roll late, and its move or
pass may be as late on the way back."""

LONGEST_HOLD = 4.0
"""However slow a peer's pace, it shows one position no longer than this. With `CLOCK_MARGIN`
that is still short of `STATEMENT_DEADLINE`, so a slow pace never gets a player set away."""

LATE_NOTICE = 2.0
"""After this long a wait, the screen says whom the table waits for. Shorter waits are ordinary."""

LATE_PULSE = PULSE_INTERVAL + LATE_NOTICE
"""After this long without a pulse, the screen names a player as missing."""

SEAL_WAIT = CLOCK_MARGIN
"""How long a peer that has a majority's seals waits for the rest, so that a finished log usually
has everyone's."""

# Players who stall.

GRUDGE_MEMORY = 3 * STATEMENT_DEADLINE
"""How long a missed deadline is held against a player if no change comes of it. It outlasts one
failed epoch. It must end: players who are cut off together, but bear different grudges, would
never name the same group for going on unwitnessed."""

BAR_STEP = 10.0
"""A connected player who is set away for stalling may return at once the first time, and must wait
this much longer each further time. So stalling again and again takes ever less of the others'
time."""

LONGEST_BAR = 60.0
"""The longest that a staller must wait to return, since the cause may be a bad link."""

LONGEST_STANDSTILL = 300.0
"""How long one player may hold the table, by pausing or in any other way, before the others can go
on without them. It is time enough for the doorbell. A break lasts longer if nobody objects."""

HOLDING_UP = 45.0
"""A player is blamed for a standstill only if the table has waited this long for them, pauses
excluded. So nobody is blamed the moment that a long pause ends. Added to `LONGEST_STANDSTILL`, this
is under six minutes."""

LASTING_PAUSE = 15.0
"""Nobody is blamed for a standstill during a pause that has lasted this long. A shorter one may be
over before anyone can type `continue`, so a cheat could hide behind a string of them."""

PAUSE_BAR = LONGEST_STANDSTILL
"""How long a player cannot pause, after the others have voted down a pause of theirs that held the
table for `LONGEST_STANDSTILL`."""

# Changing the table.

CHANGE_REST = LONGEST_HOLD + TICK
"""How long the table tries for a step of play after a change, before it lets someone return. After
a change that altered nothing, it waits as long before any other. Otherwise one player could cause
changes so quickly that no roll ever ends."""

EXIT_WAIT = STATEMENT_DEADLINE / 2
"""How long a peer holds its deal back while someone is about to leave or resign. That is enough for
a change to begin, and too short for a peer that knows of no exit to call this one late."""

CATCHING_UP = PULSE_INTERVAL + CLOCK_MARGIN
"""How long a resumed peer waits for steps that a neighbour says it has, and does not send."""

RETURN_WAIT = PULSE_INTERVAL
"""How long a proposer waits for the handover of a player who asked to return. The table does not
need that player, who can ask again."""

HANDOVER_TIMEOUT = STATEMENT_DEADLINE + CLOCK_MARGIN + TICK
"""From a peer's handover until it gives up on that epoch. The proposer must have time to wait out
a handover that never comes, on a clock that may be behind, and then to propose."""

ENDORSEMENT_TIMEOUT = STATEMENT_DEADLINE
"""From a peer's endorsement until it gives up on that epoch. Whoever has not endorsed by then has
missed a deadline, and the next proposal can leave them out."""

RECOVERY_LISTENING = PLAYER_SILENCE
"""How long a peer with a stale journal listens before it trusts what it hears. An old pulse
that someone passes on makes its author count as heard for `PLAYER_SILENCE`. A player who is heard
for longer has pulsed meanwhile, unless several old pulses were held back and sent one by one."""

# What people ask for.

HOST_AWAY = 30.0
"""How long a host may be away before the role passes on unasked. A restart takes less."""

UNTIMED_CHOICE = 60.0
"""How long a player may think, with the timer off, before the host may remove them. It is the
longest timer that a table can have."""

VOTE_LASTS = 60.0
"""How long a vote to `kick` lasts: time for the others to type theirs, but not so long that an old
vote removes someone who has since returned to the game."""

ANSWER_TIME = 30.0
"""How long people have to say yes to `undo` or `sit`. A take-back stops the table meanwhile."""

QUESTION_GAP = 3.0
"""How long a peer holds a new question back after it has withdrawn an unanswered one. Otherwise a
yes that the person was typing for the old question would answer the new one."""

REFUSAL_MEMORY = 300.0
"""How long a peer remembers an `undo` or a `sit` that got no yes. After a few of those in this time
their author must wait, so that nobody can hold the table up by asking."""

EMPTY_TABLE = 2 * PLAYER_SILENCE
"""A resumed peer that has found nobody for this long assumes that everyone had left the table."""

TAKEOVER_LASTS = PLAYER_SILENCE + CLOCK_MARGIN
"""How long a `takeover` lasts while a quorum can be reached. The person may see that the host is
gone before the table does."""

PAUSE_ECHO = PULSE_INTERVAL
"""How long the others' pulses may still honour a pause that has ended. Until then the screen does
not name them as pausing the table."""

"""Links through magic-wormhole's transit relay, for peers that cannot reach each other.

A relay joins two connections that ask for the same token, and then copies bytes. The usual
handshake runs over that, so the relay can neither read nor forge, and is trusted with nothing.

A *door* is a name at which peers meet. A table has one, named by the first three words of its
invitation, and each player has a secret one of its own. A newcomer calls at the table's door and
gets whichever member waits there. From then on it calls the players at their own doors, just as it
would dial their addresses.

    defaults   the relays that are built in
    doors      the doors' names and tokens
    websocket  a WebSocket as a stream of bytes
    routes     the ways to one relay, and the race between them
    transit    one relay: its protocol, and the bound on connections to it
    pacing     how often a relay is asked again
    waiting    keeps this peer waiting at its doors
    calling    calls the players who are missing
    knocking   a newcomer's way in, and what to tell them if there is none
    relaying   combines waiting, calling and knocking for one peer
    news       what the person is told about the relays
"""

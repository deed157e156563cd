"""The fourth screen: a page for the phones in the room, and the web server that feeds it.

Each module imports only those below it.

    server    HTTP and WebSocket, for browsers whose link holds a valid secret
    callers   the limits on connections, sizes and rates
    phone     one connected phone: who it is, and what its messages mean
    frames    all that a phone shows, which is sent whole whenever anything changes
    offers    what a person may tap now; a phone can do nothing else
    page      the page itself, from the plain files beside it
"""

"""What a person sees and types. It knows the running game only through a `Session`.

Each subpackage uses only those that are listed after it:

    phones    the page for the phones in the room, and its web server
    web       a game as one web page, and the board that the phones' page shows too
    screens   the full screen, the plain one and JSON lines: the code that writes to the terminal
    input     typed lines become commands
    json      events, logs and results as JSON objects, for scripts
    reports   answers of several lines, such as the lobby, the result or the verdict on a log
    drawing   the board and styled text, as cells
    text      sentences in the person's language
"""

"""A game as one web page, for people who have no terminal.

`page` fills in the template `page.html`, with `page.css` and `page.js`. All that is drawn or
written comes from here, so a viewer that runs no scripts still shows the end of the game. The
script only moves the pieces through the `positions` that it is given. It knows no rule.

The phones' page uses `board` (with `board.css` and `board.js`), `positions` and `inline` too.
"""

"""Works out every number that the bots and the winning chances rest on, from seeded games.

- `columns`: the kinds of table, each of which has its own weights.
- `prediction`: fits a column's weights, so that they predict who wins.
- `trials`: corrects those of `mobile`, so that they choose better.
- `curves`: measures the error that is left in the chances.
"""

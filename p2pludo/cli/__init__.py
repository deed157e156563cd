"""The command line: `arguments` parses it, `options` holds what it means, and `dispatch` runs it.

commands   one module for each command, with a function `run` that takes its options
game       what `play`, `host`, `join`, `watch` and `resume` have in common
menu       `p2pludo` alone, which builds the same options from numbered choices
"""

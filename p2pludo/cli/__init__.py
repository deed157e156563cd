"""The command line: `arguments` parses it, `options` holds what it means, and `dispatch` runs it.

commands   one module for each command, with a function `run` that takes its options
game       what the five commands that sit down at a table have in common
menu       `p2pludo` alone, which builds the same options from numbered choices
"""

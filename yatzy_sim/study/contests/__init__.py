"""Bots against each other: on the same dice in `compare`, and at a table in the others.

`base.py` labels the bots, and has `Contest`, from which all four results print and plot.
`duel` and `round_robin` play their games with the functions of `match.py`.
"""

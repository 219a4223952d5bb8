"""Learning what a card is worth, for games that are too large to solve.

`features` describes a card by numbers, and `network` turns those into points. A `model` is a
network with its rules, and `bot` plans each turn against it. `training` improves a model: it
gets examples from self-play, and fits them with `optimiser`. `matrices` has the arithmetic.
"""

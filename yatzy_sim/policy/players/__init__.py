"""A `Player` plays `one_at_a_time`, and each game with one of its `fresh_copies`.

`variables` finds what outlives such a copy, `leaks` checks that none of it changes a move, and
`generators` seeds the bot's random numbers.
"""

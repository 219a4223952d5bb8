"""`simulate`: split the games into tasks, run them here or elsewhere, and merge the results.

`jobs` does the splitting. Each batch of games is played by `policy.play.play_alone`, and the
docstring of `policy.scalar` follows one decision from there to the bot and back.
"""

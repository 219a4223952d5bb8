"""Games in progress, and what a bot sees of them.

`state` defines a game's state and its step, and `game` is the public `Game`, played by hand. Runs
use a `batch` of games that move together: `lockstep` on seeded dice (`dice_source`), or
`every_roll` for exact answers. A batch shows a `decision`, which a bot sees as a `turn`, or one
game at a time as a `scalar_turn`. Both log what the bot `reads`.
"""

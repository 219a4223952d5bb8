"""Games in progress, and what a bot sees of them.

`state` defines a game's state and its step, and `game` is the public `Game`, played by hand. Runs
use a `batch` of games that move together: `every_roll` for exact answers, or a `seeded_batch` on
the dice of a `dice_source`. Of those, `grouped` plays any rules, and `lockstep` is faster where all
games have the same rolls left. A batch shows a `decision`, which a bot sees as a `turn`, or one
game at a time as a `scalar_turn`. Both log what the bot `reads`. The `record` holds what a batch
played, for replays and prices.
"""
